"""Labelled texts, as tensors."""

import itertools
import random
import re
from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor

from hexflow.language.emotion import LABELS
from hexflow.language.emotion.pieces import Vocabulary

Example = tuple[str, set[str]]

WIDTH = 40
SENTENCES_A_PATTERN = 12
# Agreeing and disagreeing are hardly feelings, so they count for half.
PLEASANT = {"approval": 0.5} | dict.fromkeys(
    ("admiration", "amusement", "caring", "desire", "excitement", "gratitude", "joy", "love",
     "optimism", "pride", "relief"), 1.0,
)  # fmt: skip
UNPLEASANT = {"disapproval": 0.5} | dict.fromkeys(
    ("anger", "annoyance", "disappointment", "disgust", "embarrassment", "fear", "grief",
     "nervousness", "remorse", "sadness"), 1.0,
)  # fmt: skip


def goemotions(path: Path) -> list[Example]:
    rows = (line.split("\t") for line in path.read_text("utf-8").rstrip("\n").split("\n"))
    return [(text, {LABELS[int(n)] for n in numbers.split(",")}) for text, numbers, _ in rows]


def life_events() -> list[Example]:
    chance = random.Random(0)
    examples = []
    for line in Path(__file__).with_name("life_events.txt").read_text("utf-8").splitlines():
        if line.startswith("#"):
            continue
        labels, pattern = line.split(": ", 1)
        choices = [part.split("|") for part in re.split("[{}]", pattern)]
        texts = ["".join(parts).strip() for parts in itertools.product(*choices)]
        chosen = chance.sample(texts, min(len(texts), SENTENCES_A_PATTERN))
        examples += [(text, set(labels.split(", "))) for text in chosen]
    return examples


def tensors(examples: Sequence[Example], vocabulary: Vocabulary) -> tuple[Tensor, Tensor]:
    """Piece numbers, padded with 0, and a target for each of the network's outputs."""
    numbers = [(vocabulary.encode(text) + [0] * WIDTH)[:WIDTH] for text, _ in examples]
    targets = [
        [float(label in labels) for label in LABELS]
        + [max(side.get(label, 0.0) for label in labels) for side in (PLEASANT, UNPLEASANT)]
        for _, labels in examples
    ]
    return torch.tensor(numbers), torch.tensor(targets)
