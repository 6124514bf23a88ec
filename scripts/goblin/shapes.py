"""Surfaces as grids of points, and the painted, skinned parts made from them."""

from dataclasses import dataclass, replace
from math import comb

import numpy as np

from scripts.goblin import palette
from scripts.goblin.skeleton import BONES, opposite


@dataclass(frozen=True)
class Part:
    material: str
    points: np.ndarray
    normals: np.ndarray
    uv: np.ndarray
    triangles: np.ndarray
    weights: dict[str, np.ndarray]

    def mirrored(self) -> "Part":
        return replace(
            self,
            points=self.points * (-1, 1, 1),
            normals=self.normals * (-1, 1, 1),
            triangles=self.triangles[:, ::-1],
            weights={opposite(bone): weight for bone, weight in self.weights.items()},
        )

    def skinned(self, first: str, *joints: tuple[str, np.ndarray]) -> "Part":
        """Hand the points down a chain of bones: each takes its share from those before it."""
        weights = {first: np.ones(len(self.points))}
        for bone, share in joints:
            weights = {name: w * (1 - share) for name, w in weights.items()} | {bone: share}
        return replace(self, weights=weights)

    def swinging(self, chain: str) -> "Part":
        """Skin the part to a spring chain, by how far along the chain each point lies."""
        root, tip = (np.array(BONES[f"{chain}{i}"][1]) for i in (0, 2))
        along = (self.points - root) @ (tip - root) / np.sum((tip - root) ** 2)
        return self.skinned(
            "head", (f"{chain}0", ease(along, 0, 0.25)), (f"{chain}1", ease(along, 0.3, 0.75))
        )


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)


def ease(values: np.ndarray, start: float, end: float) -> np.ndarray:
    t = np.clip((values - start) / (end - start), 0, 1)
    return t * t * (3 - 2 * t)


def both(parts: list[Part]) -> list[Part]:
    return parts + [part.mirrored() for part in parts]


def part(grid, colour: str, bone: str = "head", material: str = "outlined", along=None) -> Part:
    """Triangulate a grid, facing outwards. The gradient runs down the rows unless given."""
    rows, columns = grid.shape[:2]
    points = grid.reshape(-1, 3)
    a = (np.arange(rows - 1)[:, None] * columns + np.arange(columns - 1)).ravel()
    triangles = np.stack([a, a + 1, a + columns, a + 1, a + columns + 1, a + columns], -1)
    triangles = triangles.reshape(-1, 3)
    p, q, r = points[triangles.T]
    faces = np.cross(q - p, r - p)
    outwards = p - points.mean(0) if material == "outlined" else (0, 0, 1)
    if np.sum(faces * outwards) < -1e-12:
        triangles, faces = triangles[:, ::-1], -faces
    # Seams and poles repeat a point, and the outline would tear if their normals differed.
    twin = (np.abs(points[:, None] - points).max(-1) < 1e-7).argmax(1)
    normals = np.tile((0, 0, 1e-11), (len(points), 1))
    np.add.at(normals, twin[triangles], faces[:, None])
    along = np.linspace(0, 1, rows).repeat(columns) if along is None else np.ravel(along)
    uv = palette.uv(colour, along)
    return Part(material, points, unit(normals[twin]), uv, triangles, {bone: np.ones(len(points))})


def curve(controls, steps: int) -> np.ndarray:
    """A Bézier curve."""
    t, n = np.linspace(0, 1, steps)[:, None], len(controls) - 1
    return sum(comb(n, i) * t**i * (1 - t) ** (n - i) * np.array(c) for i, c in enumerate(controls))


def tube(path, radii, flat: float = 1, facing=(0, 0, 1), sides: int = 10) -> np.ndarray:
    """Rings along a path, squashed to `flat` in the direction that they face."""
    path = np.array(path, float)
    tangent = unit(np.gradient(path, axis=0))
    across = unit(np.cross(tangent, facing))
    depth = np.cross(across, tangent) * flat
    angle = np.linspace(0, 2 * np.pi, sides + 1)[:, None]
    rings = across[:, None] * np.cos(angle) + depth[:, None] * np.sin(angle)
    return path[:, None] + rings * np.reshape(radii, (-1, 1, 1))


def ball(centre, radii, rows: int = 8, sides: int = 12) -> np.ndarray:
    down, around = np.meshgrid(
        np.linspace(0, np.pi, rows + 1), np.linspace(0, 2 * np.pi, sides + 1), indexing="ij"
    )
    sphere = [np.sin(down) * np.sin(around), np.cos(down), np.sin(down) * np.cos(around)]
    return np.stack(sphere, -1) * radii + centre


def hexagon(centre, radius: float, facing) -> np.ndarray:
    """A six-sided ring: her emblem."""
    path = np.array(centre) + np.outer(
        [-0.004, 0.003, 0.004, 0.003, -0.004], unit(np.array(facing))
    )
    rings = tube(np.add(centre, np.outer(range(5), facing)), np.ones(5), 1, (1, 0, 0), 6)[0]
    return path[:, None] + (rings - centre) * radius * np.reshape([1, 1, 0.8, 0.6, 0.6], (-1, 1, 1))
