"""Her oversized hoodie, hands, leggings and boots."""

import numpy as np

from scripts.goblin.shapes import Part, ball, both, curve, ease, hexagon, part, tube
from scripts.goblin.skeleton import ARM_HEIGHT

# The hoodie's half-width at each height, and its depth as a share of that.
HEIGHTS, WIDTHS = curve(
    [(0.255, 0.14), (0.29, 0.165), (0.46, 0.115), (0.57, 0.125), (0.58, 0.03)], 16
).T
DEPTH = 0.74


def _upright(heights, radii, flat: float = 1, x: float = 0, sides: int = 24) -> np.ndarray:
    return tube([(x, y, 0) for y in heights], radii, flat, sides=sides)


def _on_hoodie(x, y, lift) -> np.ndarray:
    z = DEPTH * np.sqrt(np.interp(y, HEIGHTS, WIDTHS) ** 2 - np.square(x)) + lift
    return np.stack(np.broadcast_arrays(x, y, z), -1)


def _torso() -> list[Part]:
    turn = np.linspace(0, 2 * np.pi, 25)
    back = (1 - np.cos(turn)) / 2
    collar = np.stack([0.08 * np.sin(turn), 0.548 + 0.035 * back**0.5, 0.07 * np.cos(turn)], 1)
    y, across = np.meshgrid([0.285, 0.287, 0.32, 0.358, 0.36], np.sin(np.linspace(-1.57, 1.57, 11)))
    pouch = np.pad(np.full((9, 3), 0.009), 1, constant_values=-0.002)
    hem = _upright([0.228, 0.23, 0.234, 0.255, 0.265], [0, 0.125, 0.136, 0.14, 0.13], DEPTH)
    pieces = [
        part(_upright(HEIGHTS, WIDTHS, DEPTH), "hoodie"),
        part(hem, "trim"),
        part(tube(collar, 0.016 + 0.018 * back**0.5, facing=(0, 1, 0), sides=8), "trim"),
        part(ball((0, 0.515, -0.095), (0.11, 0.062, 0.05), 10, 16), "pocket"),
        part(_on_hoodie(across * np.interp(y, [0.3, 0.36], [0.085, 0.058]), y, pouch), "pocket"),
        part(hexagon(_on_hoodie(0, 0.42, 0.003), 0.034, (0, 0.15, 1)), "emblem"),
    ]
    for x, end in [(0.04, 0.455), (-0.04, 0.47)]:
        string = _on_hoodie(np.linspace(x * 0.7, x * 1.1, 6), np.linspace(0.545, end, 6), 0.007)
        pieces.append(part(tube(string, np.full(6, 0.0035), sides=6), "gold"))
        pieces.append(part(ball(string[-1], (0.007, 0.01, 0.007), 4, 8), "gold"))
    bent = []
    for piece in pieces:
        y = piece.points[:, 1]
        bent.append(
            piece.skinned("hips", ("spine", ease(y, 0.3, 0.4)), ("chest", ease(y, 0.4, 0.5)))
        )
    return [*bent, part(_upright([0.55, 0.58, 0.61], [0.036] * 3, sides=10), "skin", "neck")]


def _arm() -> list[Part]:
    def along(xs, radii) -> np.ndarray:
        return tube([(x, ARM_HEIGHT, 0) for x in xs], radii, sides=14)

    profile = [(0.06, 0), (0.06, 0.07), (0.16, 0.02), (0.27, 0.055), (0.35, 0.07), (0.348, 0.028)]
    xs, radii = curve(profile, 22).T
    sleeve = part(along(xs, radii), "hoodie", along=np.full(22 * 15, 0.8))
    x = sleeve.points[:, 0]
    cuff = along([0.338, 0.345, 0.366, 0.37, 0.371], [0.03, 0.034, 0.033, 0.029, 0])
    pieces = [
        sleeve.skinned(
            "leftShoulder",
            ("leftUpperArm", ease(x, 0.05, 0.12)),
            ("leftLowerArm", ease(x, 0.195, 0.275)),
        ),
        part(cuff, "trim", "leftLowerArm"),
        part(ball((0.386, ARM_HEIGHT, 0), (0.034, 0.018, 0.029)), "skin", "leftHand"),
    ]
    fingers = [((0.395, z), (0.442 - abs(z) * 0.3, z * 1.5)) for z in (-0.017, 0, 0.017)]
    for (x0, z0), (x1, z1) in [*fingers, ((0.38, 0.015), (0.4, 0.052))]:
        reach = np.array([0, 0.5, 0.8, 0.94, 1])[:, None]
        path = (x0, ARM_HEIGHT, z0) + reach * (x1 - x0, -0.005, z1 - z0)
        finger = tube(path, [0.011, 0.0105, 0.0095, 0.006, 0], facing=(0, 1, 0), sides=8)
        pieces.append(part(finger, "skin", "leftHand"))
    return pieces


def _leg() -> list[Part]:
    heights = np.linspace(0.29, 0.06, 13)
    leg = part(_upright(heights, np.linspace(0.046, 0.029, 13), x=0.058, sides=12), "dark")
    shaft = _upright([0.04, 0.08, 0.1, 0.101], [0.037, 0.037, 0.04, 0.02], x=0.058, sides=12)
    boot, sole = (
        ball((0.06, 0.028, 0.018), r) for r in [(0.044, 0.045, 0.066), (0.05, 0.05, 0.073)]
    )
    boot[..., 1], sole[..., 1] = boot[..., 1].clip(0.01), sole[..., 1].clip(0, 0.02)
    return [
        leg.skinned("leftUpperLeg", ("leftLowerLeg", ease(leg.points[:, 1], 0.2, 0.14))),
        part(shaft, "gold", "leftFoot"),
        part(boot, "gold", "leftFoot"),
        part(sole, "white", "leftFoot"),
    ]


def body() -> list[Part]:
    return _torso() + both(_arm() + _leg())
