"""Scores and times the emotion reader on GoEmotions' dev split, beside a TF-IDF baseline.

uv run --group train python -m benchmarks.emotion FOLDER
"""

import argparse
import json
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.pipeline import make_union

from hexflow.language.emotion import LABELS, EmotionReader
from hexflow.schemas.learned import Sentiment

Read = Callable[[Sequence[str]], list[Sentiment]]

NEAR_ZERO = 0.25
SIGNS = {"-": -1, "0": 0, "+": 1}


class Baseline:
    """Word and character n-grams with logistic regression; thresholds from a fifth of train."""

    def __init__(self, texts: list[str], truth: np.ndarray, sides: np.ndarray) -> None:
        self._sides = sides
        self._features = make_union(
            TfidfVectorizer(ngram_range=(1, 2), min_df=2, sublinear_tf=True),
            TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), min_df=3, sublinear_tf=True),
        )
        features = self._features.fit_transform(texts)
        held = np.arange(len(texts)) % 5 == 0
        self._fit(features[~held], truth[~held])
        chances = self._chances(features[held])
        candidates = np.arange(0.04, 0.6, 0.02)
        scores = [f1_score(truth[held], chances >= c, average=None) for c in candidates]
        self._thresholds = candidates[np.argmax(scores, axis=0)]
        self._fit(features, truth)

    def read(self, texts: Sequence[str]) -> list[Sentiment]:
        return [
            Sentiment(
                sentiment=np.clip(row @ self._sides, -1, 1),
                emotions=[LABELS[n] for n in np.flatnonzero(row >= self._thresholds)]
                or [LABELS[row.argmax()]],
            )
            for row in self._chances(self._features.transform(texts))
        ]

    def _fit(self, features, truth: np.ndarray) -> None:
        models = [
            LogisticRegression(solver="liblinear", dual=True, random_state=0).fit(features, column)
            for column in truth.T
        ]
        self._weights = np.stack([model.coef_[0] for model in models], axis=1)
        self._biases = np.array([model.intercept_[0] for model in models])

    def _chances(self, features) -> np.ndarray:
        return 1 / (1 + np.exp(-(features @ self._weights + self._biases)))


def load(path: Path) -> tuple[list[str], np.ndarray]:
    rows = [line.split("\t") for line in path.read_text("utf-8").rstrip("\n").split("\n")]
    truth = [[str(n) in row[1].split(",") for n in range(len(LABELS))] for row in rows]
    return [row[0] for row in rows], np.array(truth)


def signs(readings: list[Sentiment]) -> np.ndarray:
    values = np.array([reading.sentiment for reading in readings])
    return np.sign(values) * (np.abs(values) >= NEAR_ZERO)


def report_dev(read: Read, texts: list[str], truth: np.ndarray, sides: np.ndarray) -> None:
    readings = read(texts)
    given = np.array([[label in reading.emotions for label in LABELS] for reading in readings])
    draws = np.random.default_rng(0).integers(len(texts), size=(200, len(texts)))
    spread = np.std([f1_score(truth[rows], given[rows], average="macro") for rows in draws])
    scores = f1_score(truth, given, average=None)
    print(f"  macro-F1 {scores.mean():.3f} (standard error {spread:.3f})")
    print(f"  micro-F1 {f1_score(truth, given, average='micro'):.3f}")
    print("  weakest:", ", ".join(f"{LABELS[n]} {scores[n]:.2f}" for n in scores.argsort()[:5]))
    expected = np.sign(truth @ sides)
    leaning = np.sign([reading.sentiment for reading in readings])
    print(f"  sentiment, of three classes {np.mean(signs(readings) == expected):.1%}")
    print(f"  sentiment's sign, if any {np.mean((leaning == expected)[expected != 0]):.1%}")


def report_chat(read: Read) -> None:
    lines = Path(__file__).with_name("emotion_chat.tsv").read_text("utf-8").splitlines()
    rows = [line.split("\t") for line in lines if not line.startswith("#")]
    readings = read([text for _, text in rows])
    missed = [
        f"{text} ({reading.sentiment:+.2f})"
        for (expected, text), reading, sign in zip(rows, readings, signs(readings), strict=True)
        if sign != SIGNS[expected]
    ]
    print(f"  chat sentences {len(rows) - len(missed)} of {len(rows)}; missed:", "; ".join(missed))


def report_speed(read: Read, texts: list[str]) -> None:
    singly = [1000 * seconds(read, [text]) for text in texts[:2000]]
    print(f"  singly {np.median(singly):.2f} ms, 99th percentile {np.percentile(singly, 99):.2f}")
    print(f"  batched {len(texts) / seconds(read, texts):,.0f} a second")
    print(f"  32,000 characters {1000 * seconds(read, [' '.join(texts)[:32_000]]):.1f} ms")


def seconds(work: Callable[..., object], *arguments: object) -> float:
    """Processor time, which other programs on the machine disturb less than the clock's."""
    start = time.process_time()
    work(*arguments)
    return time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds train.tsv, dev.tsv, sentiment_dict.json")
    folder = parser.parse_args().folder
    groups = json.loads((folder / "sentiment_dict.json").read_text("utf-8"))
    sides = np.array([(n in groups["positive"]) - (n in groups["negative"]) for n in LABELS])
    texts, truth = load(folder / "dev.tsv")

    print(f"{len(texts):,} comments; the reader loads in {1000 * seconds(EmotionReader):.0f} ms")
    for reader in (EmotionReader(), Baseline(*load(folder / "train.tsv"), sides)):
        print(type(reader).__name__)
        report_dev(reader.read, texts, truth, sides)
        report_chat(reader.read)
        report_speed(reader.read, texts)


if __name__ == "__main__":
    main()
