"""How long a bot waits between tries."""

import random
from collections.abc import Iterator


def backoff(first: float, longest: float) -> Iterator[float]:
    delay = first
    while True:
        yield delay * random.uniform(1, 1.25)
        delay = min(2 * delay, longest)
