"""An expression as positive, neutral or negative, and its smoothing over time."""

import math
from collections.abc import Callable
from pathlib import Path

import numpy as np

from hexflow.errors import HexflowError
from hexflow.features.vision.camera.finders import cut_out, unloadable
from hexflow.features.vision.camera.native_logs import quietly
from hexflow.features.vision.camera.shapes import Face, Picture, Points
from hexflow.schemas.sight import STRONG

EXPRESSIONS = ("positive", "neutral", "negative")
Reader = Callable[[Picture, Face], Points]
"""Gives the chance of each of `EXPRESSIONS`."""

_MEMORY_SECONDS = 1.5
_SURE = 0.55


def load_reader(path: Path) -> Reader:
    import cv2

    try:
        with quietly():
            return _fer2013(path) if path.suffix == ".tflite" else _mobilefacenet(path)
    except ImportError:
        raise HexflowError(f"{path} needs `uv pip install ai-edge-litert`.") from None
    except (cv2.error, ValueError, RuntimeError):
        raise unloadable(path) from None


def _mobilefacenet(path: Path) -> Reader:
    import cv2

    network = cv2.dnn.readNetFromONNX(np.frombuffer(path.read_bytes(), np.uint8))

    def read(rgb: Picture, face: Face) -> Points:
        # It was trained with the eyes on row 51.6 of 112 and the mouth on row 92.3.
        down = face.points[3] - face.eyes
        side = float(np.linalg.norm(down)) * 112 / 40.7
        crop = cut_out(rgb, face.eyes + down * 4.4 / 40.7, max(side, 1), 112, face.roll)
        network.setInput((crop.astype(np.float32) / 127.5 - 1).transpose(2, 0, 1)[None].copy())
        scores = np.asarray(network.forward(), np.float64).ravel()
        odds = np.exp(scores - scores.max())
        angry, disgusted, afraid, happy, neutral, sad, surprised = odds / odds.sum()
        return np.array([happy, neutral + surprised, angry + disgusted + afraid + sad])

    return read


def _fer2013(path: Path) -> Reader:
    from ai_edge_litert.interpreter import Interpreter

    network = Interpreter(model_content=path.read_bytes(), num_threads=1)
    network.allocate_tensors()
    given, taken = network.get_input_details()[0], network.get_output_details()[0]

    def read(rgb: Picture, face: Face) -> Points:
        centre = face.eyes + (face.points[3] - face.eyes) * 0.3
        grey = cut_out(rgb, centre, 1.2 * face.width, 64, face.roll) @ [0.299, 0.587, 0.114]
        network.set_tensor(given["index"], (grey / 127.5 - 1).astype(np.float32)[None, :, :, None])
        network.invoke()
        chances = network.get_tensor(taken["index"])[0].astype(np.float64)
        angry, disgusted, afraid, happy, sad, surprised, neutral = chances / chances.sum()
        return np.array([happy, neutral + surprised, angry + disgusted + afraid + sad])

    return read


class ExpressionSmoother:
    """An expression counts once it has lasted, so that a word or a blink changes nothing."""

    def __init__(self) -> None:
        self._chances = np.full(len(EXPRESSIONS), 1 / len(EXPRESSIONS))
        self._at: float | None = None
        self._told, self._told_confidence = "", 0.0

    def step(self, chances: Points, now: float) -> tuple[str, float] | None:
        """The expression and its confidence, if it has changed or become strongly negative."""
        elapsed = 0.5 if self._at is None else min(now - self._at, 1)
        self._at = now
        self._chances += (chances - self._chances) * (1 - math.exp(-elapsed / _MEMORY_SECONDS))
        name, confidence = likeliest(self._chances)
        has_grown = name == "negative" and self._told_confidence < STRONG <= confidence
        if (name == self._told and not has_grown) or confidence < _SURE:
            return None
        self._told, self._told_confidence = name, confidence
        return name, confidence


def likeliest(chances: Points) -> tuple[str, float]:
    return EXPRESSIONS[int(chances.argmax())], round(float(chances.max()), 2)
