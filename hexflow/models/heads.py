"""Small linear classifiers over MiniLM's vectors. `training/heads.py` writes their weights."""

import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import NDArray

WEIGHTS = Path(__file__).with_name("heads.npz")
_BUCKETS = 2048
_WORD_WEIGHT = 0.12
_MOST_WORDS = 60

Floats = NDArray[np.float32]
Name = Literal["statement", "want", "asked"]
"""What of a life a message tells, what a message wants, and what of a life it asks about."""


@dataclass(frozen=True)
class Head:
    labels: list[str]
    weights: Floats
    bias: Floats

    def chances(self, features: Floats) -> Floats:
        """A row an input, a column a label. Vectors without their words give a rough guess."""
        scores = features @ self.weights[: features.shape[-1]] + self.bias
        odds: Floats = np.exp(scores - scores.max(axis=-1, keepdims=True))
        odds /= odds.sum(axis=-1, keepdims=True)
        return odds

    def of_message(self, wordings: Sequence[str], vectors: Floats) -> dict[str, float]:
        """The mean over several wordings of one message."""
        features = np.stack([*map(message_features, wordings, vectors)])
        chances = self.chances(features).mean(axis=0).tolist()
        return dict(zip(self.labels, chances, strict=True))


@cache
def head(name: Name) -> Head:
    with np.load(WEIGHTS) as arrays:
        weights, bias = (arrays[f"{name}.{part}"] for part in ("weights", "bias"))
        return Head(arrays[f"{name}.labels"].tolist(), weights.astype(np.float32), bias)


def message_features(text: str, vector: Floats) -> Floats:
    """A vector hardly tells "did I" from "should I", so words and their pairs stand beside it."""
    plain = re.sub("['’]", "", text[-1000:].lower())
    said = ["^", *re.findall(r"\w+|[?,.]", plain)[-_MOST_WORDS:], "$"]
    bag = np.zeros(_BUCKETS, np.float32)
    for gram in (*said, *map(" ".join, pairwise(said))):
        bag[zlib.crc32(gram.encode(errors="replace")) % _BUCKETS] = _WORD_WEIGHT
    return np.concatenate([vector, bag])
