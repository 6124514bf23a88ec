"""Fits recall's weights, and scores each conversation with weights fitted on the others.

uv run python -m benchmarks.recall_weights LOCOMO_FOLDER
"""

import argparse
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from benchmarks.recall_data import NOW, Corpus, read_locomo, remembered, roughened
from hexflow.home.settings import Settings
from hexflow.memory.recall.ranking import WEIGHTS
from hexflow.memory.recall.search import Filter

_SHRINKAGE = 0.004


@dataclass(frozen=True)
class Case:
    conversation: str
    signs: np.ndarray
    """A row a candidate."""
    credit: np.ndarray
    """What each candidate adds to the question's recall."""


def cases_of(corpus: Corpus) -> list[Case]:
    # A fresh store numbers its memories from 1, in the order in which they came.
    numbers = {message["id"]: number for number, message in enumerate(corpus.messages, 1)}
    cases = []
    with remembered(corpus, Settings()) as recall:
        for asked in corpus.questions:
            within = Filter("message", asked["conversation"])
            evidence = recall.evidence(recall.question(asked["question"], within, NOW), within)
            wanted = list({numbers[each] for each in asked["evidence"]})
            signs = np.stack([evidence.signs[name] for name in WEIGHTS], axis=1)
            credit = np.isin(evidence.numbers, wanted) / len(wanted)
            cases.append(Case(asked["conversation"], signs, credit))
    return cases


def fit(cases: list[Case]) -> np.ndarray:
    """Newton's method on the softmax likelihood of the evidence among a question's candidates."""
    size = cases[0].signs.shape[1]
    weights = np.zeros(size)
    for _ in range(12):
        slope, curve = _SHRINKAGE * weights, _SHRINKAGE * np.eye(size)
        for case in cases:
            scores = case.signs @ weights
            odds = np.exp(scores - scores.max())
            odds /= odds.sum()
            expected, share = odds @ case.signs, case.credit.sum() / len(cases)
            slope += share * expected - case.credit @ case.signs / len(cases)
            curve += share * ((case.signs.T * odds) @ case.signs - np.outer(expected, expected))
        step = np.linalg.solve(curve, slope)
        weights -= step / (1 + (slope @ step) ** 0.5)
    return weights


def recall_at_10(case: Case, weights: np.ndarray) -> float:
    return float(case.credit[np.argsort(-(case.signs @ weights))[:10]].sum())


def report(sets: dict[str, list[Case]]) -> None:
    every = [case for cases in sets.values() for case in cases]
    conversations = sorted({case.conversation for case in every})
    without = {each: fit([c for c in every if c.conversation != each]) for each in conversations}
    print("Recall@10, each conversation scored with weights fitted on the others")
    for name, cases in sets.items():
        found = np.array([recall_at_10(case, without[case.conversation]) for case in cases])
        of = np.array([case.conversation for case in cases])
        each = ", ".join(f"{one} {found[of == one].mean():.3f}" for one in conversations)
        print(f"{name}: {found.mean():.3f} ± {found.std() / len(found) ** 0.5:.3f} ({each})")
    print("\nFitted on all")
    for name, weight in zip(WEIGHTS, fit(every), strict=True):
        print(f'    "{name}": {weight:.2f},')


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    locomo = read_locomo(parser.parse_args().folder)
    report({"LoCoMo": cases_of(locomo), "roughened": cases_of(roughened(locomo))})
