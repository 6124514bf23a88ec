"""Time to her first token, the command's start-up, and the idle engine, each beside a baseline.

    uv run python -m benchmarks.reply [--real]

With --real, the default embedded model's first token is timed beside a bare call to it.
"""

import asyncio
import json
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import aclosing
from pathlib import Path

import httpx
import psutil

from hexflow.connectors.terminal.interactive import DRAFT_SECONDS
from hexflow.home.settings import FactsSettings
from tests.fakes.llm_server import ScriptedLlm
from tests.harness import COMMAND, Household, InProcess, message

TURNS = 200
IDLE_SECONDS = 20
LINES = [
    "My cat is called Miso and she ate my sandwich.",
    "What do you think of strategy games?",
    "The bus was late again this morning.",
    "Do you remember what my cat is called?",
    "I had noodles for lunch.",
    "Tell me something about owls.",
]
REAL_LINES = [
    *LINES,
    "Ha, that is a bit rude of you.",
    "Do you remember where I went camping?",
    "Okay, fair enough.",
    "What did I say about my pottery class?",
    "You are very strange today.",
    "Good night, little goblin.",
]
KEYS_A_SECOND = 5


def summary(seconds):
    ordered = sorted(seconds)
    median, p95, p99 = (1000 * ordered[int(len(ordered) * share)] for share in (0.5, 0.95, 0.99))
    return f"median {median:7.1f} ms, p95 {p95:7.1f} ms, p99 {p99:7.1f} ms"


def first_token(client, url, text):
    body = {"model": "hex", "stream": True, "messages": [{"role": "user", "content": text}]}
    began, took = time.perf_counter(), None
    with client.stream("POST", url, json=body) as response:
        for line in response.iter_lines():
            is_chunk = line.startswith("data: {")
            if (
                took is None
                and is_chunk
                and json.loads(line[6:])["choices"][0]["delta"].get("content")
            ):
                took = time.perf_counter() - began
    time.sleep(0.05)
    return took


def instant_model(folder):
    with ScriptedLlm() as llm:
        home = Household(folder, llm.url)
        home.env["HEXFLOW_API__MESSAGES_PER_MINUTE"] = "10000"
        _turns(home, llm)
        starts = [_start(home) for _ in range(5)]
    print(f"From the command to `Listening`             {summary([s for s, _ in starts])}")
    print(f"  and to the first token of a first reply   {summary([s for _, s in starts])}")


def _start(home):
    began = time.perf_counter()
    with home.serving() as api:
        ready = time.perf_counter() - began
        answered = ready + first_token(api, "/v1/chat/completions", "Hello")
        api.process.terminate()
        api.process.wait()
    return ready, answered


def _turns(home, llm):
    with home.serving() as api:
        first_token(api, "/v1/chat/completions", "Hello")
        engine = psutil.Process(api.process.pid)
        while engine.cpu_percent(3) > 5:  # The embedder loads, and the day's backup is made.
            pass
        lines = [f"{LINES[turn % len(LINES)]} ({turn})" for turn in range(TURNS)]
        ours = [first_token(api, "/v1/chat/completions", line) for line in lines]
        early, late = ours[: TURNS // 4], ours[TURNS // 2 :]
        with httpx.Client() as client:
            bare = [first_token(client, f"{llm.url}/chat/completions", line) for line in lines]
        print(f"First token through Hexflow, instant model  {summary(ours)}")
        print(f"  the first quarter                         {summary(early)}")
        print(f"  the second half, which searches           {summary(late)}")
        print(f"First token of a bare call to that model    {summary(bare)}")

        time.sleep(10)
        load, memory = engine.cpu_percent(IDLE_SECONDS), engine.memory_info().rss / 1e6
        print(f"Idle for {IDLE_SECONDS} s: {load:.2f}% of a core, {memory:.0f} MB")


def start_up():
    for label, command in (
        ("hexflow --help", [*COMMAND, "--help"]),
        ("python -c pass", [sys.executable, "-c", "pass"]),
    ):
        seconds = []
        for _ in range(20):
            began = time.perf_counter()
            subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
            seconds.append(time.perf_counter() - began)
        print(f"{label:<43} {summary(seconds)}")


async def _typed(hex, line):
    """As the terminal passes a line on while it is being typed."""
    step = DRAFT_SECONDS * KEYS_A_SECOND
    for tick in range(1, int(len(line) / step) + 1):
        await asyncio.sleep(DRAFT_SECONDS)
        hex.engine.spawn(hex.engine.reading_ahead.read(message(line[: int(tick * step)])))
    await asyncio.sleep(len(line) % step / KEYS_A_SECOND)
    hex.engine.reading_ahead.drop()


async def _talk(folder, *, typing):
    """Seconds to each first token, whether the turn recalled, and a bare call's seconds."""
    hex = InProcess(folder, None)
    await hex.start(facts={"llm_share": FactsSettings().llm_share}, backup={"daily": False})
    llm, prompts, ours, bare = hex.engine.llm, [], [], []
    stream = llm.stream

    async def timed(chat, **options):
        prompts.append((chat, options))
        async with aclosing(stream(chat, **options)) as pieces:
            async for piece in pieces:
                if len(ours) < len(prompts):
                    ours.append(time.perf_counter() - began)
                yield piece

    llm.stream = timed
    await asyncio.to_thread(hex.engine.vectors.wait, None)
    for turn, line in enumerate(["Hello", *REAL_LINES]):
        if typing and turn:
            await _typed(hex, line)
        began = time.perf_counter()
        async for _ in hex.engine.hub.converse(message(line)):
            pass
    recalled = [bool(reply.data.trace.recalled) for reply in hex.events("replies")]
    for chat, options in [] if typing else prompts[1:]:
        # The same seed need not write the same reply again, so hers is read into the cache.
        await llm.warm([*chat[:-1], {"role": "user", "content": "."}], conversation="bare")
        began = time.perf_counter()
        async with aclosing(stream(chat, **options | {"conversation": "bare"})) as pieces:
            await anext(pieces)
            bare.append(time.perf_counter() - began)
    await hex.stop()
    return ours, recalled, bare


async def real_model(folder):
    for typing, label in ((False, "sent whole"), (True, f"typed at {KEYS_A_SECOND} keys a second")):
        with tempfile.TemporaryDirectory() as scratch:
            copy = shutil.copytree(folder, Path(scratch, "home"))
            (first, *ours), (_, *recalled), bare = await _talk(copy, typing=typing)
        print(f"{'First token, ' + label:<44}{summary(ours)}")
        for kind, recalls in (("nothing", False), ("something", True)):
            if some := [s for s, r in zip(ours, recalled, strict=True) if r is recalls]:
                print(f"  {f'the {len(some)} turns that recall {kind}':<42}{summary(some)}")
        if bare:
            print(f"  a bare call with the same prompts         {summary(bare)}")
            print(f"  all turns, to all bare calls              {sum(ours) / sum(bare):.2f}")
            print(f"  the first turn, with nothing cached       {first:.1f} s", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        if "--real" in sys.argv:
            asyncio.run(real_model(Path(scratch)))
        else:
            start_up()
            instant_model(Path(scratch))
