"""Chooses the chance above which each label is given."""

import numpy as np

from hexflow.language.emotion.network import Floats

CANDIDATES = np.arange(0.05, 0.9, 0.01, dtype=np.float32)
BLUR = 0.06


def choose(chances: Floats, truth: Floats) -> Floats:
    """The peak of each label's blurred F1 curve: a rare label's raw peak is mostly luck."""
    curves = np.stack([f1(chances >= candidate, truth) for candidate in CANDIDATES])
    blur = np.exp(-0.5 * ((CANDIDATES[:, None] - CANDIDATES) / BLUR) ** 2)
    return CANDIDATES[(blur @ curves / blur.sum(axis=1, keepdims=True)).argmax(axis=0)]


def f1(given: np.ndarray, truth: Floats) -> Floats:
    return 2 * (given * truth).sum(axis=0) / np.maximum(given.sum(axis=0) + truth.sum(axis=0), 1)
