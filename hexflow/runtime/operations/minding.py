"""The operations on her inner life."""

import asyncio

from hexflow.character.inner.initiative import PLANS
from hexflow.connectors.bots.personal import Personal
from hexflow.connectors.control import Items
from hexflow.errors import UsageError
from hexflow.memory.inner import monologue, stats
from hexflow.runtime.engine import Engine
from hexflow.schemas.control import command_event
from hexflow.schemas.inner import Dismiss
from hexflow.schemas.talk import well_formed
from hexflow.schemas.voice import SOURCE as VOICE

_OVERDUE_TRIES = 100


class Minding:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    async def stats(self) -> Items:
        engine = self._engine
        if "self_awareness" not in engine.settings.mind.systems:
            raise UsageError("Her self-awareness is off. See mind.enabled and mind.self_awareness.")
        await engine.settle()
        nature = engine.inner.nature()
        yield await asyncio.to_thread(stats, engine.store, nature, engine.hub.now(), None)

    async def personal(self, account: str, command: str, words: list[str]) -> Items:
        await self._engine.settle()
        personal = Personal(self._engine.hub, self._engine.inner.nature, account)
        yield await getattr(personal, command)(*map(well_formed, words))

    async def monologue(self, limit: int) -> Items:
        await self._engine.settle()
        for event in await asyncio.to_thread(monologue, self._engine.store, limit):
            when = {"time": event.time.isoformat(), "conversation": event.key}
            yield when | event.data.model_dump(exclude={"audience"})

    async def scheduled(self) -> Items:
        await self._engine.settle()
        for plan in (await asyncio.to_thread(self._engine.inner.portrait))["scheduled"]:
            yield plan

    async def dismiss(self, plan_id: str) -> Items:
        engine = self._engine
        await engine.settle()
        plans = await asyncio.to_thread(engine.inner.plans)
        found = [plan for plan in plans if plan_id and plan.subject.startswith(plan_id)]
        if len(found) != 1:
            raise UsageError(f"{plan_id!r} names no single plan. `hexflow reminders` lists them.")
        dismissal = Dismiss(plan=found[0].subject)
        await engine.hub.submit(command_event(dismissal, key=PLANS, at=engine.hub.now()))
        await engine.settle()
        yield found[0].text

    async def unasked(self, conversation: str, source: str, overdue: bool = False) -> Items:
        """With `overdue`, the clock first gets a moment to ring for what is past its time."""
        engine = self._engine
        for _ in range(_OVERDUE_TRIES * overdue):
            plans = filter(engine.inner.reaches, await asyncio.to_thread(engine.inner.plans))
            if not any(p.conversation == conversation and p.due <= engine.hub.now() for p in plans):
                break
            engine.wake_models()
            await asyncio.sleep(0.05)
        replies = await engine.hub.unasked(conversation, source)
        if conversation not in engine.hub.calls and source != VOICE:
            replies += await engine.hub.unasked(conversation, VOICE)
        for reply in replies:
            yield reply.as_dict()
