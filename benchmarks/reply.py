"""Time to her first token, the command's start-up, and the idle engine, each beside a baseline.

    uv run python -m benchmarks.reply [--real]

With --real, the default embedded model's first token is timed beside a bare call to it.
"""

import asyncio
import json
import subprocess
import sys
import tempfile
import time
from contextlib import aclosing
from pathlib import Path

import httpx
import psutil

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


async def real_model(folder):
    hex = InProcess(folder, None)
    await hex.start()
    llm, prompts, ours, bare = hex.engine.llm, [], [], []
    stream = llm.stream

    def recorded(chat, **options):
        prompts.append((chat, options))
        return stream(chat, **options)

    llm.stream = recorded
    await asyncio.to_thread(hex.engine.vectors.wait, None)
    for line in ["Hello", *LINES * 2]:
        began = time.perf_counter()
        async for _ in hex.engine.hub.converse(message(line)):
            if len(ours) < len(prompts):
                ours.append(time.perf_counter() - began)
    # The same prompts and seeds again, so that each finds the previous turn cached.
    for chat, options in prompts:
        began, seconds = time.perf_counter(), []
        async with aclosing(stream(chat, **options | {"conversation": "bare"})) as pieces:
            async for _ in pieces:
                seconds.append(time.perf_counter() - began)
        bare.append(seconds[0])
    traces = [reply.data.trace for reply in hex.events("replies")][1:]
    raw = [trace.milliseconds["first_token"] / 1000 for trace in traces]
    print(f"{(await llm.info()).name}; the first turn, with nothing cached: {ours[0]:.1f} s")
    print(f"First token through Hexflow                 {summary(raw)}")
    for label, recalls in (("recall nothing", False), ("recall something", True)):
        if some := [s for s, t in zip(raw, traces, strict=True) if bool(t.recalled) is recalls]:
            print(f"  {f'the {len(some)} turns that {label}':<42}{summary(some)}")
    print(f"First word shown, after her emotion tag     {summary(ours[1:])}")
    print(f"First token of a bare call, same prompts    {summary(bare[1:])}")
    print(f"All turns through Hexflow, to all bare ones {sum(raw) / sum(bare[1:]):.2f}")
    await hex.stop()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        if "--real" in sys.argv:
            asyncio.run(real_model(Path(scratch)))
        else:
            start_up()
            instant_model(Path(scratch))
