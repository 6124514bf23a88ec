"""The slow half of sight. Its models load at the first shot, and work on threads that give way."""

import asyncio
import base64
import io
import os
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import TYPE_CHECKING

import numpy as np

from hexflow.errors import HexflowError
from hexflow.features.vision.replies import LOOK_SECONDS, may_show_pictures
from hexflow.home.folder import Home
from hexflow.home.settings import Settings
from hexflow.models.pictures import BadPicture, open_picture
from hexflow.schemas.control import describe
from hexflow.schemas.event import Event, Payload
from hexflow.schemas.sight import Capture, Seen, Shot, sense_of

if TYPE_CHECKING:
    from hexflow.features.vision.camera.eyes import Eyes
    from hexflow.features.vision.screen.activity import Activities

_NICENESS = 5
_STALE_SECONDS = 2


class SightWorkers:
    def __init__(self, home: Home, settings: Settings, say: Callable[[str], None]) -> None:
        self._home, self._settings, self._say = home, settings, say
        self._eyes: Eyes | None = None
        self._activities: Activities | None = None
        self._threads = {
            sense: ThreadPoolExecutor(1, sense, _give_way) for sense in ("camera", "screen")
        }

    async def perceive(self, shot: Event[Shot], *, afresh: bool) -> list[Payload]:
        """`afresh` forgets what earlier shots showed."""
        loop, thread = asyncio.get_running_loop(), self._threads[sense_of(shot.data)]
        if isinstance(shot.data, Capture):
            return await loop.run_in_executor(thread, self._classify, shot.data)
        return await loop.run_in_executor(thread, self._see, shot, afresh, time.monotonic())

    async def look(self, shot: Shot) -> Seen:
        if isinstance(shot, Capture) and shot.withheld:
            return Seen(problem="it is private")
        if not shot.jpeg:
            return Seen(problem="no picture could be taken")
        if may_show_pictures(self._settings):
            return Seen(jpeg=shot.jpeg)
        try:
            return Seen(text=await asyncio.to_thread(_read, shot.jpeg))
        except Exception as error:
            self._say(f"She could not read the picture. {describe(error)}")
            return Seen(problem="you could not read it")

    def close(self) -> None:
        if self._eyes:
            self._threads["camera"].submit(self._eyes.close)
        for thread in self._threads.values():
            thread.shutdown(wait=False)

    def _classify(self, capture: Capture) -> list[Payload]:
        from hexflow.features.vision.screen.activity import Activities

        self._activities = self._activities or Activities(self._home, self._say)
        return [self._activities.of(capture)]

    def _see(self, frame: Event[Shot], afresh: bool, given_at: float) -> list[Payload]:
        if self._eyes is None:
            from hexflow.features.vision.camera.eyes import Eyes

            self._eyes = Eyes(self._settings.sight, self._say)
        elif afresh:
            self._eyes.reset()
        if not frame.data.jpeg or time.monotonic() - given_at > _STALE_SECONDS:
            return []
        try:
            picture = open_picture(io.BytesIO(base64.b64decode(frame.data.jpeg)))
        except (BadPicture, ValueError):
            raise BadFrame("A frame from the camera was no picture, and was skipped.") from None
        glimpse = self._eyes.see(np.asarray(picture), frame.time.timestamp())
        return [*glimpse.observations, *filter(None, [glimpse.gaze])]


class BadFrame(HexflowError):
    pass


def _read(jpeg: str) -> str:
    from hexflow.models.ocr import read_text

    # The top of a full page, in time, is worth more than all of it too late.
    return read_text(base64.b64decode(jpeg), LOOK_SECONDS / 2)


def _give_way() -> None:
    """Only Linux has a priority for each thread. The models' own threads inherit it."""
    if sys.platform == "linux":
        with suppress(OSError):
            thread = threading.get_native_id()
            niceness = os.getpriority(os.PRIO_PROCESS, thread) + _NICENESS
            os.setpriority(os.PRIO_PROCESS, thread, niceness)
