"""Text, voice, frames, imports, erasures and faults, for a long time. It exits 1 on a breach.

uv run python -m benchmarks.endurance soak [--minutes 20]
uv run python -m benchmarks.endurance year [--days 365]
"""

import argparse
import itertools
import os
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from benchmarks.endurance import model
from benchmarks.endurance.engine import Engine
from benchmarks.endurance.flatness import trends
from benchmarks.endurance.ledger import Ledger, audit
from benchmarks.endurance.server import DAY, WEEK, Server
from tests.callers import VIDEO
from tests.fakes.discord_server import DiscordServer
from tests.fakes.llm_server import ScriptedLlm
from tests.harness import Household

KILLS_UNTIL = 0.25
"""A restart would hide a leak, so the rest of the run is one life."""


def arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mode", choices=["soak", "year"])
    parser.add_argument("--minutes", type=float, default=20, help="of the soak")
    parser.add_argument("--days", type=int, default=365, help="of the year")
    parser.add_argument("--messages", type=int, default=50, help="in a round")
    parser.add_argument("--retention", type=int, metavar="DAYS", help="memory.retention_days")
    parser.add_argument("--video", type=Path, default=VIDEO, help="what the camera shows")
    parser.add_argument("--folder", type=Path, help="a new one, to keep the home in")
    parser.add_argument("--seed", type=int, default=1)
    return parser.parse_args()


def rounds(asked, engine):
    """Each round's number, and how much of the run is over."""
    began, first_day = time.monotonic(), time.time()
    for number in itertools.count():
        minutes = (time.monotonic() - began) / 60
        if (share := number / asked.days if asked.mode == "year" else minutes / asked.minutes) >= 1:
            break
        if asked.mode == "year":
            engine.move_to(first_day + (number + 1) * DAY)
        yield number, share


def live(asked, engine, server, scripted, ledger):
    """Gives a sample for each week of the last life."""
    samples = []
    server.open()
    for number, share in rounds(asked, engine):
        server.play(number, may_kill=share < KILLS_UNTIL)
        scripted.forget_requests()
        if number % WEEK == WEEK - 1:
            sample = engine.sample(len(ledger.entries))
            samples += [sample] * (share >= KILLS_UNTIL)
            print(f"{share:4.0%} {sample}", file=sys.stderr)
    # What has run out of time by then goes at her next start.
    engine.move_to(time.time() + 1.5 * DAY)
    engine.stop()
    engine.start()
    engine.home.run("state")
    engine.stop()
    return samples


def main(asked):
    os.environ["PYTHON_KEYRING_BACKEND"] = "keyring.backends.fail.Keyring"
    began, ledger = time.monotonic(), Ledger()
    with ExitStack() as stack:
        folder = asked.folder or Path(stack.enter_context(tempfile.TemporaryDirectory()))
        llm, discord = stack.enter_context(ScriptedLlm()), stack.enter_context(DiscordServer())
        home = Household(folder / "home", llm.url)
        home.env |= discord.environment() | {
            "HEXFLOW_LLM__TIMEOUT": str(model.TIMEOUT),
            "HEXFLOW_VOICE__RECOGNISER": "tiny",
            "HEXFLOW_MEMORY__RETENTION_DAYS": str(asked.retention or ""),
        }
        engine = Engine(home, folder / "engine.txt")
        stack.callback(engine.kill)
        server = Server(engine, discord, ledger, asked)
        samples = live(asked, engine, server, model.Model(llm, ledger, asked.seed), ledger)
        breaches = audit(ledger, home.path, time.time()) | ledger.breaches
        breaches["Not shown exactly once on Discord"] = server.shown_wrongly()
        said = engine.output.read_text()
        breaches["Crashes"] = said.count("Traceback") + said.count("The flows stopped")
    print(f"The {asked.mode} took {(time.monotonic() - began) / 60:.1f} minutes.")
    table(["Load", "Count"], sorted(ledger.done.items()))
    table(["Breach", "Count"], breaches.items())
    if len(samples) < 4:
        return "The run was too short to tell whether it is flat."
    found = trends(samples)
    rows = [(t.name, *t.thirds, t.limit, "BREACH" if t.is_breached else "ok") for t in found]
    table(["Her last life", "First third", "Second", "Last", "Limit", ""], rows)
    print(f"\nLog and store at the end: {samples[-1].disk / 2**20:,.0f} MB")
    return any(breaches.values()) or any(trend.is_breached for trend in found)


def table(heads, rows):
    print(f"\n| {' | '.join(heads)} |\n{'|---' * len(heads)}|")
    for row in rows:
        cells = (cell if isinstance(cell, str) else f"{round(cell, 1):,g}" for cell in row)
        print(f"| {' | '.join(cells)} |")


if __name__ == "__main__":
    sys.exit(main(arguments()))
