"""Rolls dice, such as 2d6 or d20+3."""

import random
import re

COMMAND = True
CUES = ["roll a", "roll me"]


def run(text: str) -> str:
    found = re.search(r"\b(\d{0,3})d(\d{1,4})([+-]\d{1,4})?\b", text.lower() or "d6")
    count, sides = (int(found.group(1) or 1), int(found.group(2))) if found else (0, 0)
    if not (found and 1 <= count <= 100 and sides >= 2):
        return "Give me up to 100 dice, such as 2d6 or d20+3."
    rolls = [random.randint(1, sides) for _ in range(count)]
    return f"{found.group(0)}: {rolls} = {sum(rolls) + int(found.group(3) or 0)}"


def test_the_total_is_in_range() -> None:
    assert 5 <= int(run("2d6+3").split("= ")[1]) <= 15


def test_nonsense_gets_a_hint() -> None:
    assert "such as" in run("banana")
