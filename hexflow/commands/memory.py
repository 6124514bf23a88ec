"""The owner's view of her memory, which covers every person and audience."""

import asyncio
from collections.abc import AsyncIterator
from datetime import UTC, datetime
from typing import Any

from hexflow.commands.context import Context, id_of
from hexflow.commands.declaration import CONSOLE, Who, command
from hexflow.errors import UsageError
from hexflow.home.database import AMONG, json_array
from hexflow.memory.audiences import whose
from hexflow.memory.facts import FactRecord, fact_records
from hexflow.memory.overview import Period, feelings, listed_memories
from hexflow.memory.people import Scope
from hexflow.memory.recall.tables import Kind
from hexflow.memory.store import Store
from hexflow.schemas.control import Pin
from hexflow.schemas.talk import OWNER


async def search(
    context: Context,
    query: str,
    k: int,
    kind: Kind | None = None,
    conversation: str | None = None,
    scope: Scope | None = None,
) -> dict[str, Any]:
    """Recall, in the form that `hexflow recall` prints."""
    hits = await asyncio.to_thread(
        context.recall.search,
        query,
        k=k,
        kind=kind,
        conversation=conversation,
        scope=scope,
        now=context.hub.now(),
    )
    placed = f"SELECT id, audience FROM memories WHERE id {AMONG}"
    audiences = dict(context.store.rows(placed, (json_array([hit.id for hit in hits]),)))
    return {
        "query": query,
        "hits": [
            {field: getattr(hit, field) for field in ("id", "kind", "source_id", "user", "text")}
            | {"time": hit.time.isoformat(), "score": round(hit.score, 4)}
            | whose(context.store, audiences.get(hit.id, ""))
            for hit in hits
        ],
    }


@command("index", who=Who.OWNER_WITH_PIN)
async def index(context: Context, /, query: str | None = None) -> AsyncIterator[int]:
    """Embed what lacks a vector, giving the number left as it goes."""
    async for left in context.indexing(query):
        yield left


@command("recall", who=Who.OWNER_WITH_PIN)
async def recall(
    context: Context,
    /,
    query: str,
    k: int,
    kind: Kind | None = None,
    conversation: str | None = None,
) -> dict[str, Any]:
    """Search by keyword and meaning."""
    return await search(context, query, k, kind, conversation)


@command("facts", who=Who.OWNER_WITH_PIN)
async def facts(
    context: Context, /, user: str | None, past: bool, character: str | None = None
) -> list[FactRecord]:
    """List what she knows about people."""
    await context.settle()
    persons = None if user is None else context.store.persons_called(user)
    hers = None if character is None else await id_of(context, character)
    return await asyncio.to_thread(fact_records, context.store, persons, past=past, character=hers)


@command("state", who=Who.OWNER_WITH_PIN)
async def state(context: Context, /, character: str | None = None) -> dict[str, Any]:
    """Give a character's mind as of the last event. With none named, the facts are everyone's."""
    await context.settle()
    hers = await id_of(context, character)
    return {
        "messages": context.store.message_count(),
        "facts": await facts(context, None, False, character),
        **await asyncio.to_thread(context.inner.portrait, hers),
    }


@command("memories", who=Who.OWNER_WITH_PIN)
async def memories(
    context: Context, /, limit: int, important: bool, pinned: bool, topic: str | None
) -> list[dict[str, Any]]:
    """List the messages that she remembers."""
    await context.settle()
    return await asyncio.to_thread(
        listed_memories, context.store, limit=limit, important=important, pinned=pinned, topic=topic
    )


@command("feelings", who=Who.OWNER_WITH_PIN)
async def feelings_over_time(
    context: Context, /, user: str | None, since: datetime | None, by: Period
) -> list[dict[str, Any]]:
    """Show how someone's mood has gone, by default this month."""
    await context.settle()
    store, now = context.store, context.hub.now()
    start = (since or datetime(now.year, now.month, 1, tzinfo=UTC)).replace(tzinfo=now.tzinfo)
    if not (person := OWNER if user is None else person_called(store, user)):
        return []
    accounts = store.people().accounts(person)
    return await asyncio.to_thread(feelings, store, accounts, since=start, by=by)


@command("pin", who=Who.OWNER_WITH_PIN, doors=CONSOLE)
async def pin(context: Context, /, message_id: str, pinned: bool) -> None:
    """Mark a message as important, or take the mark off."""
    await context.settle()
    rows = context.store.rows(
        "SELECT id, conversation FROM memories WHERE kind = 'message' AND ? IN (id, source_id)",
        (message_id,),
    )
    if len(rows) != 1:
        found = f"{len(rows)} messages have" if rows else "No message has"
        raise UsageError(f"{found} the id {message_id!r}. Use `id` from `recall --json`.")
    await context.hub.submit_command(Pin(message_id=rows[0][0], pinned=pinned), key=rows[0][1])
    await context.settle()


def person_called(store: Store, name: str) -> str | None:
    persons = store.persons_called(name)
    if len(persons) > 1:
        raise UsageError(f"Several people go by {name}. Name one of: {', '.join(persons)}.")
    return persons[0] if persons else None
