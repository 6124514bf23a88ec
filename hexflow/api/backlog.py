"""How many unanswered messages she takes on, so that a slow model cannot fill the memory."""

import asyncio
import math
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Mapping

from fastapi import HTTPException

_RECOUNT_SECONDS = 1


class Backlog:
    """Past `most`, only someone with nothing waiting gets in. Past twice that, nobody does."""

    def __init__(
        self,
        most: int,
        count: Callable[[], Awaitable[Mapping[str, int]]],
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._most = most
        self._count = count
        self._clock = clock
        self._lock = asyncio.Lock()
        self._waiting: Counter[str] = Counter()
        # Counting reads the store, so it is done only when the limit may have been reached.
        self._total = most
        self._counted_at = -math.inf

    async def admit(self, account: str) -> None:
        async with self._lock:
            if self._total >= self._most and self._clock() - self._counted_at >= _RECOUNT_SECONDS:
                self._waiting = Counter(await self._count())
                self._total, self._counted_at = self._waiting.total(), self._clock()
            if self._total >= self._most * (1 if self._waiting[account] else 2):
                raise HTTPException(
                    429,
                    f"{self._total:,} messages wait for her answer. Send this one again later.",
                    {"Retry-After": "10"},
                )
            self._waiting[account] += 1
            self._total += 1
