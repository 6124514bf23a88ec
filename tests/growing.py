"""A skill as a model might write it."""

import re

LEARN = "Hex, can you learn to roll dice?"
DICE = '''"""Rolls a die."""
import random
def run(text: str) -> str:
    return str(random.randint(1, 6))
def test_a_face():
    assert int(run("")) <= 6
'''


def fenced(source):
    return f"Here it is.\n```python\n{source}```\nEnjoy."


def hash_in(card):
    return re.search(r"Hash: (\w+)", card)[1]
