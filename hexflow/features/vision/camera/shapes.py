"""A face and a hand as points, in pixels with y downwards, and what their geometry tells."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

Picture = NDArray[np.uint8]
Points = NDArray[np.float64]

_KNUCKLES = [5, 9, 13, 17]
_MIDDLE_JOINTS = [6, 10, 14, 18]
_TIPS = [8, 12, 16, 20]


@dataclass(frozen=True, eq=False)
class Face:
    points: Points
    """Eye, eye, nose, mouth, ear, ear. Of a pair, the one at the picture's left is first."""
    confidence: float = 1

    @property
    def nose(self) -> Points:
        return np.asarray(self.points[2])

    @property
    def eyes(self) -> Points:
        return np.asarray(self.points[:2].mean(axis=0))

    @property
    def width(self) -> float:
        return max(1, math.dist(self.points[4], self.points[5]))

    @property
    def roll(self) -> float:
        across, down = self.points[1] - self.points[0]
        return math.atan2(down, across)

    @property
    def turn(self) -> tuple[float, float]:
        """How far the nose is from between the ears, sideways and down, in face widths."""
        across, down = (self.points[5] - self.points[4]) / self.width
        x, y = (self.nose - self.points[4:].mean(axis=0)) / self.width
        return float(x * across + y * down), float(y * across - x * down)


@dataclass(frozen=True, eq=False)
class Hand:
    points: Points
    """MediaPipe's 21, from the wrist to the little finger's tip, each with its depth."""

    @cached_property
    def size(self) -> float:
        return max(1, math.dist(self.points[0], self.points[9]))

    @property
    def palm(self) -> Points:
        return np.asarray(self.points[_KNUCKLES, :2].mean(axis=0))

    @cached_property
    def fingertips(self) -> Points:
        return np.asarray(self.points[_TIPS, :2].mean(axis=0))

    @property
    def is_open(self) -> bool:
        """With the fingers straight and upwards."""
        return bool((self._reach() > 1.1).all()) and _lean(self.points[12] - self.points[0]) < 60

    @property
    def is_thumbs_up(self) -> bool:
        base, knuckle, joint, tip = self.points[1:5]
        thumb = tip - knuckle
        bones = math.dist(base, knuckle) + math.dist(knuckle, joint) + math.dist(joint, tip)
        if _lean(thumb) > 55 or math.dist(base, tip) < 0.85 * bones:
            return False
        # Measured along the thumb, so that it holds for a tilted hand.
        along = thumb[:2] / np.linalg.norm(thumb[:2])
        clearance = ((tip - self.points[5:])[:, :2] @ along).min() / self.size
        # In a plain fist the knuckles lie side by side, and the thumb may peep over them.
        stacked = _lean(self.points[5] - self.points[17]) < 45
        return bool(clearance > (0.12 if stacked else 0.3) and (self._reach() < 1.05).all())

    def _reach(self) -> Points:
        """For each finger, over 1 if its tip is further from the wrist than its middle joint."""
        far = np.linalg.norm(self.points - self.points[0], axis=1)
        return np.asarray(far[_TIPS] / np.maximum(far[_MIDDLE_JOINTS], 1e-6))


def _lean(direction: Points) -> float:
    """In degrees from straight up."""
    return abs(math.degrees(math.atan2(direction[0], -direction[1])))
