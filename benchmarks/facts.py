"""Precision, recall and speed of the fact rules, beside a naive baseline.

    uv run python -m benchmarks.facts [--errors]

A label is `[slot, words]` or `[slot, words, date]`. A claim is right if it has that slot, its text
holds the words, and it has that date. A slot that starts with `-` wants a retraction, and one that
starts with `?` marks a claim that is true but too slight to be required.
"""

import argparse
import json
import platform
import re
import statistics
import time
from collections.abc import Callable
from datetime import datetime
from pathlib import Path

from hexflow.language.english.facts.rules import read_claims
from hexflow.schemas.learned import Claim

DATA = Path(__file__).parent / "data"
SENT = datetime.fromisoformat("2026-03-10T18:30:00+00:00")  # A Tuesday.
HOSTILE = ["I like ", "I like a, ", "my cat ", "I work at X. ", '"', "'a ", "*a", "a", ". ", "1-"]

Reader = Callable[..., list[Claim]]

_NAIVE = [
    (re.compile(rf"\b{opening} ([^.,!?]+)", re.IGNORECASE), slot)
    for opening, slot in {
        "my name is": "name",
        "I work (?:at|for)": "job",
        "I(?:'m| am| work as) an?": "job/title",
        "I (?:live in|moved to)": "home",
        "I(?:'m| am) from": "origin",
        "I (?:like|love|enjoy|play)": "likes",
        "I (?:hate|don't like)": "dislikes",
        "I(?:'m| am) allergic to": "allergy",
        "my cat is (?:called|named)": "pet/cat",
        "my dog is (?:called|named)": "pet/dog",
    }.items()
]


def naive(text: str, *, at: datetime) -> list[Claim]:
    """Ten patterns, searched anywhere in the message."""
    return [
        Claim(
            type="general",
            text=found[0],
            slot=slot,
            value=found[1],
            confidence=1,
            importance=1,
            evidence=found[0],
        )
        for pattern, slot in _NAIVE
        for found in pattern.finditer(text)
    ]


def fits(claim: Claim, label: list[str]) -> bool:
    slot, words, *day = label
    slot = slot.removeprefix("?")
    return (
        claim.slot == slot.removeprefix("-")
        and claim.retracts == slot.startswith("-")
        and words.lower() in claim.text.lower()
        and (not day or str(claim.event_date) == day[0])
    )


def score(read: Reader, rows: list[dict], *, errors: bool) -> str:
    right = wrong = missed = 0
    for row in rows:
        unmet = list(row["facts"])
        for claim in read(row["text"], at=SENT):
            label = next((label for label in unmet if fits(claim, label)), None)
            if label:
                unmet.remove(label)
                right += not label[0].startswith("?")
                continue
            wrong += 1
            if errors:
                print(f"  wrong  {claim.slot}: {claim.text} {claim.event_date}  <- {row['text']}")
        for label in (label for label in unmet if not label[0].startswith("?")):
            missed += 1
            if errors:
                print(f"  missed {label}  <- {row['text']}")
    return (
        f"precision {right / (right + wrong):.3f} ({right}/{right + wrong})  "
        f"recall {right / (right + missed):.3f} ({right}/{right + missed})"
    )


def milliseconds(read: Reader, text: str) -> float:
    """The best of five runs."""

    def once() -> float:
        start = time.perf_counter()
        read(text, at=SENT)
        return (time.perf_counter() - start) * 1000

    return min(once() for _ in range(5))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--errors", action="store_true", help="List those of the development part.")
    arguments = parser.parse_args()
    print(f"{platform.machine()}, Python {platform.python_version()}")
    for path in sorted(DATA.glob("facts-*.jsonl")):
        rows = [json.loads(line) for line in path.read_text("utf-8").splitlines()]
        empty = sum(not row["facts"] for row in rows)
        print(f"{path.stem}: {len(rows)} messages, {empty} of which teach nothing")
        for name, read in (("rules", read_claims), ("naive", naive)):
            errors = arguments.errors and name == "rules" and "development" in path.stem
            times = sorted(milliseconds(read, row["text"]) for row in rows)
            print(
                f"  {name}  {score(read, rows, errors=errors)}  "
                f"median {statistics.median(times):.3f} ms  "
                f"p95 {times[len(times) * 95 // 100]:.3f} ms"
            )
    for size in (8_000, 32_000):
        worst = max(milliseconds(read_claims, (unit * size)[:size]) for unit in HOSTILE)
        print(f"slowest hostile message of {size:,} characters: {worst:.0f} ms")


if __name__ == "__main__":
    main()
