"""An import's speed and memory, and live replies meanwhile."""

import json
import os
import random
import time
from datetime import UTC, datetime, timedelta
from statistics import median

import psutil
import sqlcipher3

from benchmarks.homes import scripted
from benchmarks.targets import Row, at_least, at_most
from benchmarks.timing import first_token, percentile, small_talk, timed
from hexflow.models.embedder import load_embedder

BATCH = 500
THINGS = ["bus", "soup", "garden", "film", "report", "ferry", "guitar", "kitchen", "exam", "game"]
SHAPES = [
    "lol",
    "ok see you at {n}",
    "Did you see the {a}? It was better than the {b}, honestly.",
    "The {a} took {n} minutes again, and then nobody could find the {b}.",
    "I think the {a} is fine, but I'm not sure what we should do about the {b} this week.",
    "that {a} though",
    "Can you bring the {a} tomorrow? We need it for the {b} at {n}.",
    "haha yes, number {n} was the best one",
    "We talked about the {a} for ages. My plan is to leave it until the {b} is done.",
    "I really like the {a}.",
]


def write_chat(path, count):
    """One JSON document on one line, which is the hardest layout to stream."""
    draw, start = random.Random(1), datetime(2024, 1, 1, tzinfo=UTC)
    with path.open("w") as file:
        for number in range(count):
            a, b = draw.sample(THINGS, 2)
            record = {
                "id": str(number),
                "time": (start + timedelta(minutes=number)).isoformat(),
                "conversation": f"room {number // 500 % 10}",
                "user": f"person {draw.randrange(20)}",
                "text": draw.choice(SHAPES).format(a=a, b=b, n=draw.randrange(1000)),
            }
            file.write(("," if number else "[") + json.dumps(record))
        file.write("]")
    return path


def bare_rate(chat, folder):
    """Parse, and write to one encrypted table and one keyword index in durable batches."""
    began = time.perf_counter()
    records = json.loads(chat.read_text())
    db = sqlcipher3.connect(str(folder / "bare.db"))
    db.executescript(
        f"""PRAGMA key = "x'{"ab" * 32}'"; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;
        CREATE TABLE log (id TEXT UNIQUE, body TEXT);
        CREATE VIRTUAL TABLE words USING fts5(text);"""
    )
    for start in range(0, len(records), BATCH):
        batch = records[start : start + BATCH]
        with db:
            db.executemany(
                "INSERT INTO log VALUES (?, ?)", [(r["id"], json.dumps(r)) for r in batch]
            )
            db.executemany("INSERT INTO words VALUES (?)", [(r["text"],) for r in batch])
    db.close()
    return len(records) / (time.perf_counter() - began)


def embedding_seconds(chat):
    """What the embedder alone takes on one core, by a sample of the messages."""
    texts = [record["text"] for record in json.loads(chat.read_text())]
    taken = timed(load_embedder(print).embed, texts[:BATCH], clock=time.process_time)
    return taken / 1000 * len(texts) / len(texts[:BATCH])


def watch(process, is_done):
    """Seconds and peak megabytes, until a condition holds."""
    began, watched, peak = time.perf_counter(), psutil.Process(process.pid), 0
    while process.poll() is None and not is_done():
        peak = max(peak, watched.memory_info().rss)
        time.sleep(0.05)
    return time.perf_counter() - began, peak / 1e6


def summary_of(process):
    """Gives a test of whether the command has printed it, which follows the keyword index."""
    os.set_blocking(process.stdout.fileno(), False)
    return lambda: process.stdout.buffer.peek(1)


def speed(run):
    wholes = []
    for count in run.size((5000, 50_000), quick=(2000,)):
        chat = write_chat(run.folder / f"{count}.json", count)
        with (
            scripted(run.folder / str(count)) as (home, _),
            home.started("import", chat, "--json") as process,
        ):
            seconds, peak = watch(process, summary_of(process))
            assert json.loads(process.stdout.readline())["new"] == count
            more, later_peak = watch(process, lambda: False)
            assert process.returncode == 0, process.stderr.read()
        yield Row(f"Memory for {count:,} messages, MB", max(peak, later_peak))
        wholes.append(seconds + more)
    if len(wholes) > 1:
        yield Row("Ten times the messages, s", *wholes[::-1], at_most(10, times_baseline=True))
    bare, target = bare_rate(chat, run.folder), at_least(2000 / 29_700, times_baseline=True)
    yield Row("Into the log and keyword index, a second", count / seconds, bare, target)
    alone, target = embedding_seconds(chat), at_most(1, times_baseline=True)
    yield Row("The whole import, s; beside the embedder alone", seconds + more, alone, target)


def live_replies(run):
    chat = write_chat(run.folder / "live.json", run.size(20_000, quick=4000))
    lines = iter(small_talk(100_000))
    with scripted(run.folder / "live") as (home, _), home.serving() as api:
        first_token(api, "Hello")
        time.sleep(3)
        quiet, busy = [first_token(api, next(lines)) for _ in range(50)], []
        with home.started("import", chat) as process:
            is_stored = summary_of(process)
            time.sleep(1)
            while not is_stored() and process.poll() is None:
                busy.append(first_token(api, next(lines)))
    name, target = "First token during an import", at_most(1.5, times_baseline=True)
    yield Row(f"{name}, median of {len(busy)}, ms", median(busy), median(quiet), target)
    yield Row(f"{name}, p95, ms", percentile(busy, 95), percentile(quiet, 95))


def write_chatgpt(path, conversations, tool_calls):
    """On one line, as OpenAI writes it. Each conversation has ten exchanges."""
    draw, start = random.Random(1), datetime(2024, 1, 1, tzinfo=UTC).timestamp()
    page = 'A line of a "web page", as a tool gave it.\n' * 1100
    with path.open("w") as file:
        for number in range(conversations):
            mapping, parent = {}, None
            for place, role in enumerate(("user", *["tool"] * tool_calls, "assistant") * 10):
                a, b = draw.sample(THINGS, 2)
                text = page if role == "tool" else draw.choice(SHAPES).format(a=a, b=b, n=place)
                message = {
                    "author": {"role": role},
                    "create_time": start + 86_400 * number + place,
                    "content": {"content_type": "text", "parts": [text]},
                }
                mapping[str(place)], parent = {"message": message, "parent": parent}, str(place)
            record = {"mapping": mapping, "current_node": parent, "id": str(number)}
            file.write(("," if number else "[") + json.dumps(record))
        file.write("]")
    return path


def large_export(run):
    """The same number of messages with and without tool output, so only the file's size differs."""
    conversations, costs = run.size(50, quick=5), []
    for tool_calls in (0, 40):
        export = write_chatgpt(run.folder / "conversations.json", conversations, tool_calls)
        with (
            scripted(run.folder / f"tools-{tool_calls}") as (home, _),
            home.started("import", export, "--json") as process,
        ):
            costs.append((export.stat().st_size / 1e6, *watch(process, lambda: False)))
            assert json.loads(process.stdout.readline())["new"] == 20 * conversations
        export.unlink()
    (small, quick, least), (size, seconds, peak) = costs
    yield Row("A ChatGPT export, MB", size, small)
    yield Row("The whole import, s", seconds, quick)
    yield Row("Its memory, MB", peak, least, at_most(1.2, times_baseline=True))


PARTS = QUICK = (speed, live_replies, large_export)
