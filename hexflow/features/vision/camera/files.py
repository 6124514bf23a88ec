"""Video files and still pictures, and what she makes of one."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import numpy as np
from PIL import Image

from hexflow.features.vision.camera.eyes import Eyes, FrameAnalysis
from hexflow.features.vision.camera.shapes import Picture
from hexflow.models.pictures import MOST_MEGAPIXELS, BadPicture, open_picture
from hexflow.schemas.sight import Observation

_LONGEST_SIDE = 640
_LONGEST_STILL = 1280
_PICTURE_MARKS = (b"\xff\xd8", b"\x89PNG", b"BM", b"II*\0", b"MM\0*")
# Named, since FFmpeg also reads playlists, which open other files and addresses.
_CONTAINERS = "mov,matroska,avi,gif,ogg,mpegts,mpeg,flv,asf,mjpeg,h264,hevc,yuv4mpegpipe"


@dataclass(frozen=True)
class VideoAnalysis:
    events: list[tuple[float, Observation]]
    expression: str | None
    """The one that lasted longest."""
    picture: Picture
    """The frame of the first gesture, or else the last one with a face."""
    glimpse: FrameAnalysis

    @property
    def gestures(self) -> list[str]:
        return list(dict.fromkeys(o.value for _, o in self.events if o.kind == "gesture"))


def view(eyes: Eyes, path: Path) -> VideoAnalysis:
    """Raises `BadPicture`, whose message follows the file's name."""
    try:
        with path.open("rb") as file:
            start = file.read(12)
            file.seek(0)
            if start.startswith(_PICTURE_MARKS) or start[8:] == b"WEBP":
                picture = open_picture(file)
                picture.thumbnail((_LONGEST_STILL, _LONGEST_STILL))
                return _view_still(eyes, np.asarray(picture))
            return view_frames(eyes, frames(file))
    except OSError as error:
        raise BadPicture((error.strerror or "it cannot be read").lower()) from None


def view_frames(eyes: Eyes, timed: Iterator[tuple[float, Picture]]) -> VideoAnalysis:
    eyes.reset()
    events: list[tuple[float, Observation]] = []
    lasted: Counter[str] = Counter()
    felt, gestured, count = "", False, 0
    shown: tuple[Picture, FrameAnalysis] | None = None
    for seconds, rgb in timed:
        glimpse, count = eyes.see(rgb, seconds), count + 1
        if not gestured and (glimpse.face or glimpse.hands or shown is None):
            shown = rgb, glimpse
        for seen in glimpse.observations:
            events.append((seconds, seen))
            felt = seen.value if seen.kind == "expression" else felt
            gestured |= seen.kind == "gesture"
        if felt and glimpse.face:
            lasted[felt] += 1
    if shown is None:
        raise BadPicture("it has no frames")
    if count == 1:
        return _view_still(eyes, shown[0])
    return VideoAnalysis(events, max(lasted, key=lasted.__getitem__, default=None), *shown)


def frames(file: IO[bytes]) -> Iterator[tuple[float, Picture]]:
    """Each with its time, small and upright."""
    import av

    try:
        options = {"format_whitelist": _CONTAINERS}
        with av.open(file, "r", options=options, metadata_errors="ignore") as container:
            if not container.streams.video:
                raise BadPicture("it holds no video")
            stream = container.streams.video[0]
            if stream.width * stream.height > MOST_MEGAPIXELS * 10**6:
                raise BadPicture(f"it has more than {MOST_MEGAPIXELS} megapixels")
            for number, frame in enumerate(container.decode(stream)):
                scale = min(1, _LONGEST_SIDE / max(frame.width, frame.height))
                width, height = (max(1, round(n * scale)) for n in (frame.width, frame.height))
                rgb = frame.to_ndarray(format="rgb24", width=width, height=height)
                upright = np.rot90(rgb, round(frame.rotation / 90))
                by_count = number / float(stream.average_rate or 25)
                seconds = by_count if frame.pts is None else frame.time
                yield seconds, np.ascontiguousarray(upright, np.uint8)
    except (av.FFmpegError, AttributeError):  # A stream with no decoder has no width.
        raise BadPicture("it is damaged, or neither a video nor a picture") from None


def annotated(viewing: VideoAnalysis) -> Image.Image:
    from PIL import ImageDraw, ImageFont

    image = Image.fromarray(viewing.picture)
    draw = ImageDraw.Draw(image)
    if face := viewing.glimpse.face:
        (x, y), half = face.nose, 0.65 * face.width
        draw.rectangle((x - half, y - half, x + half, y + half), outline="cyan", width=2)
        for x, y in face.points:
            draw.circle((x, y), 2, "cyan")
    for hand in viewing.glimpse.hands:
        for first in range(1, 21, 4):
            finger = hand.points[[0, *range(first, first + 4)], :2]
            draw.line(finger.ravel().tolist(), "yellow", 2)
    words = ", ".join(filter(None, [*viewing.gestures, viewing.expression])) or "nothing"
    font = ImageFont.load_default(max(12, image.width // 28))
    draw.text((8, 6), words, "white", font, stroke_width=2, stroke_fill="black")
    return image


def _view_still(eyes: Eyes, rgb: Picture) -> VideoAnalysis:
    glimpse = eyes.study(rgb)
    felt = next((seen.value for seen in glimpse.observations if seen.kind == "expression"), None)
    return VideoAnalysis([(0, seen) for seen in glimpse.observations], felt, rgb, glimpse)
