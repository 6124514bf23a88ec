"""A chat's "Hex is typing…"."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress

from hexflow.connectors.tasks import Background

# A message that is erased is never answered.
_PATIENCE = 600.0


class TypingIndicator:
    def __init__(
        self, show: Callable[[], Awaitable[None]], tasks: Background, *, renewal: float
    ) -> None:
        self._show = show
        self._renewal = renewal
        self._tasks = tasks
        self._deadlines: dict[str, float] = {}
        self._paused = asyncio.Event()
        self._task: asyncio.Task[None] | None = None

    def begin(self, message_id: str) -> None:
        self._deadlines[message_id] = time.monotonic() + _PATIENCE
        self.resume()

    def end(self, message_ids: Iterable[str]) -> None:
        for message_id in message_ids:
            self._deadlines.pop(message_id, None)

    def resume(self) -> None:
        if self._is_due() and (not self._task or self._task.done() or self._paused.is_set()):
            self._paused = asyncio.Event()
            self._task = self._tasks.start(self._renew(self._paused))

    async def pause(self) -> None:
        """Let a request on its way arrive: after her words, it would show her typing on."""
        self._paused.set()
        if self._task and not self._task.done():
            await asyncio.wait([self._task], timeout=1)

    def _is_due(self) -> bool:
        return any(deadline > time.monotonic() for deadline in self._deadlines.values())

    async def _renew(self, paused: asyncio.Event) -> None:
        while True:
            await self._show()
            with suppress(TimeoutError):
                await asyncio.wait_for(paused.wait(), self._renewal)
            if paused.is_set() or not self._is_due():
                return
