"""Reads a sentiment and GoEmotions labels out of text, with NumPy alone."""

from hexflow.language.emotion.labels import LABELS
from hexflow.language.emotion.reader import EmotionReader

__all__ = ["LABELS", "EmotionReader"]
