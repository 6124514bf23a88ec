"""How often the configured model writes a working skill, at the first try and after repairs.

uv run python -m benchmarks.skills [HOW_MANY]

A skill works if she would offer it for review and it passes the checks here, which the model never
sees. The requests and checks are model-labelled. The first try is the baseline.
"""

import asyncio
import os
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from hexflow.features.skills.growing.wishes import name_for
from hexflow.features.skills.growing.writing import SKILL_TOKENS, attempts
from hexflow.home.config import load_settings
from hexflow.home.folder import Home
from hexflow.runtime.engine import running_engine

CASES = {
    "roll a six-sided die": (
        '{"".join(c for c in run("") if c.isdigit())[-1:] for _ in range(200)} == set("123456")'
    ),
    "reverse a text": '"wolf" in run("flow") and "cb a" in run("a bc")',
    "count the vowels in a text": '"3" in run("banana") and "5" in run("education")',
    "convert a number from Celsius to Fahrenheit": '"212" in run("100") and "-40" in run("-40")',
    "flip a coin": '{"head" in run("").lower() for _ in range(60)} == {True, False}',
    "add up numbers separated by spaces": '"60" in run("10 20 30") and "-3" in run("4 -7")',
    "sort words alphabetically": '"ant bee cow" in run("cow ant bee").replace(",", "")',
    "write a number in Roman numerals": '"XIV" in run("14") and "MCMXC" in run("1990")',
}


async def main(count):
    with tempfile.TemporaryDirectory() as folder:
        home = Home.at(Path(folder))
        async with running_engine(home, load_settings(home.config, os.environ), print) as engine:
            engine.llm.start()
            print((await engine.planner.info()).name, flush=True)
            rows = [await tried(engine, *case) for case in list(CASES.items())[:count]]
    first, last, offered = (sum(column) for column in zip(*rows, strict=True))
    print(f"Of {len(rows)}: {first} work at the first try, {last} after repairs; {offered} offered")


async def tried(engine, what, check):
    name, examine, began = name_for(what), engine.workshop.examine, time.monotonic()
    ask = partial(engine.planner.consult, conversation=name, schema=None, max_tokens=SKILL_TOKENS)
    works = []
    async for attempt in attempts(name, what, ask, examine):
        checked = f"{attempt.source}\n\ndef test_of_the_benchmark():\n    assert {check}\n"
        results = (await asyncio.to_thread(examine, name, checked)).results
        is_right = "test_of_the_benchmark passed." in results
        works.append(is_right and not attempt.problems)
        print(attempt.source, file=sys.stderr, flush=True)
        seconds, fault = time.monotonic() - began, "".join(attempt.problems[:1]) or "offered"
        print(f"{name}, try {len(works)}, {seconds:.0f} s: right={is_right}; {fault}", flush=True)
    return works[0], works[-1], not attempt.problems


if __name__ == "__main__":
    asyncio.run(main(int(sys.argv[1]) if sys.argv[1:] else len(CASES)))
