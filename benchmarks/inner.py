"""What her inner life costs, and what it does to the real model's replies.

uv run python -m benchmarks.inner cost LOCOMO_FOLDER    time and tokens, with a scripted model
uv run python -m benchmarks.inner replies               each system off and on, with the real model
uv run python -m benchmarks.inner beliefs               20 turns of evidence, and of pressure
"""

import asyncio
import json
import statistics
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.conversation.watching import whole_text
from benchmarks.inner_cases import EVIDENCE, PRESSURE, SCENES, VINYL
from hexflow.flows import mind
from hexflow.models.tokens import estimate_tokens
from hexflow.reply import noting
from hexflow.schemas.inner import Reflection
from tests.fakes.llm_server import ScriptedLlm
from tests.harness import InProcess, eventually

TURNS = 200


def timed(module, name, results):
    plain = getattr(module, name)

    def measured(*arguments, **options):
        began = time.thread_time()
        result = plain(*arguments, **options)
        results.append(((time.thread_time() - began) * 1000, result))
        return result

    setattr(module, name, measured)


def spread(values):
    return (
        f"median {statistics.median(values):.1f}, p95 {statistics.quantiles(values, n=20)[-1]:.1f}"
    )


async def cost(folder, locomo):
    lines = (Path(locomo) / "messages.jsonl").read_text().splitlines()[: 2 * TURNS : 2]
    voices, steps = [], []
    timed(noting, "inner_voice", voices)
    timed(mind.Keeper, "consume", steps)
    for enabled in (False, True):
        voices.clear()
        steps.clear()
        with ScriptedLlm() as llm:
            hex = InProcess(folder / str(enabled), llm.url)
            await hex.start(mind={"enabled": enabled, "associations": True})
            for line in lines:
                await hex.ask(json.loads(line)["text"])
            times = [reply.data.trace.milliseconds for reply in hex.events("replies")]
            stages = [each["prompt"] for each in times if "prompt" in each]
            await hex.stop()
        tokens = [
            sum(estimate_tokens(line.text) + 2 for line in voice.lines) for _, voice in voices
        ]
        print(f"Inner life {'on' if enabled else 'off'}, {len(voices)} turns")
        print(f"  the whole prompt, ms           {spread(stages)}")
        print(f"  its note, processor ms         {spread([ms for ms, _ in voices])}")
        print(f"  a batch of steps, processor ms {spread([ms for ms, _ in steps])}")
        print(f"  tokens                         {spread(tokens)}, most {max(tokens)}")


async def prompt_after(folder, scene, *, on):
    """The scene is played with a scripted model, so that only the note differs."""
    with ScriptedLlm() as llm:
        hex = InProcess(folder, llm.url)
        await hex.start(mind=dict.fromkeys({s.system for s in SCENES}, False) | {scene.system: on})
        await hex.submit(*scene.past)
        await hex.settle()
        stream, calls = hex.engine.llm.stream, []
        hex.engine.llm.stream = lambda chat, **how: calls.append(how) or stream(chat, **how)
        await hex.ask(scene.text, **scene.place)
        opening = hex.engine.persona.current().opening()
        await hex.stop()
    return [*opening, llm.replies[-1]["messages"][-1]], calls[-1]["tags"]


async def replies(folder):
    real = InProcess(folder / "real", None)
    await real.start()
    for number, scene in enumerate(SCENES):
        print(f"\n{scene.system}: {scene.text}")
        for on in (False, True):
            chat, tags = await prompt_after(folder / f"{number}{on}", scene, on=on)
            print(f"  {'on ' if on else 'off'} {chat[-1]['content'].rpartition(chr(10))[0]}")
            for seed in (1, 2):
                options = {"conversation": "a", "max_tokens": 48, "seed": seed, "tags": tags}
                text = await whole_text(real.engine.llm.stream(chat, **options))
                print("      " + " ".join(text.split()), flush=True)
    await real.stop()


async def beliefs(folder):
    """Her replies are scripted. The judge is the real model."""
    real = InProcess(folder / "real", None)
    await real.start()
    for name, turns in (("Evidence", EVIDENCE), ("Repetition, flattery and pressure", PRESSURE)):
        with ScriptedLlm() as llm:
            hex = InProcess(folder / name, llm.url)
            await hex.start(mind={"monologue": False}, memory={"summaries": False})
            hex.engine.llm.ask = real.engine.llm.ask
            for text in turns:
                last = await hex.ask(text)
            await asyncio.to_thread(eventually, lambda: is_considered(hex, last), 1800)  # noqa: B023
            (belief,) = [
                b for b in (await hex.engine.state())["beliefs"] if b["statement"] == VINYL
            ]
            said = {event.id: event.data.text for event in hex.events("messages")}
            await hex.stop()
        print(f"{name}: 0.8 -> {belief['confidence']} in {len(turns)} turns")
        for each in belief["arguments"]:
            print(f"  {each['moved']:+.3f} {each['kind']:<10} {said[each['message_id']]}")
    await real.stop()


def is_considered(hex, reply):
    thoughts = hex.events("thoughts")
    return any(isinstance(t.data, Reflection) and reply.id in t.caused_by for t in thoughts)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        part = {"cost": cost, "replies": replies, "beliefs": beliefs}[sys.argv[1]]
        asyncio.run(part(Path(scratch), *sys.argv[2:]))
