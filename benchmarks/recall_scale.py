"""Recall's speed and memory in large homes, with synthetic messages and vectors.

uv run python -m benchmarks.recall_scale LOCOMO_FOLDER --sizes 100000 1000000

The messages are LoCoMo's sentences, reshuffled, with 50,000 rare words added. All are in one room,
so that no filter narrows a search. The queries are LoCoMo's questions, embedded by the real model.
Past 100,000 the messages are repeated at other times, with new vectors and no new facts.
"""

import argparse
import multiprocessing
import random
import re
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from datetime import timedelta
from pathlib import Path

import numpy as np
import psutil

from benchmarks.recall_data import NOW, Corpus, embedded, event_of, learn, read_locomo
from hexflow.home.settings import RecallSettings, Settings
from hexflow.memory.recall.vectors import adopt_model, save_vectors
from hexflow.memory.store import Store
from hexflow.models.embedder import Embedder
from hexflow.schemas.event import Event
from hexflow.schemas.talk import Message, named_account, room

ROOM = "room"
MOST_INVENTED = 100_000
_SECONDS_BETWEEN_COPIES = 25_000


def invented(corpus: Corpus, count: int) -> Iterator[Event[Message]]:
    chance = random.Random(0)
    lines = [line for m in corpus.messages for line in re.split(r"(?<=[.!?]) ", m["text"])]
    users = sorted({message["user"] for message in corpus.messages})
    for number in range(count):
        text = " ".join(chance.choices(lines, k=chance.randint(1, 3)))
        at = NOW - timedelta(days=1200) * (1 - number / count)
        record = {"id": str(number), "user": chance.choice(users), "conversation": ROOM}
        yield event_of(record | {"time": at.isoformat(), "text": f"{text} w{number % 50_000}"})


def repeat(store: Store, count: int, copy: int) -> None:
    """Store the first messages again under new ids, which is far quicker than reading more."""
    given = {"count": count, "copy": copy, "earlier": copy * _SECONDS_BETWEEN_COPIES}
    with store.database.write() as db:
        ((last,),) = db.execute("SELECT max(number) FROM memories")
        for statement in (
            "INSERT INTO messages SELECT :copy || '-' || id, conversation, account, at - :earlier, "
            "origin, addressed, keep, body FROM messages ORDER BY rowid LIMIT :count",
            "INSERT INTO memories SELECT number + :last, :copy || '-' || id, kind, source_id, "
            "account, user, conversation, audience, at - :earlier, time, importance, traits, "
            "length, topics, text FROM memories WHERE kind = 'message' "
            "ORDER BY number LIMIT :count",
            "INSERT INTO keywords (rowid, terms) SELECT number, terms FROM memories "
            "CROSS JOIN keywords ON keywords.rowid = number - :last WHERE number > :last",
            "INSERT INTO unembedded SELECT at, number FROM memories WHERE number > :last",
        ):
            db.execute(statement, given | {"last": last})


def invent_vectors(store: Store) -> None:
    chance = np.random.default_rng(0)
    with store.database.write() as db:
        adopt_model(db, f"{Embedder.name} {Embedder.dimensions}")
    while queued := store.rows("SELECT at, number FROM unembedded LIMIT 5000"):
        vectors = chance.standard_normal((len(queued), Embedder.dimensions), np.float32)
        with store.database.write() as db:
            save_vectors(db, queued, vectors)


def timed(name: str, call: Callable[[str], object], queries: list[str]) -> None:
    wall, processor = [], []
    for query in queries:
        began = time.perf_counter(), time.process_time()
        call(query)
        wall.append(1000 * (time.perf_counter() - began[0]))
        processor.append(1000 * (time.process_time() - began[1]))
    print(
        f"  {name}: median {np.median(wall):.1f} ms, p95 {np.percentile(wall, 95):.1f} ms "
        f"(CPU time {np.median(processor):.1f}, {np.percentile(processor, 95):.1f})"
    )


def measure(path: Path, settings: Settings, queries: list[str], speaker: str) -> None:
    """Runs in a process of its own, so that its memory is recall's alone."""
    process = psutil.Process()
    with closing(Store(path, bytes(32), settings)) as store:
        before, began = process.memory_info().rss, time.perf_counter()
        with embedded(store, settings) as recall:
            recall.search(queries[0], now=NOW)
            print(f"  from start to the first result: {time.perf_counter() - began:.1f} s")
            scope = store.people().scope(room(ROOM), speaker)
            timed("search", lambda query: recall.search(query, now=NOW), queries)
            timed("messages only", lambda q: recall.search(q, kind="message", now=NOW), queries)
            timed(
                "for a reply",
                lambda query: recall.relevant(
                    query, scope=scope, speaker=speaker, now=NOW, is_asked=True
                ),
                queries,
            )
            timed("last 50 messages", lambda _: store.recent(ROOM, 50), queries)
            grown = process.memory_info().rss - before
            print(f"  memory, the embedder included: {grown / 1e6:.0f} MB")


def build(path: Path, corpus: Corpus, size: int, settings: Settings, *, facts: bool) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with closing(Store(path, bytes(32), settings)) as store:
        if not store.message_count():
            learn(store, invented(corpus, min(size, MOST_INVENTED)), facts=facts)
        invent_vectors(store)
        while (held := store.message_count()) < size:
            repeat(store, min(size - held, MOST_INVENTED), copy=held // MOST_INVENTED)
            invent_vectors(store)
        store.database.flush()
        ((assertions,),) = store.rows("SELECT count(*) FROM assertions")
    megabytes = path.stat().st_size / 1e6
    print(f"{size:,} messages, {assertions:,} assertions, {megabytes:.0f} MB on disk", flush=True)


def run(
    corpus: Corpus, size: int, settings: Settings, folder: Path, *, facts: bool, asks: int
) -> None:
    path = folder / f"{size}{'-facts' * facts}" / "store.db"
    build(path, corpus, size, settings, facts=facts)
    queries = [asked["question"] for asked in random.Random(0).sample(corpus.questions, asks)]
    speaker = named_account(corpus.messages[0]["user"])
    child = multiprocessing.get_context("spawn").Process(
        target=measure, args=(path, settings, queries, speaker)
    )
    child.start()
    child.join()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--sizes", type=int, nargs="+", default=[100_000])
    parser.add_argument("--index", choices=["builtin", "milvus"], default="builtin")
    parser.add_argument("--facts", action="store_true", help="also read the messages for facts")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="keep the stores for next time")
    parser.add_argument("--queries", type=int, default=200)
    chosen = parser.parse_args()
    locomo, settings = (
        read_locomo(chosen.folder),
        Settings(recall=RecallSettings(index=chosen.index)),
    )
    with tempfile.TemporaryDirectory() as scratch:
        for size in chosen.sizes:
            run(
                locomo,
                size,
                settings,
                chosen.keep or Path(scratch),
                facts=chosen.facts,
                asks=chosen.queries,
            )
