"""Her own work before the first token, her start, and her idling."""

import shutil
import time
from contextlib import ExitStack, aclosing
from dataclasses import replace
from statistics import median

import httpx
import psutil

from benchmarks.homes import await_vectors, fill, scripted
from benchmarks.locomo import read_locomo
from benchmarks.targets import Row, at_most, under
from benchmarks.timing import LINES, command_time, first_token, percentile, small_talk, within
from benchmarks.watching import watched
from hexflow.home.settings import FactsSettings
from hexflow.models.tokens import estimate_tokens
from tests.harness import COMMAND, message

REAL_LINES = [
    "Hello",
    *LINES,
    "Ha, that is a bit rude of you.",
    "Do you remember where I went camping?",
    "Okay, fair enough.",
    "What did I say about my pottery class?",
    "You are very strange today.",
    "Good night, little goblin.",
]
_RECORDED_BARE_CALL = 1.7


def new_home(run):
    yield from _turns_and_idling(run, run.folder / "new", limits=(50, 100))


def start(run):
    yield within("`hexflow --help`", command_time(*COMMAND, "--help"), 300)
    yield from _starts(run, run.folder / "new")


def large_home(run):
    path = _copy_of_large_home(run, "large")
    yield from _turns_and_idling(run, path, limits=(30, 80))
    yield from _starts(run, path)


def inner_life(run):
    """Two homes get each line in turn: one with all of her inner life on, and one with none."""
    lines = [each["text"] for each in read_locomo(run).messages[::2]][: run.size(200, quick=40)]
    apis, models = [], []
    with ExitStack() as stack:
        for switch in ("true", "false"):
            home, llm = stack.enter_context(scripted(run.folder / f"mind-{switch}"))
            home.env |= {"HEXFLOW_MIND__ENABLED": switch, "HEXFLOW_MIND__ASSOCIATIONS": switch}
            apis.append(stack.enter_context(home.serving()))
            models.append(llm)
            await_vectors(apis[-1])
        waits = [first_token(apis[0], line) - first_token(apis[1], line) for line in lines]
    on, off = ([estimate_tokens(x["messages"][-1]["content"]) for x in m.replies] for m in models)
    added = [more - less for more, less in zip(on, off, strict=True)]
    yield within("Added to the first token, median", median(waits), 5)
    yield Row("Tokens added to a turn, median", median(added), target=under(30))
    yield Row("Tokens added to a turn, p95", percentile(added, 95))


async def real_model(run):
    """The bare calls get the same prompts, with all but the new message in the model's cache."""
    for way in ("Typed", "Pasted"):
        async for row in _later_turns(run, way):
            yield replace(row, name=f"{way}: {row.name}")


async def _later_turns(run, way):
    facts = {"llm_share": FactsSettings().llm_share}
    async with watched(_copy_of_large_home(run, way), facts=facts) as her:
        await her.hex.settle()
        lines = REAL_LINES[: run.size(None, quick=3)]
        ask = her.type_and_ask if way == "Typed" else her.ask
        first, *ours = await her.ask(message(lines[0])), *[await ask(message(x)) for x in lines[1:]]
        bare = []
        for call in her.calls[1:]:
            # The same seed need not write the same reply again, so hers is read into the cache.
            cached = [*call.chat[:-1], {"role": "user", "content": "."}]
            await her.engine.llm.warm(cached, conversation="bare")
            began = time.perf_counter()
            stream = her.bare_stream(call.chat, **call.options | {"conversation": "bare"})
            async with aclosing(stream) as pieces:
                await anext(pieces)
                bare.append(time.perf_counter() - began)
    waits = [got.first_token for got in ours]
    yield Row("All first tokens, s", sum(waits), sum(bare), at_most(1.1, times_baseline=True))
    yield Row("Median, s", median(waits), median(bare))
    yield Row("Slowest, s", max(waits), max(bare))
    for label, recalls in (("nothing", False), ("something", True)):
        if some := [got.first_token for got in ours if got.recalls is recalls]:
            yield Row(f"Median of the {len(some)} that recall {label}, s", median(some))
    yield Row("The first turn, s", first.first_token)


async def first_reply(run):
    """A message comes as soon as the model has loaded. The bare call's slot has read nothing."""
    for label, target in (
        ("Her very first reply", None),
        ("The first after a restart", at_most(0.25, times_baseline=True)),
    ):
        async with watched(run.folder / "restarted") as her:
            ours = await her.ask(message("Hello. How was your day?"))
            call, began = her.calls[0], time.perf_counter()
            options = call.options | {"conversation": "bare", "shared": 0}
            async with aclosing(her.bare_stream(call.chat, **options)) as pieces:
                await anext(pieces)
                bare = time.perf_counter() - began
            yield Row(f"{label}, s; beside a cold bare call", ours.first_token, bare, target)
            if target:
                theirs = await her.ask(message("Hello. How was your day?", user="Ada"))
                yield Row("Then the first in another's chat, s", theirs.first_token, bare)
                saved = sum(file.stat().st_size for file in her.hex.home.prompt_cache.iterdir())
                yield Row("The cache on disk, MB", saved / 1e6)


def _copy_of_large_home(run, name):
    if not (original := run.folder / "filled").exists():
        corpus = read_locomo(run)
        with scripted(original) as (home, _):
            fill(home, corpus, run.size(100_000, quick=2000))
    return shutil.copytree(original, run.folder / name)


def _turns_and_idling(run, path, *, limits):
    lines = small_talk(200)
    with scripted(path) as (home, llm), home.serving() as api:
        first_token(api, "Hello")
        engine = psutil.Process(api.process.pid)
        while engine.cpu_percent(3) > 5:  # The embedder loads, and the day's backup is made.
            pass
        ours = [first_token(api, line) for line in lines]
        with httpx.Client() as client:
            bare = median(first_token(client, x, f"{llm.url}/chat/completions") for x in lines)
        time.sleep(run.size(10, quick=5))
        load, memory = engine.cpu_percent(run.size(20, quick=10)), engine.memory_info().rss / 1e6
    for name, percent, limit in zip(("median", "p99"), (50, 99), limits, strict=True):
        target = at_most(limit / _RECORDED_BARE_CALL, times_baseline=True)
        yield Row(f"First token, {name}, ms", percentile(ours, percent), bare, target)
    yield Row("Idle, % of a core", load, target=under(1))
    yield Row("Idle, MB", memory, target=at_most(315))


def _starts(run, path):
    ready, answered = [], []
    with scripted(path) as (home, _):
        for _ in range(run.size(5, quick=3)):
            began = time.perf_counter()
            with home.serving() as api:
                ready.append(1000 * (time.perf_counter() - began))
                answered.append(ready[-1] + first_token(api, "Hello"))
                api.process.terminate()
                api.process.wait()
    yield within("From `hexflow run` until she listens", median(ready), 3000)
    yield Row("Until the first token of a first reply, ms", median(answered))


PARTS = (new_home, start, large_home, inner_life, first_reply, real_model)
QUICK = (new_home, start, inner_life)
