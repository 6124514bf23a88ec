"""How often she picks the right tool, or rightly none, with the configured model.

uv run python -m benchmarks.tools [MESSAGES.tsv]

The baseline takes the first tool whose word rule matches, and asks no model. The labels are
model-labelled.
"""

import asyncio
import csv
import os
import statistics
import sys
import tempfile
import time
from pathlib import Path

from hexflow.home.config import load_settings
from hexflow.home.folder import Home
from hexflow.reply.call import Call
from hexflow.runtime.engine import running_engine
from hexflow.schemas.actions import Act
from hexflow.schemas.talk import OWNER, local_message, message_event
from hexflow.schemas.topics import ACTIONS


async def main(path):
    cases = list(csv.DictReader(path.read_text().splitlines(), delimiter="\t", quoting=3))
    with tempfile.TemporaryDirectory() as folder:
        home = Home.at(Path(folder))
        settings = load_settings(home.config, os.environ | {"HEXFLOW_AGENCY__ROUNDS": "1"})
        async with running_engine(home, settings, print) as engine:
            engine.llm.start()
            print((await engine.planner.info()).name)
            rows = [await tried(engine, number, case) for number, case in enumerate(cases)]
    for label, some in (
        ("wants a tool", [row for row in rows if row[0] != "none"]),
        ("wants none", [row for row in rows if row[0] == "none"]),
    ):
        ours, rules = (sum(row[0] == row[n] for row in some) for n in (1, 2))
        print(f"{label}: right in {ours} of {len(some)}; the rules alone in {rules}")
    print(f"plan and first act: {statistics.median(r[3] for r in rows if r[2] != 'none'):.0f} s")


async def tried(engine, number, case):
    text = case["message"]
    said = local_message(
        source="bench", source_id=str(number), user=OWNER, account=OWNER, text=text
    )
    message, began = message_event(said, at=engine.hub.now()), time.monotonic()
    await engine.executive.work(Call([message], None), lambda doing: None)
    steps = [r.event.data for r in engine.log.scan(ACTIONS, {}) if message.id in r.event.caused_by]
    act = next((step for step in steps if isinstance(step, Act)), None)
    tools = (tool for toolbox in engine.executive.toolboxes for tool in toolbox())
    cued = next((tool.name for tool in tools if tool.is_cued(text)), "none")
    print(
        f"{case['tool']:<15}{act.tool if act else 'none':<15}{act.arguments if act else ''}  {text}"
    )
    return case["tool"], act.tool if act else "none", cued, time.monotonic() - began


if __name__ == "__main__":
    default = Path(__file__).with_name("data") / "tool-choice.tsv"
    asyncio.run(main(Path(sys.argv[1]) if sys.argv[1:] else default))
