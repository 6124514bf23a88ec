"""Trying a request again for as long as its failure may pass."""

import asyncio
import random
from collections.abc import Awaitable, Callable, Iterator
from dataclasses import dataclass
from typing import TypeVar

from hexflow.errors import StorageError

T = TypeVar("T")


def backoff(first: float = 1, longest: float = 60) -> Iterator[float]:
    delay = first
    while True:
        yield delay * random.uniform(1, 1.25)
        delay = min(2 * delay, longest)


@dataclass(frozen=True)
class RetryPolicy:
    is_transient: Callable[[Exception], bool]
    delays: Callable[[], Iterator[float]] = backoff
    pause_after: Callable[[Exception, Iterator[float]], float] = lambda _, waits: next(waits)
    """For a service whose failures may say how long to wait."""


UNTIL_STORED = RetryPolicy(lambda error: isinstance(error, StorageError))


async def retry(
    request: Callable[[], Awaitable[T]],
    policy: RetryPolicy,
    held_up: Callable[[Exception], None] | None = None,
) -> T:
    """`held_up` is told of the first failure that is waited out."""
    waits = policy.delays()
    while True:
        try:
            return await request()
        except Exception as error:
            if not policy.is_transient(error):
                raise
            if held_up:
                held_up(error)
            held_up, pause = None, policy.pause_after(error, waits)
        await asyncio.sleep(pause)
