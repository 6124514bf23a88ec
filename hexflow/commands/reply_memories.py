"""The memories that were put before her for one reply."""

import asyncio

from typing_extensions import TypedDict

from hexflow.commands.context import Context
from hexflow.commands.declaration import CONSOLE, Who, command
from hexflow.errors import UsageError
from hexflow.home.database import AMONG, json_array
from hexflow.memory.facts import facts_of
from hexflow.memory.paging import MemoryEntry, memories_named
from hexflow.memory.store import Store
from hexflow.schemas.talk import Reply


class ReplyMemories(TypedDict):
    recalled: list[MemoryEntry]
    """What the message brought to mind."""
    profile: list[MemoryEntry]
    """What she had been told of this person as her window opened."""


@command("reply_memories", who=Who.OWNER_WITH_PIN, doors=CONSOLE)
async def reply_memories(context: Context, /, reply_id: str) -> ReplyMemories:
    """List what she remembered for a reply. What has since been erased is left out."""
    await context.settle()
    return await asyncio.to_thread(_memories, context.store, reply_id)


def _memories(store: Store, reply_id: str) -> ReplyMemories:
    if not (found := store.by_id(Reply, "replies", [reply_id])):
        raise UsageError("That reply has been erased.")
    trace = found[0].data.trace
    recalled, profile = [each.id for each in trace.recalled], []
    if record := trace.prompt:
        recalled += [source for line in record.turns[-1].note for source in line.sources]
        for first in store.by_id(Reply, "replies", [record.window]):
            head = first.data.trace.prompt.head if first.data.trace.prompt else ()
            profile = [source for line in head for source in line.sources]
    recalled = [each for each in recalled if each not in found[0].caused_by]
    return {
        "recalled": _entries(store, recalled),
        "profile": _entries(store, [each for each in profile if each not in recalled]),
    }


def _entries(store: Store, ids: list[str]) -> list[MemoryEntry]:
    """A fact that has ended says when."""
    query = f"SELECT DISTINCT account FROM assertions WHERE id {AMONG}"
    ends = {
        assertion: fact.until.isoformat()
        for (account,) in store.rows(query, (json_array(ids),))
        for fact in facts_of(store, account)
        if fact.until
        for assertion in fact.assertion_ids
    }
    return [{**entry, "until": ends.get(entry["id"])} for entry in memories_named(store, ids)]
