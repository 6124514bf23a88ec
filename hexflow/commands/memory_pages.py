"""The console's way through her memory, a page at a time."""

import asyncio
from datetime import date, datetime, time
from math import inf
from typing import Annotated

from pydantic import Field
from typing_extensions import TypedDict

from hexflow.commands.context import Context
from hexflow.commands.declaration import CONSOLE, Who, command
from hexflow.commands.erasure import ErasurePlan, described, offered
from hexflow.commands.own_memory import OwnMemory
from hexflow.errors import UsageError
from hexflow.memory import paging
from hexflow.memory.facts import facts_of
from hexflow.memory.folding import Fact
from hexflow.memory.forgetting import plan_fact, plan_messages, with_echoes
from hexflow.memory.paging import PAGE, Cursor, MemoryEntry, MemoryPage
from hexflow.memory.recall.catalog import Narrowing
from hexflow.memory.recall.search import Filter
from hexflow.memory.recall.tables import Kind
from hexflow.memory.removed_summaries import removal_marks
from hexflow.memory.store import Store
from hexflow.memory.surroundings import TalkLine, talk_around
from hexflow.schemas.event import Event, Frozen
from hexflow.schemas.learned import Summary
from hexflow.schemas.talk import OWNER


class NumberedPage(TypedDict):
    entries: list[MemoryEntry]
    next: int | None


class Person(TypedDict):
    person: str
    name: str


class MemoryFilter(Frozen):
    kind: Kind | None = None
    person: str | None = None
    character: str | None = None
    """A character's name."""
    since: date | None = None
    until: date | None = None
    """Both days count, in the owner's zone."""


_EVERYTHING = MemoryFilter()


@command("memory_page", who=Who.OWNER_WITH_PIN, doors=CONSOLE)
async def memory_page(
    context: Context,
    /,
    pinned: bool,
    only: MemoryFilter = _EVERYTHING,
    before: Cursor | None = None,
) -> MemoryPage:
    """List messages and summaries, newest first."""

    def page() -> MemoryPage:
        within = _within(context, only, pinned=pinned)
        numbers = context.recall.newest(within, before or (inf, 0), PAGE + 1)
        return paging.memory_page(context.store, numbers)

    return await asyncio.to_thread(page)


@command("memory_search", who=Who.OWNER_WITH_PIN, doors=CONSOLE)
async def memory_search(
    context: Context,
    /,
    query: str,
    pinned: bool = False,
    only: MemoryFilter = _EVERYTHING,
    before: Annotated[int, Field(ge=0, le=100_000)] = 0,
) -> NumberedPage:
    """Search by keyword and meaning. `before` is how many better hits to pass over."""

    def page() -> NumberedPage:
        within, end = _within(context, only, pinned=pinned), before + PAGE
        hits = context.recall.matching(query, within, k=end + 1, now=context.hub.now())
        entries = paging.memories_named(context.store, [hit.id for hit in hits[before:end]])
        return {"entries": entries, "next": end if len(hits) > end else None}

    return await asyncio.to_thread(page)


@command("memory_surroundings", who=Who.OWNER_WITH_PIN, doors=CONSOLE)
async def memory_surroundings(context: Context, /, id: str) -> list[TalkLine]:
    """Give the talk around a message, or that a fact or a summary came from."""
    return await asyncio.to_thread(talk_around, context.store, id)


@command("memory_people", who=Who.OWNER_WITH_PIN, doors=CONSOLE)
async def memory_people(context: Context, /) -> list[Person]:
    """List the people whom she knows."""
    names = await asyncio.to_thread(context.store.names)
    return [{"person": person, "name": name} for person, name in names.items()]


@command("fact_page", who=Who.OWNER_WITH_PIN, doors=CONSOLE)
async def fact_page(
    context: Context, /, only: MemoryFilter = _EVERYTHING, before: int | None = None
) -> NumberedPage:
    """List someone's facts, or else the owner's, newest first.

    `before` counts from the oldest, so a new fact does not shift a page.
    """
    await context.settle()
    to = await asyncio.to_thread(_narrowing, context, only)
    known = await asyncio.to_thread(facts_of, context.store, only.person or OWNER, to.character)
    facts = [fact for fact in known if to.since <= fact.since.timestamp() < to.until]
    facts.sort(key=lambda fact: fact.since)
    end = len(facts) if before is None else max(0, min(before, len(facts)))
    start = max(0, end - PAGE)
    entries = [_entry(fact, known) for fact in reversed(facts[start:end])]
    return {"entries": entries, "next": start or None}


@command("correct_fact", who=Who.OWNER_WITH_PIN, doors=CONSOLE)
async def correct_fact(context: Context, /, id: str, text: str) -> str:
    """Give anyone's fact its right value."""
    account, fact = await _fact(context.store, id)
    if not fact.current:
        raise UsageError("That fact is past, so it can be forgotten but not edited.")
    outcome = await OwnMemory(context.hub, account).correct(fact.id, text)
    await context.settle()
    return outcome


@command("plan_forgetting", who=Who.OWNER_WITH_PIN, doors=CONSOLE)
async def plan_forgetting(context: Context, /, id: str, is_fact: bool) -> ErasurePlan:
    """Show what would go with one fact, message or summary."""
    await context.settle()
    store = context.store
    if is_fact:
        _, fact = await _fact(store, id)
        return offered(context, await asyncio.to_thread(plan_fact, store, fact))
    for summary in store.by_id(Summary, "summaries", [id]):
        return await asyncio.to_thread(_plan_summary, store, summary)
    plan = await asyncio.to_thread(plan_messages, store, [id])
    return offered(context, await asyncio.to_thread(with_echoes, store, plan))


def _plan_summary(store: Store, summary: Event[Summary]) -> ErasurePlan:
    planned = described(plan_messages(store, [], summaries=[summary.id]))
    if summary.data.level == "story":
        return {
            **planned,
            "preview": "The story stays, and needs a summary, so she writes a new one.",
        }
    erasure = planned["erasure"].model_copy(update={"likenesses": removal_marks(store, summary.id)})
    preview = "What it sums up stays, and is not summed up again."
    return {**planned, "erasure": erasure, "preview": preview}


def _narrowing(context: Context, only: MemoryFilter) -> Narrowing:
    zone = context.settings.owner.zone
    return Narrowing(
        accounts=context.store.people().accounts(only.person) if only.person else None,
        character=context.characters.named(only.character) if only.character else None,
        since=datetime.combine(only.since, time.min, zone).timestamp() if only.since else -inf,
        until=datetime.combine(only.until, time.max, zone).timestamp() if only.until else inf,
    )


def _within(context: Context, only: MemoryFilter, *, pinned: bool) -> Filter:
    pins = context.store.rows("SELECT message_id FROM pins") if pinned else ()
    among = frozenset(id_ for (id_,) in pins) if pinned else None
    return Filter(only.kind, narrowing=_narrowing(context, only), among=among)


async def _fact(store: Store, assertion_id: str) -> tuple[str, Fact]:
    query = "SELECT account FROM assertions WHERE id = ?"
    for (account,) in store.rows(query, (assertion_id,)):
        for fact in await asyncio.to_thread(facts_of, store, account):
            if assertion_id in fact.assertion_ids:
                return account, fact
    raise UsageError("She no longer holds that fact. Reload the page.")


def _entry(fact: Fact, among: list[Fact]) -> MemoryEntry:
    later = among if fact.until else ()
    successors = (f.text for f in later if (f.since, f.slot) == (fact.until, fact.slot))
    return {
        "id": fact.id,
        "kind": "fact",
        "text": fact.text,
        "time": fact.since.isoformat(),
        "until": fact.until.isoformat() if fact.until else None,
        "successor": next((text for text in successors if text != fact.text), None),
    }
