"""The console's way through her memory, which covers every person and audience."""

import asyncio
from typing import Any

from hexflow.connectors.bots.desk import Desk
from hexflow.connectors.control import Items
from hexflow.errors import UsageError
from hexflow.memory.facts import facts_by_person
from hexflow.memory.folding import Fact
from hexflow.memory.forgetting import plan_fact, plan_messages, with_echoes
from hexflow.memory.paging import PAGE, Cursor, memories_named, memory_page
from hexflow.runtime.engine import Engine
from hexflow.runtime.operations.curating import described
from hexflow.schemas.talk import well_formed


class Browsing:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._store = engine.store
        self._one_report = asyncio.Lock()

    async def memory_page(self, pinned: bool, before: Cursor | None = None) -> Items:
        yield await asyncio.to_thread(memory_page, self._store, before, pinned=pinned)

    async def memory_search(self, query: str) -> Items:
        found = await self._engine.search(query, PAGE, None, None)
        ids = [hit["id"] for hit in found["hits"]]
        yield {"entries": await asyncio.to_thread(memories_named, self._store, ids), "next": None}

    async def memory_people(self) -> Items:
        for person, name in (await asyncio.to_thread(self._store.names)).items():
            yield {"person": person, "name": name}

    async def fact_page(self, person: str, before: int | None = None) -> Items:
        """Newest first. `before` counts from the oldest, so a new fact does not shift a page."""
        await self._engine.settle()
        facts = await self._facts(person)
        end = len(facts) if before is None else max(0, min(before, len(facts)))
        start = max(0, end - PAGE)
        entries = [_entry(fact, facts) for fact in reversed(facts[start:end])]
        yield {"entries": entries, "next": start or None}

    async def correct_fact(self, id: str, text: str) -> Items:
        account, fact = await self._fact(id)
        if not fact.current:
            raise UsageError("That fact is past, so it can be forgotten but not edited.")
        outcome = await Desk(self._engine.hub, account).correct(fact.id, well_formed(text))
        await self._engine.settle()
        yield outcome

    async def plan_forgetting(self, id: str, is_fact: bool) -> Items:
        await self._engine.settle()
        if is_fact:
            plan = await asyncio.to_thread(plan_fact, self._store, (await self._fact(id))[1])
        else:
            plan = await asyncio.to_thread(plan_messages, self._store, [id])
            plan = await asyncio.to_thread(with_echoes, self._store, plan)
        yield described(plan)

    async def report(self) -> Items:
        await self._engine.settle()
        async with self._one_report:
            page = await asyncio.to_thread(self._report)
        yield page

    def _report(self) -> str:
        from hexflow.features.analytics.extraction import store_tables
        from hexflow.features.analytics.questions import Questions
        from hexflow.features.analytics.report import report_page

        zone = self._engine.settings.owner.zone_name
        return report_page(Questions(store_tables(self._store), zone))

    async def _facts(self, account: str) -> list[Fact]:
        return (await asyncio.to_thread(facts_by_person, self._store, [account]))[account]

    async def _fact(self, assertion_id: str) -> tuple[str, Fact]:
        query = "SELECT account FROM assertions WHERE id = ?"
        for (account,) in self._store.rows(query, (assertion_id,)):
            for fact in await self._facts(account):
                if assertion_id in fact.assertion_ids:
                    return account, fact
        raise UsageError("She no longer holds that fact. Reload the page.")


def _entry(fact: Fact, among: list[Fact]) -> dict[str, Any]:
    later = among if fact.until else ()
    successors = (f.text for f in later if (f.since, f.slot) == (fact.until, fact.slot))
    return {
        "id": fact.id,
        "kind": "fact",
        "text": fact.text,
        "time": fact.since.isoformat(),
        "until": fact.until and fact.until.isoformat(),
        "successor": next((text for text in successors if text != fact.text), None),
    }
