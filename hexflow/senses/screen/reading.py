"""The writing in a picture, by PaddleOCR's models, which come inside the rapidocr package."""

import io
import os
import threading
from dataclasses import dataclass
from functools import cache
from typing import Any

from hexflow.errors import HexflowError
from hexflow.senses.pictures import open_picture

NO_EXTRA = "Seeing the screen needs an extra. Install it with: pip install 'hexflow[screen]'"
_one_at_a_time = threading.Lock()


@dataclass(frozen=True)
class Writing:
    text: str
    box: tuple[int, int, int, int]


def read_text(jpeg: bytes) -> str:
    return as_lines(find_writing(jpeg))


def find_writing(jpeg: bytes) -> list[Writing]:
    picture = open_picture(io.BytesIO(jpeg))
    if min(picture.size) < 8:
        return []
    with _one_at_a_time:
        found = _reader()(picture)
    if not getattr(found, "txts", None):
        return []
    return [
        Writing(text, (int(min(xs)), int(min(ys)), int(max(xs)), int(max(ys))))
        for text, (xs, ys) in zip(found.txts, (corners.T for corners in found.boxes), strict=True)
    ]


def as_lines(writing: list[Writing]) -> str:
    """Pieces at one height share a line."""
    lines: list[list[Writing]] = []
    for piece in sorted(writing, key=lambda piece: piece.box[1] + piece.box[3]):
        if lines and (piece.box[1] + piece.box[3]) / 2 < lines[-1][0].box[3]:
            lines[-1].append(piece)
        else:
            lines.append([piece])
    return "\n".join(
        " ".join(piece.text for piece in sorted(line, key=lambda piece: piece.box[0]))
        for line in lines
    )


@cache
def _reader() -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    try:
        from rapidocr import RapidOCR

        return RapidOCR(
            params={
                "Global.log_level": "critical",
                "Global.use_cls": False,
                "Global.max_side_len": 2560,
                # By default a small window is enlarged, and lines are padded to the longest.
                "Det.limit_side_len": 64,
                "Rec.rec_batch_num": 1,
                # One core, so that a look does not hold up a reply.
                "EngineConfig.onnxruntime.intra_op_num_threads": 1,
            }
        )
    except ImportError:
        raise HexflowError(NO_EXTRA) from None
