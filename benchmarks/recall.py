"""Recall@10 and speed on LoCoMo, beside BM25 and mem0.

uv run python -m benchmarks.recall LOCOMO_FOLDER [--mem0 PYTHON] [--rerank] [--roughened]

Hexflow's weights were fitted on these conversations: `recall_weights.py` gives held-out figures.
"""

import argparse
import json
import os
import re
import subprocess
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import asdict
from pathlib import Path

import numpy as np
import sqlcipher3

from benchmarks.recall_data import (
    NOW,
    Corpus,
    Record,
    read_locomo,
    remembered,
    roughened,
    share_found,
)
from hexflow.home.settings import RecallSettings, Settings
from hexflow.memory.recall.search import Recall

Answers = list[tuple[list[str], float]]
"""For each question, the ids found and the seconds that it took."""


def answers(corpus: Corpus, search: Callable[[Record], list[str]]) -> Answers:
    search(corpus.questions[0])
    given = []
    for asked in corpus.questions:
        began = time.perf_counter()
        given.append((search(asked), time.perf_counter() - began))
    return given


def report(name: str, corpus: Corpus, given: Answers, seconds_in: float) -> None:
    found = [share_found(q, ids) for q, (ids, _) in zip(corpus.questions, given, strict=True)]
    median, p95 = np.percentile([1000 * seconds for _, seconds in given], [50, 95])
    rate = len(corpus.messages) / seconds_in
    print(f"| {name} | {np.mean(found):.3f} | {median:.1f} | {p95:.1f} | {rate:,.0f} |", flush=True)


def bm25(corpus: Corpus) -> None:
    def search(asked: Record) -> list[str]:
        words = " OR ".join(f'"{word}"' for word in re.findall(r"\w+", asked["question"]))
        query = "SELECT id FROM said(?) WHERE conversation = ? ORDER BY rank LIMIT 10"
        return [id_ for (id_,) in db.execute(query, (words, asked["conversation"]))]

    with closing(sqlcipher3.connect(":memory:")) as db:
        began = time.perf_counter()
        db.execute(
            "CREATE VIRTUAL TABLE said USING "
            "fts5 (id UNINDEXED, conversation UNINDEXED, user, text, tokenize='porter unicode61')"
        )
        db.executemany(
            "INSERT INTO said VALUES (:id, :conversation, :user, :text)", corpus.messages
        )
        seconds_in = time.perf_counter() - began
        report("BM25 (FTS5, in memory)", corpus, answers(corpus, search), seconds_in)


def mem0(corpus: Corpus, python: str) -> None:
    here = Path(__file__).absolute().parent
    finished = subprocess.run(
        [python, here / "recall_mem0.py"],
        input=json.dumps(asdict(corpus)).encode(),
        stdout=subprocess.PIPE,
        env=os.environ | {"PYTHONPATH": str(here.parent)},
        check=True,
    )
    results = json.loads(finished.stdout)
    report("mem0", corpus, results["10"], results["seconds_in"])
    report("mem0, asked for 200 and cut to 10", corpus, results["200"], results["seconds_in"])


def searcher(recall: Recall, *, any_kind: bool, anywhere: bool) -> Callable[[Record], list[str]]:
    def search(asked: Record) -> list[str]:
        hits = recall.search(
            asked["question"],
            kind=None if any_kind else "message",
            conversation=None if anywhere else asked["conversation"],
            now=NOW,
        )
        return [hit.source_id for hit in hits if hit.kind == "message"]

    return search


def hexflow(corpus: Corpus, *, rerank: bool) -> None:
    ways = {
        "Hexflow": (False, False),
        "Hexflow, facts competing": (True, False),
        "Hexflow, facts and all conversations": (True, True),
    }
    began = time.perf_counter()
    with remembered(corpus, Settings(recall=RecallSettings(rerank=rerank)), facts=True) as recall:
        seconds_in = time.perf_counter() - began
        for name, (any_kind, anywhere) in (
            {"Hexflow with the reranker": (False, False)} if rerank else ways
        ).items():
            search = searcher(recall, any_kind=any_kind, anywhere=anywhere)
            report(name, corpus, answers(corpus, search), seconds_in)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--mem0", metavar="PYTHON", help="the Python of mem0's environment")
    parser.add_argument("--rerank", action="store_true")
    parser.add_argument("--roughened", action="store_true", help="as a messy group chat")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="ask every Nth question")
    chosen = parser.parse_args()
    locomo = read_locomo(chosen.folder)
    locomo = Corpus(locomo.messages, locomo.questions[:: chosen.every])
    corpus = roughened(locomo) if chosen.roughened else locomo
    print("| System | Recall@10 | Median, ms | p95, ms | Messages in a second |")
    print("|---|---|---|---|---|")
    bm25(corpus)
    hexflow(corpus, rerank=False)
    if chosen.rerank:
        hexflow(corpus, rerank=True)
    if chosen.mem0:
        mem0(corpus, chosen.mem0)
