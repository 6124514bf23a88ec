"""Tiny sounds, pictures and videos for the fuzzers to start from."""

import io

import av
import numpy as np
from PIL import Image

_IMAGE = Image.linear_gradient("L").resize((16, 16)).convert("RGB")


def _muxed(container, codec, rate, frames, **stream_options):
    with av.open(file := io.BytesIO(), "w", container, {"fflags": "+bitexact"}) as media:
        stream = media.add_stream(codec, rate, **stream_options)
        for frame in (*frames, None):
            media.mux(stream.encode(frame))
    return file.getvalue()


def _sound(container, codec):
    tone = (8000 * np.sin(np.arange(800) / 4)).astype(np.int16)
    frame = av.AudioFrame.from_ndarray(tone[None], "s16", "mono")
    frame.rate = 8000
    return _muxed(container, codec, 8000, [frame], layout="mono")


def _video(container, codec):
    frames = [av.VideoFrame.from_image(_IMAGE.rotate(turn)) for turn in (0, 90)]
    return _muxed(container, codec, 25, frames, width=16, height=16)


def _picture(kind):
    exif = Image.Exif()
    exif[0x0112] = 6  # The camera was held upright.
    _IMAGE.save(file := io.BytesIO(), kind, exif=exif)
    return file.getvalue()


SOUNDS = tuple(
    map(
        _sound, ("wav", "flac", "ogg", "mp3", "mp4"), ("pcm_s16le", "flac", "libopus", "mp3", "aac")
    )
)
VIDEOS = tuple(map(_video, ("mp4", "webm", "avi"), ("mpeg4", "libvpx", "mpeg4")))
PICTURES = tuple(map(_picture, ("JPEG", "PNG", "WEBP", "GIF", "BMP", "TIFF")))
