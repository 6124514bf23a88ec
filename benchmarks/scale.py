"""The whole product in a home of 10,000 memories and in one of 100,000, through its commands.

uv run python -m benchmarks.scale LOCOMO_FOLDER [--real] [--keep FOLDER]

The messages are those of recall_scale.py, but all the owner's, so that every reply searches all of
them. Their vectors are random, since embedding takes a fixed time for each. The settings are the
defaults. With --real, the embedded model then answers in the larger home.
"""

import argparse
import asyncio
import json
import shutil
import statistics
import tempfile
import time
from contextlib import closing
from pathlib import Path

from benchmarks import reply
from benchmarks.recall_data import Corpus, read_locomo
from benchmarks.recall_scale import invent_vectors, invented
from hexflow.home.folder import Home
from hexflow.home.key import load_key
from hexflow.memory.store import Store
from tests.fakes.llm_server import ScriptedLlm
from tests.harness import Household


def write_transcript(path: Path, corpus: Corpus, size: int) -> None:
    with path.open("w", encoding="utf-8") as file:
        for number, event in enumerate(invented(corpus, size)):
            said = {"id": str(number), "time": event.time.isoformat(), "text": event.data.text}
            print(json.dumps(said | {"user": "owner", "conversation": "room"}), file=file)


def seconds_of(home: Household, *arguments: object) -> float:
    began = time.perf_counter()
    with home.started(*arguments) as process:
        if (errors := process.communicate()[1]) and process.returncode:
            raise SystemExit(errors)
    return time.perf_counter() - began


def fill(home: Household, transcript: Path) -> dict[str, float]:
    began = time.perf_counter()
    with home.started("import", transcript, "--json") as process:
        json.loads(process.stdout.readline())
        stored = time.perf_counter() - began
        process.terminate()
        process.wait()
    read = seconds_of(home, "state", "--json")
    folder = Home.at(home.path)
    with closing(Store(folder.store, load_key(folder), folder.settings())) as store:
        invent_vectors(store)
    return {"import": stored, "reading it for facts and sentiment": read}


def recall_seconds(home: Household, corpus: Corpus) -> float:
    seconds = []
    with home.serving() as api:
        while api.get("/healthz").json()["parts"]["vectors"] != "ok":
            time.sleep(0.5)
        for asked in corpus.questions[::10]:
            began = time.perf_counter()
            api.get("/api/recall", params={"q": asked["question"]}).raise_for_status()
            seconds.append(time.perf_counter() - began)
    return statistics.median(seconds)


def costs(home: Household, corpus: Corpus, size: int, scratch: Path) -> dict[str, float]:
    transcript, recording = scratch / "transcript.jsonl", scratch / f"{size}.recording"
    write_transcript(transcript, corpus, size)
    return fill(home, transcript) | {
        "a recall": recall_seconds(home, corpus),
        "export": seconds_of(home, "export", recording),
        "replay": seconds_of(home, "replay", recording, "--json"),
        "analytics summary": seconds_of(home, "analytics", "summary", "--json"),
    }


def main(chosen: argparse.Namespace, scratch: Path) -> None:
    corpus, (small, large) = read_locomo(chosen.folder), chosen.sizes
    with ScriptedLlm() as llm:
        before, after = (
            costs(Household(scratch / str(size), llm.url), corpus, size, scratch)
            for size in chosen.sizes
        )
    print(f"{'Seconds':<36}{small:>10,}{large:>10,}     times")
    for name, seconds in after.items():
        print(f"{name:<36}{before[name]:>10.3f}{seconds:>10.3f}{seconds / before[name]:>10.1f}")
    if chosen.keep:
        shutil.copytree(scratch / str(large), chosen.keep)
    print(f"With {large:,} memories:", flush=True)
    reply.instant_model(shutil.copytree(scratch / str(large), scratch / "copy"))
    if chosen.real:
        asyncio.run(reply.real_model(scratch / str(large)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--sizes", type=int, nargs=2, default=[10_000, 100_000])
    parser.add_argument("--real", action="store_true")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="copy the larger home there")
    with tempfile.TemporaryDirectory() as folder:
        main(parser.parse_args(), Path(folder))
