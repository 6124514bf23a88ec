"""The operations that look over her memory as a whole, or change what it keeps."""

import asyncio
import time
from datetime import datetime
from typing import Any

from pydantic import ValidationError

from hexflow.agency.background.summarising import due_summaries
from hexflow.connectors.bots.desk import Desk
from hexflow.connectors.control import Items
from hexflow.errors import UsageError
from hexflow.memory.forgetting import Plan, plan_person, plan_words
from hexflow.memory.overview import Period, feelings, listed_memories
from hexflow.mind.matching import whole_words
from hexflow.runtime.engine import Engine
from hexflow.schemas.control import Erasure, Link, Pin, Study, command_event
from hexflow.schemas.event import Payload
from hexflow.schemas.talk import OWNER, is_account, named_account, well_formed

_PREVIEWED = 20


class Curating:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._store = engine.store

    async def plan_erasure(self, text: str | None, user: str | None) -> Items:
        await self._engine.settle()
        person = None if user is None else self._person(user)
        if user is not None and person is None:
            yield described(Plan()) | {"preview": f"Nobody goes by {user}"}
            return
        if text is not None:
            holds = whole_words(well_formed(text))
            plan = await asyncio.to_thread(plan_words, self._store, holds, of=person)
        else:
            plan = await asyncio.to_thread(plan_person, self._store, person or "")
        yield described(plan)

    async def plan_own_erasure(self, account: str, what: str) -> Items:
        await self._engine.settle()
        yield described(await Desk(self._engine.hub, account).plan(well_formed(what)))

    async def erase(self, erasure: dict[str, Any]) -> Items:
        try:
            planned = Erasure.model_validate(erasure)
        except ValidationError:
            raise UsageError("That is no plan of an erasure. Nothing was erased.") from None
        await self._engine.hub.erase(planned)
        await self._engine.settle()
        await self._engine.scrubbed()
        yield True

    async def correct(self, account: str, tag: str, text: str) -> Items:
        yield await Desk(self._engine.hub, account).correct(tag, text)

    async def own_facts(self, account: str) -> Items:
        await self._engine.settle()
        for line in await Desk(self._engine.hub, account).listing():
            yield line

    async def pin(self, message_id: str, pinned: bool) -> Items:
        await self._engine.settle()
        rows = self._store.rows(
            "SELECT id, conversation FROM memories WHERE kind = 'message' AND ? IN (id, source_id)",
            (well_formed(message_id),),
        )
        if len(rows) != 1:
            found = f"{len(rows)} messages have" if rows else "No message has"
            raise UsageError(f"{found} the id {message_id!r}. Use `id` from `recall --json`.")
        await self._command(Pin(message_id=rows[0][0], pinned=pinned), key=rows[0][1])
        yield True

    async def link(self, account: str, to: str | None) -> Items:
        await self._engine.settle()
        account = self._account(account)
        if account == OWNER and to:
            account, to = self._account(to), OWNER
        link = Link(account=account, to=self._account(to) if to else account)
        await self._command(link, key="links")
        if to is None:
            for other in self._store.people().accounts(account) - {account}:
                if self._store.links().get(other) == account:
                    await self._command(Link(account=other, to=other), key="links")
            if others := self._store.people().accounts(account) - {account}:
                raise UsageError(f"owner.name or a bot's owner_id ties it to {', '.join(others)}.")
        await asyncio.to_thread(self._engine.note_household)
        yield link.model_dump()

    async def study(self, conversations: list[str]) -> Items:
        """Have the model read imported conversations, giving what is done and the total."""
        engine = self._engine
        engine.wake_models()
        await engine.llm.info()
        for conversation in conversations:
            await self._command(Study(conversation=conversation), key=conversation)
        total = 0
        while left := await asyncio.to_thread(self._left_to_study):
            total = max(total, left)
            yield total - left, total
            await asyncio.sleep(1)
            await engine.llm.info()

    async def memories(self, limit: int, important: bool, pinned: bool, topic: str | None) -> Items:
        await self._engine.settle()
        for memory in await asyncio.to_thread(
            listed_memories,
            self._store,
            limit=limit,
            important=important,
            pinned=pinned,
            topic=topic,
        ):
            yield memory

    async def feelings(self, user: str | None, since: str | None, by: Period) -> Items:
        await self._engine.settle()
        now = self._engine.hub.now()
        start = datetime.fromisoformat(since or f"{now:%Y-%m}-01").replace(tzinfo=now.tzinfo)
        if person := (self._person(user) if user else OWNER):
            accounts = self._store.people().accounts(person)
            for period in await asyncio.to_thread(
                feelings, self._store, accounts, since=start, by=by
            ):
                yield period

    def _left_to_study(self) -> int:
        unread = self._store.unstudied_count() if self._engine.settings.facts.enabled else 0
        summaries = self._engine.summaries
        if summaries is None:
            return unread
        return unread + len(set(due_summaries(self._store, time.time())) - summaries.given_up)

    async def _command(self, command: Payload, *, key: str) -> None:
        await self._engine.hub.submit(command_event(command, key=key, at=self._engine.hub.now()))
        await self._engine.settle()

    def _person(self, name: str) -> str | None:
        persons = self._store.persons_called(well_formed(name))
        if len(persons) > 1:
            raise UsageError(f"Several people go by {name}. Name one of: {', '.join(persons)}.")
        return persons[0] if persons else None

    def _account(self, name: str) -> str:
        if is_account(name):
            return well_formed(name)
        if self._store.rows("SELECT 1 FROM names WHERE account = ?", (named_account(name),)):
            return named_account(name)
        if person := self._person(name):
            return person
        raise UsageError(f"Nobody goes by {name}. For someone new, write name:{name}.")


def described(plan: Plan) -> dict[str, Any]:
    shown = [f"{m.time:%Y-%m-%d}  {m.data.user}: {m.data.text}" for m in plan.messages[:_PREVIEWED]]
    shown += [f"{r.time:%Y-%m-%d}  her reply: {r.data.text}" for r in plan.replies[:_PREVIEWED]]
    if (more := len(plan.messages) + len(plan.replies) - len(shown)) > 0:
        shown.append(f"and {more:,} more")
    return {
        "erasure": plan.erasure().model_dump(),
        "counts": plan.counts(),
        "summary": plan.summary(),
        "preview": "\n".join(" ".join(line.split())[:120] for line in shown),
    }
