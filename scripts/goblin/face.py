"""Her face, drawn from a few numbers. Each expression is the same drawing with other numbers."""

from dataclasses import dataclass

import numpy as np

from scripts.goblin.head import EYE, as_skin, on_face
from scripts.goblin.shapes import Part, both, part

EYE_WIDTH = 0.046
MOUTH_HEIGHT = 0.652


@dataclass(frozen=True)
class Eye:
    top: float = 0.036  # the middle of each lid, above the eye's centre
    bottom: float = -0.04
    slant: float = 0.003  # lifts the upper lid's outer half
    brow: float = 0
    frown: float = 0.002  # lowers the brow's inner end


@dataclass(frozen=True)
class Face:
    left: Eye = Eye()
    right: Eye = Eye()
    width: float = 0.027
    smile: float = 0.008
    gape: float = 0
    skew: float = 0.002
    tears: float = 0
    anger: float = 0


def _eyes(**numbers: float) -> dict[str, Eye]:
    return {"left": Eye(**numbers), "right": Eye(**numbers)}


SHUT = Eye(top=-0.02, bottom=-0.02, slant=0, brow=-0.004)
EMOTIONS = {
    "happy": Face(
        **_eyes(top=0.041, bottom=-0.026, brow=0.007, frown=-0.003),
        width=0.037, smile=0.015, gape=0.022, skew=0,
    ),
    "sad": Face(
        **_eyes(top=0.028, bottom=-0.035, slant=-0.016, frown=-0.013),
        width=0.021, smile=-0.009, skew=0, tears=1,
    ),
    "angry": Face(
        **_eyes(top=0.018, bottom=-0.032, slant=0.024, brow=-0.014, frown=0.016),
        width=0.026, smile=-0.01, gape=0.012, skew=0, anger=1,
    ),
    "surprised": Face(
        **_eyes(top=0.049, bottom=-0.047, slant=0, brow=0.014, frown=-0.005),
        width=0.021, smile=-0.002, gape=0.026, skew=0,
    ),
    "relaxed": Face(
        **_eyes(top=0.017, bottom=-0.031, slant=-0.009, brow=-0.003, frown=-0.007),
        width=0.03, smile=0.015, skew=0,
    ),
    "smirk": Face(
        Eye(top=0.015, bottom=-0.028, brow=0.006, frown=0.007),
        Eye(top=0.012, bottom=-0.033, brow=-0.018, frown=0.002),
        width=0.033, smile=0.01, gape=0.003, skew=0.011,
    ),
}  # fmt: skip
BLINKS = {
    "blink": Face(SHUT, SHUT),
    "blinkLeft": Face(left=SHUT),
    "blinkRight": Face(right=SHUT),
}
VOWELS = {
    "aa": Face(width=0.028, smile=0.004, gape=0.03),
    "ih": Face(width=0.031, smile=0.006, gape=0.011),
    "ou": Face(width=0.017, smile=0.002, gape=0.014),
    "ee": Face(width=0.037, gape=0.017),
    "oh": Face(width=0.022, smile=0.001, gape=0.027),
}


def _ink(rows, colour: str, lift: float, bone: str = "head", along=None) -> Part:
    return part(on_face(np.array(rows), lift), colour, bone, "flat", along)


def _disc(centre, radii, rings: int = 3, sides: int = 20) -> np.ndarray:
    turn = np.linspace(0, 2 * np.pi, sides + 1)
    rim = np.stack([np.cos(turn), np.sin(turn)], -1) * radii
    return centre + np.linspace(0, 1, rings)[:, None, None] * rim


def _lids(eye: Eye) -> list[Part]:
    turn = np.linspace(0, np.pi, 17)
    across, arch = np.cos(turn), np.sin(turn)
    x, corners = EYE[0] + EYE_WIDTH * across, EYE[1] + 0.003 * across
    upper = np.stack([x, corners + (eye.top + eye.slant * across) * arch], -1)
    lower = np.stack([x, corners + eye.bottom * arch], -1)
    out = np.stack([across, arch], -1)
    opening = np.concatenate([upper, lower[-2::-1]])
    rim = _disc(EYE, (0.081, 0.081), 2, 32)[1]
    skin = on_face(np.linspace(opening, rim, 6), np.linspace(0.002, 0.0002, 6)[:, None])
    thickness = np.interp(across, [-1, -0.5, 0.6, 1], [0.001, 0.007, 0.01, 0.007])[:, None]
    brow_x = np.linspace(-1, 1, 9)
    brow_y = 0.063 + eye.brow + eye.frown * brow_x - 0.006 * brow_x**2
    brow = EYE + np.stack([0.031 * brow_x - 0.004, brow_y], -1)
    weight = np.outer(np.sqrt(1.02 - brow_x**2) * (1 - 0.3 * brow_x), (0, 0.0038))
    pieces = [
        as_skin(part(skin, "skin", material="plain")),
        _ink([upper - (0, 0.001), upper + out * thickness], "dark", 0.0045),
        _ink(
            [lower[:9], lower[:9] + np.outer(np.linspace(1, 0, 9), (0.002, -0.003))], "dark", 0.004
        ),
        # Far enough out to show over the fringe, as in a cartoon.
        _ink([brow - weight, brow + weight], "brow", 0.022),
    ]
    for i, reach in [(0, (0.019, 0.009)), (2, (0.018, 0.016))]:
        tip = upper[i + 1] + reach
        pieces.append(_ink([[upper[i], upper[i + 3]], [tip, tip]], "dark", 0.0045))
    return pieces


def _mouth(face: Face) -> list[Part]:
    # Every term is linear and no gape is negative, so a vowel adds cleanly to any emotion.
    def at(across, down) -> np.ndarray:
        line = MOUTH_HEIGHT + face.smile * (across**2 - 0.5) + face.skew * across
        y = line + face.gape * np.sqrt(1 - across**2) * (0.25 - down)
        return np.stack([face.width * across + face.skew * 0.6, y], -1)

    across = np.cos(np.linspace(0, np.pi, 15))
    edge = np.stack([across, np.sqrt(1 - across**2)], -1) * 0.002
    inside = [at(across, down) for down in np.linspace(0, 1, 4)]
    lip = [inside[0] + edge, *inside[1:-1], inside[-1] + edge * (1, -1)]
    tongue = [at(across * 0.7, 0.93 - rise * np.sqrt(1 - across**2)) for rise in (0, 0.45)]
    root = at(np.array([0.32, 0.76]), 0)
    tip = root.mean(0) - (0, 0.0105)
    border = np.array([(-0.0015, 0), (0.0015, 0)])
    return [
        _ink(lip, "mouth", 0.0028),
        _ink(tongue, "tongue", 0.0038),
        _ink([root + border, [tip - (0, 0.0025)] * 2], "mouth", 0.0044),
        _ink([root - (0, 0.001), [tip, tip]], "white", 0.0052),
    ]


def _marks(face: Face) -> list[Part]:
    """Tears and a cross vein, which have no size until an emotion grows them."""
    drop = _disc(0, (0.01, 0.013), 2, 12)
    drop[..., 0] *= 1 - drop[..., 1] * 45
    place = np.add(EYE, (0.033, -0.036))
    marks = both([_ink(place + drop * face.tears, "tear", 0.007)])
    for corner in np.arange(4) * np.pi / 2 + 0.5:
        turn = corner + np.pi + np.linspace(-0.9, 0.9, 6)
        arc = np.stack([np.cos(turn), np.sin(turn)], -1)
        centre = 0.027 * np.array([np.cos(corner), np.sin(corner)])
        vein = np.array([centre + arc * radius for radius in (0.012, 0.018)])
        marks.append(_ink(vein * face.anger + (-0.1, 0.85), "anger", 0.068))
    return marks


def moving(face: Face) -> list[Part]:
    right = [piece.mirrored() for piece in _lids(face.right)]
    return [*_lids(face.left), *right, *_mouth(face), *_marks(face)]


def still() -> list[Part]:
    """The eyeballs and cheeks, which no expression reshapes."""
    centre = EYE - (0.004, 0)
    white, iris = _disc(EYE, 0.074, 6), _disc(centre, (0.0305, 0.0375), 4)
    blush = on_face(_disc(np.array([0.112, 0.664]), (0.036, 0.019), 4, 16), 0.0026)
    pieces = both(
        [
            _ink(white, "eye white", -0.011, along=(white[..., 1] - EYE[1] + 0.04) / 0.07),
            _ink(_disc(centre, (0.033, 0.04), 4), "iris rim", -0.0066, "leftEye"),
            _ink(iris, "iris", -0.0058, "leftEye", (iris[..., 1] - EYE[1] + 0.036) / 0.072),
            _ink(_disc(centre, (0.013, 0.021)), "dark", -0.005, "leftEye"),
            as_skin(part(blush, "blush", material="plain")),
            *(
                _ink(_disc(np.array(at), 0.0018, 2, 6), "freckle", 0.0036)
                for at in [(0.095, 0.666), (0.108, 0.659), (0.119, 0.667)]
            ),
        ]
    )
    # One light shines on both eyes, so the highlights are not mirrored.
    for bone, side in [("leftEye", 1), ("rightEye", -1)]:
        for offset, radius in [((-0.012, 0.013), 0.0095), ((0.014, -0.014), 0.0048)]:
            spot = _disc(centre * (side, 1) + offset, radius, 2, 14)
            pieces.append(_ink(spot, "white", -0.004, bone))
    return pieces
