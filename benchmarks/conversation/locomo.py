"""How often the answer to a one-hop LoCoMo question reaches the prompt of a fast server.

    uv run python -m benchmarks.conversation.locomo LOCOMO [--every N]

Each conversation is imported as a room, where a newcomer asks its questions one after another.
An answer counts if the words of it that its evidence holds are all on the question's own turn.
The baseline fills the same characters with the best whole messages by BM25.
"""

import argparse
import asyncio
import sqlite3
import statistics
import sys
from datetime import UTC, datetime
from pathlib import Path

from benchmarks.conversation.watching import watched
from benchmarks.recall_data import event_of, read_locomo
from hexflow.language.english.lexicon import STOP
from hexflow.language.words import words
from tests.fakes.llm_server import ScriptedLlm
from tests.harness import message

ONE_HOP = 4
TARGET, MOST_CHARACTERS = 0.85, 1500


def holds_the_answer(text, question, evidence):
    """One evidence message must be there: its telling words, or its start if it has none."""
    for said in evidence:
        telling = (set(words(str(question["answer"]))) - STOP) & set(words(said))
        runs = [" ".join(words(said)[n : n + 5]) for n in range(max(1, len(words(said)) - 4))]
        is_quoted = any(run in " ".join(words(text)) for run in runs)
        if is_quoted and telling <= set(words(text)):
            return True
    return False


def by_bm25(index, question, characters):
    query = " OR ".join(word for word in words(question["question"]) if word not in STOP)
    rows = index.execute(
        "SELECT text FROM said WHERE said MATCH ? AND conversation = ? ORDER BY rank LIMIT 30",
        (query, question["conversation"]),
    )
    return "\n".join(f"On 1 January 2023 Someone said: {text}" for (text,) in rows)[:characters]


async def main(corpus, every):
    texts = {each["id"]: each["text"] for each in corpus.messages}
    index = sqlite3.connect(":memory:")
    index.execute("CREATE VIRTUAL TABLE said USING fts5 (text, conversation, tokenize=porter)")
    index.executemany("INSERT INTO said VALUES (:text, :conversation)", corpus.messages)
    ours, baseline, new = [], [], []
    with ScriptedLlm() as llm:
        async with watched(base_url=llm.url) as engine:
            imported = {"origin": "import", "addressed": False}
            events = [event_of(record) for record in corpus.messages]
            await engine.hex.submit(
                *(type(e)(e.id, e.time, e.key, e.data.model_copy(update=imported)) for e in events)
            )
            await engine.hex.settle()
            for question in [q for q in corpus.questions if q["category"] == ONE_HOP][::every]:
                room, now = question["conversation"], datetime.now(UTC).isoformat()
                got = await engine.ask(message(question["question"], user="Kit", room=room, on=now))
                evidence = [texts[each] for each in question["evidence"]]
                ours.append(holds_the_answer(got.last_turn, question, evidence))
                found = by_bm25(index, question, len(got.last_turn))
                baseline.append(holds_the_answer(found, question, evidence))
                new.append(len(got.last_turn))
    share = statistics.mean(ours)
    print(f"In her prompt: {share:.1%} of {len(ours)}; by BM25: {statistics.mean(baseline):.1%}")
    print(f"Characters on the turn: mean {statistics.mean(new):.0f}, most {max(new)}")
    return share >= TARGET and statistics.mean(new) < MOST_CHARACTERS


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("locomo", type=Path)
    parser.add_argument("--every", type=int, default=1, metavar="N", help="ask every Nth question")
    chosen = parser.parse_args()
    sys.exit(not asyncio.run(main(read_locomo(chosen.locomo), chosen.every)))
