"""How many of an exact search's nearest vectors a large home's shortlist keeps.

uv run python -m benchmarks.recall_shortlist LOCOMO_FOLDER

The vectors are the real embedder's, of LoCoMo's sentences. A search takes the nearest 100, which
is 0.5% of the smallest pool that is shortlisted, and 0.1% of 100,000.
"""

import re
import sys
from pathlib import Path

import numpy as np

from benchmarks.recall_data import read_locomo
from hexflow.memory.recall.vectors import best, shortlist, signs_of
from hexflow.models.embedder import load_embedder

if __name__ == "__main__":
    corpus, embedder = read_locomo(Path(sys.argv[1])), load_embedder(print)
    lines = {line for m in corpus.messages for line in re.split(r"(?<=[.!?]) ", m["text"])}
    vectors = embedder.embed(sorted(lines))
    queries = embedder.embed([asked["question"] for asked in corpus.questions])
    signs, numbers = signs_of(vectors), np.arange(len(vectors))
    for share in (0.001, 0.005):
        count = round(share * len(vectors))
        kept = [np.isin(best(vectors @ q, count), shortlist(signs, q, numbers)) for q in queries]
        print(f"Of the nearest {share:.1%} of {len(vectors):,}, it keeps {np.mean(kept):.2%}")
