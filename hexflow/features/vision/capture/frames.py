"""One stream of shots, and which of a camera's pictures are worth sending."""

import base64
import itertools
import math
import secrets
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from hexflow.models.pictures import as_jpeg
from hexflow.schemas.sight import Frame

if TYPE_CHECKING:
    from PIL.Image import Image

FRAMES_PER_SECOND = 7
"""Nods, shakes and waves need about six."""
STILL_SECONDS = 2.0
"""Between frames, while nothing moves."""

_ALERT_SECONDS = 1.0
_SIDE, _SIDE_FOR_A_LOOK = 640, 1280
# A cell of this grid averages the sensor's noise away, and is still smaller than an eye.
_GRID = 64, 48
_CHANGED_LEVELS, _CHANGED_CELLS = 12, 6


def new_line() -> str:
    return secrets.token_hex(8)


class MotionFilter:
    """Lets every picture through while something moves, and few while nothing does."""

    def __init__(self) -> None:
        self._line, self._numbers = new_line(), itertools.count()
        self._sent: NDArray[np.int16] | None = None
        self._sent_at = self._moved_at = self._due = -math.inf

    def is_due(self, seconds: float) -> bool:
        """Whether a picture of this moment would be looked at, so that others need no decoding."""
        return seconds >= self._due

    def frame(self, picture: "Image", seconds: float, for_look: str = "") -> Frame | None:
        from PIL.Image import Resampling

        period = 1 / FRAMES_PER_SECOND
        self._due = max(self._due + period, seconds + period / 2)
        grid = np.asarray(picture.convert("L").resize(_GRID, Resampling.BOX), np.int16)
        if self._sent is None or _differ(grid, self._sent):
            self._moved_at = seconds
        is_still = seconds - self._moved_at > _ALERT_SECONDS
        if is_still and seconds - self._sent_at < STILL_SECONDS and not for_look:
            return None
        self._sent, self._sent_at = grid, seconds
        jpeg = base64.b64encode(as_jpeg(picture, _SIDE_FOR_A_LOOK if for_look else _SIDE)).decode()
        return Frame(line=self._line, number=next(self._numbers), jpeg=jpeg, for_look=for_look)


def _differ(one: NDArray[np.int16], other: NDArray[np.int16]) -> bool:
    change = one - other
    # A camera that adjusts its exposure shifts all cells alike.
    return int(np.sum(abs(change - change.mean()) > _CHANGED_LEVELS)) >= _CHANGED_CELLS
