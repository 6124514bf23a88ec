"""The sources that run in a process of their own. Each takes the ids of looks from a queue."""

import itertools
import os
import sys
import time
from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any

from hexflow.errors import HexflowError
from hexflow.features.vision.capture.frames import MotionFilter, new_line
from hexflow.home.settings import SightSettings
from hexflow.models.pictures import MOST_MEGAPIXELS
from hexflow.schemas.sight import Sense, Shot

Looks = SimpleQueue[str | None]
"""None ends the source."""

_SCREEN_SECONDS = 2
_USUAL_RATE = 30


def shots(
    sense: Sense, settings: SightSettings, looks: Looks, file: Path | None = None
) -> Generator[Shot, None, None]:
    if sense == "screen":
        yield from _captures(settings, looks)
        return
    with closing(_played(file) if file else _filmed(settings.camera)) as grabs:
        yield from _frames(grabs, looks)


def _captures(settings: SightSettings, looks: Looks) -> Iterator[Shot]:
    from hexflow.features.vision.windows.desktop import Desktop

    desktop, line, numbers = Desktop(settings), new_line(), itertools.count()
    look: str | None = ""
    while look is not None:
        yield desktop.capture(line, next(numbers), for_look=look)
        look = ""
        with suppress(Empty):
            look = looks.get(timeout=_SCREEN_SECONDS)


def _frames(grabs: Iterator[tuple[Any, float]], looks: Looks) -> Iterator[Shot]:
    from PIL import Image

    motion_filter = MotionFilter()
    for video, seconds in grabs:
        if (look := "" if looks.empty() else looks.get()) is None:
            return
        if not (look or motion_filter.is_due(seconds)):
            continue
        is_decoded, bgr = video.retrieve()
        if is_decoded:
            picture = Image.frombytes("RGB", bgr.shape[1::-1], bgr, "raw", "BGR")
            if frame := motion_filter.frame(picture, seconds, look):
                yield frame


def _filmed(number: int) -> Generator[tuple[Any, float], None, None]:
    """Every frame is taken from the driver, which would otherwise hand out old ones."""
    cv2 = _opencv()
    if sys.platform == "linux":
        device = Path(f"/dev/video{number}")
        if not device.exists():
            raise HexflowError(f"There is no camera {number}. Plug one in, or set sight.camera.")
        if not os.access(device, os.R_OK | os.W_OK):
            raise HexflowError(f"You may not open {device}. Join the group `video`.")
    camera = cv2.VideoCapture(number)
    try:
        camera.set(cv2.CAP_PROP_FRAME_WIDTH, 640)
        camera.set(cv2.CAP_PROP_FRAME_HEIGHT, 480)
        if not camera.grab():
            raise HexflowError(
                f"Camera {number} gives no picture. Close any program that is using it, and see "
                "that it is plugged in and that Hexflow may use it."
            )
        while camera.grab():
            yield camera, time.monotonic()
        raise HexflowError(f"Camera {number} has stopped. Plug it in again.")
    finally:
        camera.release()


def _played(file: Path) -> Generator[tuple[Any, float], None, None]:
    """In real time, as a camera would have shown it."""
    cv2 = _opencv()
    video = cv2.VideoCapture(str(file.resolve()), cv2.CAP_FFMPEG, [cv2.CAP_PROP_N_THREADS, 1])
    try:
        pixels = video.get(cv2.CAP_PROP_FRAME_WIDTH) * video.get(cv2.CAP_PROP_FRAME_HEIGHT)
        if pixels > MOST_MEGAPIXELS * 10**6:
            raise HexflowError(f"{file} has more than {MOST_MEGAPIXELS} megapixels. Shrink it.")
        rate = video.get(cv2.CAP_PROP_FPS)
        period, start = 1 / (rate if rate > 0 else _USUAL_RATE), time.monotonic()
        number = 0
        while video.grab():
            time.sleep(max(0, start + number * period - time.monotonic()))
            yield video, number * period
            number += 1
        if not number:
            raise HexflowError(f"{file} is damaged, or not a video. Try an MP4 or a WebM file.")
    finally:
        video.release()


def _opencv() -> Any:
    # Its own complaints would bury the one line that says what to do.
    os.environ |= {"OPENCV_LOG_LEVEL": "SILENT", "OPENCV_FFMPEG_LOGLEVEL": "-8"}
    try:
        import cv2
    except ImportError as error:
        raise HexflowError(
            f"The camera needs OpenCV ({error}). Run `uv sync --extra sight`."
        ) from None
    cv2.setNumThreads(1)
    return cv2
