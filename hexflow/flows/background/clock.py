"""Turns the passing of time into events: a timer for each plan that comes due."""

import asyncio
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from contextlib import suppress
from datetime import UTC, datetime

from hexflow.character.inner.initiative import timer_for
from hexflow.errors import StorageError
from hexflow.memory.inner import ledger_of
from hexflow.memory.store import Store
from hexflow.schemas.event import Event, Payload, holds
from hexflow.schemas.inner import Plan
from hexflow.stream.pool import Pool

# A sleep does not count the time in which the machine is suspended, or follow a clock that is set.
_LONGEST_SLEEP = 30


class Clock:
    def __init__(
        self, store: Store, pool: Pool, awake: asyncio.Event, reaches: Callable[[Plan], bool]
    ) -> None:
        """A command that only looks at her memory never sets `awake`, and so changes nothing."""
        self._store = store
        self._pool = pool
        self._awake = awake
        self._reaches = reaches
        self._rung: set[tuple[str, int]] = set()
        self._running = pool.start(self._next())

    def on_events(self, events: Iterable[Event[Payload]]) -> list[Event[Payload]]:
        if any(holds(event, Plan) for event in events):
            self._running.cancel()
            self._running = self._pool.start(self._next())
        return []

    def on_result(self, result: Future[list[Plan]]) -> list[Event[Payload]]:
        if result is not self._running:
            return []
        due, now = result.result(), datetime.now(UTC)
        fresh = [plan for plan in due if (plan.subject, plan.sequence) not in self._rung]
        self._rung = {(plan.subject, plan.sequence) for plan in due}
        self._running = self._pool.start(self._next())
        return [timer_for(plan, now) for plan in fresh]

    async def _next(self) -> list[Plan]:
        """All that is due, once some of it has no timer yet."""
        await self._awake.wait()
        while True:
            pause: float = _LONGEST_SLEEP
            with suppress(StorageError):
                stored = await asyncio.to_thread(ledger_of(self._store).all, Plan)
                plans = sorted(filter(self._reaches, stored), key=lambda plan: plan.due)
                now = datetime.now(UTC)
                due = [plan for plan in plans if plan.due <= now]
                if any((plan.subject, plan.sequence) not in self._rung for plan in due):
                    return due
                for plan in plans[len(due) :][:1]:
                    pause = min(pause, (plan.due - now).total_seconds())
            await asyncio.sleep(pause)
