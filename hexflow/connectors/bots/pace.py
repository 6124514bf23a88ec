"""Spacing out requests, to stay under a service's rate limit."""

import asyncio
import time


class Pace:
    def __init__(self) -> None:
        self._next = 0.0

    async def wait(self) -> None:
        await asyncio.sleep(self._next - time.monotonic())

    def hold(self, seconds: float) -> None:
        self._next = time.monotonic() + seconds
