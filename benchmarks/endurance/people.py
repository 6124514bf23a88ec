"""Two hundred made-up people, and what they say."""

import itertools
from typing import NamedTuple

from tests.fakes.discord_server import GAMES, GENERAL, PRIVATE_THREAD, THREAD

CHANNELS = (GENERAL, GAMES, THREAD, PRIVATE_THREAD)
ROOMS = tuple(f"room-{number}" for number in range(5))

_FIRST_ID = 5 * 10**17
_WORDS = {
    "thing": "pizza coffee chess jazz football rain cats gardening maths winter poetry tea",
    "place": "bakery library harbour museum hospital school garage theatre",
    "town": "Lisbon Oslo Dublin Kyoto Lima Cairo Perth Quebec",
    "name": "Miso Pixel Biscuit Nori Juniper Waffle Clover Mango",
    "feeling": "happy tired excited nervous proud annoyed bored grateful",
}
_LINES = (
    "I really love {thing}.",
    "I hate {thing}, honestly.",
    "I work at the {place} now.",
    "I moved to {town} last month.",
    "My cat is called {name}.",
    "I feel so {feeling} today.",
    "What do you think about {thing}?",
    "Where do I work?",
    "Do you remember what I said about {thing}?",
    "I have an interview at the {place} tomorrow.",
    "Haha, you are the best.",
    "That was a rubbish answer.",
    "I think {thing} is overrated because everyone in {town} talks about it.",
    "We went to the {place} with {name} and then talked about {thing} all evening.",
    "Good morning!",
    "Has anyone been to {town}?",
)


class Person(NamedTuple):
    name: str
    discord_id: int | None = None
    consents: bool = True


PEOPLE = (
    *(Person(f"Member{n}", _FIRST_ID + n, consents=n % 10 != 0) for n in range(150)),
    *(Person(f"Guest{n}") for n in range(50)),
)


class Lines:
    def __init__(self, chance):
        self._chance = chance
        self._numbers = itertools.count()

    def usual(self):
        words = {kind: self._chance.choice(some.split()) for kind, some in _WORDS.items()}
        return f"{self._chance.choice(_LINES).format(**words)} n{next(self._numbers)}n"

    def secret(self):
        number = next(self._numbers)
        return f"My dog is called Zq{number}qz. n{number}n"
