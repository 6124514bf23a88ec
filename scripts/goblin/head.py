"""Her skull, ears and hair."""

from dataclasses import replace

import numpy as np

from scripts.goblin.shapes import Part, ball, both, curve, ease, hexagon, part, tube, unit

CENTRE = np.array([0, 0.75, 0])
RADII = np.array([0.2, 0.172, 0.165])
# Above 2 an ellipsoid turns boxy, which gives full cheeks and a flat face.
FULLNESS = 2.5
EYE = np.array([0.083, 0.722])


def on_face(flat: np.ndarray, lift) -> np.ndarray:
    """Put points of a drawing on the front of the skull."""
    used = np.sum(np.abs((flat - CENTRE[:2]) / RADII[:2]) ** FULLNESS, -1)
    z = RADII[2] * np.maximum(1 - used, 0) ** (1 / FULLNESS)
    return np.concatenate([flat, (z + lift)[..., None]], -1)


def as_skin(piece: Part) -> Part:
    """Shade by place alone, so that patches of skin join the skull without a seam."""
    return replace(piece, normals=unit((piece.points - CENTRE) * (1, 0.6, 1)))


def _on_skull(directions: np.ndarray) -> np.ndarray:
    size = np.sum(np.abs(directions) ** FULLNESS, -1, keepdims=True) ** (1 / FULLNESS)
    return CENTRE + directions / size * RADII


def _on_scalp(directions: np.ndarray, lift) -> np.ndarray:
    """Hair piles up at the crown, which rounds off the boxy skull."""
    return _on_skull(directions) + directions * (lift + 0.035 * directions[..., 1:2].clip(0) ** 5)


def _skull() -> Part:
    grid = _on_skull(ball(0, 1, 32, 52))
    skull = as_skin(part(grid, "skin"))
    # The eyes turn in holes, which the eyelids cover.
    away = np.linalg.norm(np.abs(skull.points[:, :2]) - EYE, axis=-1)
    socket = (away < 0.055) & (skull.points[:, 2] > 0)
    return replace(skull, triangles=skull.triangles[~socket[skull.triangles].any(1)])


def _ear() -> list[Part]:
    t = np.linspace(0, 1, 16)
    path = curve([(0.17, 0.72, 0), (0.32, 0.735, 0), (0.46, 0.84, -0.04)], 16)
    width = 0.074 * np.sin(np.pi * (0.13 + 0.87 * t) ** 0.85) * (1 - 0.2 * t)
    shell = tube(path, width, 0.24, sides=14)
    hollow = tube(path[1:-2] + np.array([0, 0, 0.0012]), width[1:-2], 0.24, sides=28)
    taper = np.sin(np.pi * np.linspace(0.15, 1, 13)) ** 0.5
    columns = 7 + np.outer(taper, np.linspace(-3.2, 3.2, 7))
    inner = np.array(
        [
            np.transpose([np.interp(at, range(29), axis) for axis in ring.T])
            for at, ring in zip(columns, hollow, strict=True)
        ]
    )
    turn = np.linspace(0, 2 * np.pi, 15)
    hoop = np.stack(
        [0.3 + 0.008 * np.sin(turn), 0.69 + 0.02 * np.cos(turn), 0.02 * np.sin(turn)], 1
    )
    pieces = [
        part(shell, "ear"),
        part(inner, "inner ear", material="plain", along=np.linspace(0, 0.7, 13).repeat(7)),
        part(tube(hoop, np.full(15, 0.0045), facing=(1, 0, 0), sides=6), "gold"),
    ]
    return [piece.swinging("leftEar") for piece in pieces]


def _strand(path, width: float, colour: str = "hair", facing=(0, 0, 1), flat=0.45) -> Part:
    t = np.linspace(0, 1, len(path))
    radii = width * np.sin(np.pi * (0.08 + 0.92 * t) ** 1.15).clip(0) ** 0.8
    return part(tube(path, radii, flat, facing, 6), colour)


def _lock(controls, width: float, colour: str = "hair") -> Part:
    """A lock over the skull, through (degrees around, degrees down, lift) control points."""
    around, down, lift = curve(controls, 14).T
    around, down = np.radians(around), np.radians(down)
    out = np.stack([np.sin(down) * np.sin(around), np.cos(down), np.sin(down) * np.cos(around)], 1)
    return _strand(_on_scalp(out, lift[:, None]), width, colour, out, 0.33)


def _hair() -> list[Part]:
    around = np.linspace(0, 2 * np.pi, 29)
    hairline = np.interp(np.cos(around), [-1, -0.1, 0.35, 0.8, 1], [140, 125, 80, 58, 52])
    down = np.radians(np.outer(np.linspace(0, 1, 12), hairline))
    out = np.stack([np.sin(down) * np.sin(around), np.cos(down), np.sin(down) * np.cos(around)], -1)
    pieces = [part(_on_scalp(out, 0.01), "under hair")]
    # Where each lock of the fringe bulges and ends, how low it hangs, and its width.
    fringe = [(-68, -62, 96, 0.04), (-42, -47, 80, 0.04), (-15, -27, 72, 0.04), (12, -3, 91, 0.036)]
    fringe += [(30, 22, 71, 0.036), (46, 49, 79, 0.038), (68, 63, 96, 0.04)]
    for i, (bulge, end, low, width) in enumerate(fringe):
        lift = 0.036 + 0.008 * (i % 2)
        controls = [(bulge, 4, 0.008), (bulge, 30, lift), (bulge, 58, lift), (end, low, 0.01)]
        pieces.append(_lock(controls, width, "shiny hair"))
    for i, at in enumerate(np.linspace(108, 252, 9)):
        flick, low = 14 * np.sin(i * 2.4), 128 + 6 * np.cos(i * 3.1)
        controls = [(at, 4, 0.008), (at, 50, 0.05), (at, 95, 0.04), (at, low - 8, 0.01)]
        pieces.append(_lock([*controls, (at + flick, low + 6, 0.07)], 0.054))
    cheek = curve(
        [(0.14, 0.87, 0.08), (0.225, 0.78, 0.1), (0.2, 0.64, 0.11), (0.15, 0.585, 0.11)], 14
    )
    side = [
        _strand(cheek, 0.03, facing=(0.7, 0, 0.7)).swinging("leftLock"),
        _lock([(88, 4, 0.008), (88, 35, 0.04), (88, 70, 0.025), (86, 82, 0.055)], 0.05),
        part(ball((0.168, 0.92, -0.04), (0.027, 0.027, 0.034), 6, 8), "gold"),
    ]
    for bend, tip, width in [
        ((0.25, 1.03, -0.04), (0.31, 0.9, -0.04), 0.036),
        ((0.19, 1.0, -0.05), (0.28, 1.01, -0.06), 0.025),
        ((0.25, 0.96, -0.07), (0.265, 0.85, -0.08), 0.028),
    ]:
        path = curve([(0.15, 0.9, -0.04), bend, tip], 10)
        side.append(_strand(path, width, flat=0.8).swinging("leftTuft"))
    cowlick = curve(
        [(0, 0.95, 0.02), (-0.04, 1.04, 0.03), (0.04, 1.08, 0.04), (0.07, 1.02, 0.04)], 12
    )
    pieces.append(_strand(cowlick, 0.014, flat=0.7).swinging("cowlick"))
    pieces.append(part(hexagon((0.13, 0.853, 0.168), 0.024, (0.45, 0.35, 0.8)), "gold"))
    return pieces + both(side)


def head() -> list[Part]:
    nose = ball(on_face(np.array([0, 0.682]), 0.002), (0.009, 0.0065, 0.008), 6, 8)
    shade = ease(nose[..., 1], 0.69, 0.681)
    return [_skull(), part(nose, "nose", material="plain", along=shade), *both(_ear()), *_hair()]
