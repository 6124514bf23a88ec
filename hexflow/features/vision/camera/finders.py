"""Faces and hands in a picture, by MediaPipe."""

import math
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import numpy as np

from hexflow.errors import HexflowError
from hexflow.features.vision.camera.models import SightModels
from hexflow.features.vision.camera.native_logs import quietly
from hexflow.features.vision.camera.shapes import Face, Hand, Picture, Points

_CLOSE_UP = 256


def require_extra() -> None:
    try:
        import cv2  # noqa: F401
        import mediapipe  # noqa: F401
    except ModuleNotFoundError:
        raise HexflowError("Seeing needs the sight extra. Run `uv sync --extra sight`.") from None
    except ImportError as error:
        raise _no_library(error) from None


def _no_library(error: Exception) -> HexflowError:
    return HexflowError(
        f"Seeing lacks a system library ({error}). "
        "On Debian, run `apt install libegl1 libgles2 libgl1 libglib2.0-0`."
    )


def unloadable(path: Path) -> HexflowError:
    return HexflowError(f"Cannot load {path}: it is damaged. Delete it, or replace it.")


def cut_out(rgb: Picture, centre: Points, side: float, size: int, roll: float = 0) -> Picture:
    """A square around a point, turned upright, and black where it passes the picture's edge."""
    import cv2

    # Warping samples single pixels, so it only turns; resizing averages them.
    whole = max(1, round(side))
    matrix = cv2.getRotationMatrix2D((centre[0], centre[1]), float(np.degrees(roll)), whole / side)
    matrix[:, 2] = matrix[:, 2] + whole / 2 - centre
    square = cv2.warpAffine(rgb, matrix, (whole, whole))
    how = cv2.INTER_AREA if whole > 2 * size else cv2.INTER_LINEAR
    return np.asarray(cv2.resize(square, (size, size), interpolation=how), np.uint8)


class Finders:
    def __init__(self, models: SightModels) -> None:
        from mediapipe.tasks.python import vision

        self._framed: Face | None = None
        with quietly():
            self._faces = _load(vision.FaceDetector, vision.FaceDetectorOptions, models.face)
            try:
                self._hands = _load(
                    vision.HandLandmarker, vision.HandLandmarkerOptions, models.hands, num_hands=2
                )
            except HexflowError:
                self._faces.close()
                raise
            self._has_seen_a_hand = False
            # Loading ends, and logs, on other threads; a first picture waits for them.
            blank = np.zeros((64, 64, 3), np.uint8)
            self.face(blank)
            self.hands(blank)

    def face(self, rgb: Picture, last: Face | None = None) -> Face | None:
        """The face that was at `last`, or else the largest. A close-up steadies its points."""
        if last and self._framed:
            # A close-up that followed every frame would feed the points' jitter back into them.
            drift = math.dist(last.eyes, self._framed.eyes) / last.width
            if drift > 0.3 or not 0.8 < last.width / self._framed.width < 1.25:
                self._framed = last
            if face := self._close_up(rgb, self._framed):
                return face
        self._framed = max(self._faces_in(rgb), key=lambda face: face.width, default=None)
        return self._framed and self._close_up(rgb, self._framed)

    def hands(self, rgb: Picture) -> list[Hand]:
        # It logs one more line, at the first hand that it ever finds.
        with nullcontext() if self._has_seen_a_hand else quietly():
            found = self._hands.detect(_image(rgb)).hand_landmarks
        self._has_seen_a_hand |= bool(found)
        height, width = rgb.shape[:2]
        return [
            Hand(np.array([(p.x * width, p.y * height, p.z * width) for p in points]))
            for points in found
        ]

    def close(self) -> None:
        self._faces.close()
        self._hands.close()

    def _close_up(self, rgb: Picture, near: Face) -> Face | None:
        centre, side = near.points.mean(axis=0), 2.6 * near.width
        if side > 4 * max(rgb.shape):
            return None
        faces = self._faces_in(cut_out(rgb, centre, side, _CLOSE_UP))
        if not faces:
            return None
        face = min(faces, key=lambda face: float(np.linalg.norm(face.nose - _CLOSE_UP / 2)))
        return Face((face.points / _CLOSE_UP - 0.5) * side + centre, face.confidence)

    def _faces_in(self, rgb: Picture) -> list[Face]:
        height, width = rgb.shape[:2]
        return [
            Face(
                np.array([(p.x * width, p.y * height) for p in found.keypoints]),
                found.categories[0].score,
            )
            for found in self._faces.detect(_image(rgb)).detections
        ]


def _load(task: Any, options: Any, path: Path, **more: int) -> Any:
    from mediapipe.tasks.python import BaseOptions

    model = BaseOptions(model_asset_buffer=path.read_bytes())
    try:
        return task.create_from_options(options(model, **more))
    except OSError as error:
        raise _no_library(error) from None
    except (RuntimeError, ValueError):
        raise unloadable(path) from None


def _image(rgb: Picture) -> Any:
    import mediapipe

    return mediapipe.Image(mediapipe.ImageFormat.SRGB, np.ascontiguousarray(rgb))
