"""Carries out a plan to forget, and then takes what she wrote of it after the plan was made."""

import asyncio
import time
from collections import deque
from collections.abc import Awaitable, Callable

from hexflow.memory.forgetting import ForgetPlan, stand_ins
from hexflow.memory.store import Store
from hexflow.schemas.control import Erasure
from hexflow.schemas.event import Event, Payload
from hexflow.schemas.topics import ACTIONS, COMMANDS, MIND, PLUGINS, REPLIES, SUMMARIES, THOUGHTS

_HERS = REPLIES, SUMMARIES, MIND, THOUGHTS, ACTIONS, PLUGINS, COMMANDS
_PLANS_KEPT = 8
_MOST_RECHECKS = 5
"""Someone may keep saying the words anew, and she may keep answering with them."""
_PATIENCE_SECONDS = 60


class Forgetter:
    """Until an erasure reaches a conversation, she may repeat there what it takes."""

    def __init__(
        self,
        store: Store,
        erase: Callable[..., Awaitable[None]],
        caught_up: Callable[..., Awaitable[None]],
    ) -> None:
        self._store = store
        self._erase = erase
        self._caught_up = caught_up
        self._shown: deque[tuple[Erasure, ForgetPlan]] = deque(maxlen=_PLANS_KEPT)

    def note(self, plan: ForgetPlan) -> None:
        """Its erasure goes to a client, which may send it back."""
        self._shown.appendleft((plan.erasure(), ForgetPlan(rechecks=plan.rechecks)))

    async def carry_out(self, plan: ForgetPlan, *followed_by: Event[Payload]) -> None:
        await self._erase_and_recheck(plan.erasure(), plan, *followed_by)

    async def carry_out_shown(self, erasure: Erasure) -> None:
        noted = next((each for each in self._shown if each[0] == erasure), None)
        if noted:
            self._shown.remove(noted)
        await self._erase_and_recheck(erasure, noted[1] if noted else ForgetPlan())

    async def follow(self, plan: ForgetPlan) -> None:
        """For an erasure that is written with her reply, unless that reply is taken back."""
        ids, deadline = set(plan.erasure().ids), time.monotonic() + _PATIENCE_SECONDS
        while time.monotonic() < deadline:
            if await asyncio.to_thread(self._store.erased_among, ids) == ids:
                await self._recheck(plan)
                return
            await asyncio.sleep(0.05)

    async def _erase_and_recheck(
        self, erasure: Erasure, plan: ForgetPlan, *followed_by: Event[Payload]
    ) -> None:
        spared = await asyncio.to_thread(stand_ins, self._store, erasure)
        await self._erase(erasure, *spared, *followed_by)
        await self._recheck(plan)

    async def _recheck(self, plan: ForgetPlan) -> None:
        for _ in range(_MOST_RECHECKS if plan.rechecks else 0):
            await self._caught_up(*_HERS, timeout=_PATIENCE_SECONDS)
            if not (late := await asyncio.to_thread(plan.written_since)).ids:
                return
            await self._erase(late)
