"""Trains the classifiers in `hexflow/models/heads.py`, and prints their cross-validated scores.

    uv run --group train python training/heads.py

The lessons in `life-lessons` are model-written and model-labelled.
"""

from pathlib import Path

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import classification_report
from sklearn.model_selection import StratifiedKFold, cross_val_predict

from hexflow.models.embedder import load_embedder
from hexflow.models.heads import WEIGHTS, message_features

LESSONS = Path(__file__).with_name("life-lessons")


def rows(pattern):
    files = sorted(LESSONS.glob(pattern))
    return [line.split("\t") for file in files for line in file.read_text("utf-8").splitlines()]


def trained(name, features, labels):
    features = csr_matrix(features)
    model = LogisticRegression(C=15, max_iter=1000)
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    guesses = cross_val_predict(model, features, labels, cv=folds)
    print(name, classification_report(labels, guesses, zero_division=0), sep="\n")
    model.fit(features, labels)
    return {
        f"{name}.labels": model.classes_,
        f"{name}.weights": model.coef_.T.astype(np.float16),
        f"{name}.bias": model.intercept_.astype(np.float32),
    }


def main():
    embed = load_embedder(print).embed

    def featured(texts):
        return np.stack([*map(message_features, texts, embed(texts))])

    topics, statements = zip(*rows("statements*.tsv"), strict=True)
    wants, asked, messages = map(np.array, zip(*rows("messages*.tsv"), strict=True))
    features = featured(messages)
    of_memory = wants == "memory"
    np.savez_compressed(
        WEIGHTS,
        **trained("statement", featured(statements), topics),
        **trained("want", features, wants),
        **trained("asked", features[of_memory], asked[of_memory]),
    )


if __name__ == "__main__":
    main()
