"""How fast one person may write."""

import math
import time
from collections.abc import Callable

from cachetools import LRUCache
from fastapi import HTTPException

_MOST_TRACKED = 10_000


class RateLimiter:
    """A bucket a person, which holds a minute's worth of messages."""

    def __init__(self, per_minute: int, clock: Callable[[], float] = time.monotonic) -> None:
        self._per_minute = per_minute
        self._clock = clock
        self._full_at: LRUCache[str, float] = LRUCache(_MOST_TRACKED)

    def admit(self, account: str) -> None:
        now = self._clock()
        full_at = max(self._full_at.get(account, now), now)
        wait = full_at + 60 / self._per_minute - now - 60
        self._full_at[account] = full_at if wait > 1e-6 else full_at + 60 / self._per_minute
        if wait > 1e-6:
            raise HTTPException(
                429,
                f"One person may send {self._per_minute} messages a minute. Try again soon.",
                {"Retry-After": str(math.ceil(wait))},
            )
