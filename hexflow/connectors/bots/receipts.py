"""Which messages are hers, where a bot cannot read a chat back: each goes on the log."""

import asyncio
import json
from collections.abc import Collection
from contextlib import suppress

from hexflow.commands.hub import Hub
from hexflow.errors import StorageError
from hexflow.home.database import AMONG, json_array
from hexflow.schemas.control import command_event
from hexflow.schemas.event import Event
from hexflow.schemas.takes import Choice
from hexflow.schemas.talk import Posted
from hexflow.schemas.topics import COMMANDS, DELIVERIES

INTRODUCTION = "introduction"
REMOVED = ""
"""In the place of a message, for a part that a shorter take did not need."""
CHOICE = "choice"
"""The part whose receipt names a choice that the chat has been made to show."""

_DELIVERED = (
    f"SELECT posted FROM deliveries JOIN replies ON replies.id = reply_id WHERE reply_id {AMONG} "
    "AND posted != '[]' ORDER BY replies.rowid LIMIT 1"
)
_OF_REPLIES = f"SELECT value, subject FROM commands WHERE +type = ? AND key {AMONG} ORDER BY rowid"
_OF_MESSAGE = "SELECT value, key FROM commands WHERE type = ? AND subject = ?"
_UNSHOWN = (
    "SELECT value FROM commands AS choice WHERE type = ? AND key LIKE ? || ':%' "
    "AND NOT EXISTS (SELECT 1 FROM commands WHERE subject = choice.id) ORDER BY rowid"
)


async def record(hub: Hub, reply_id: str, part: str, message: str) -> None:
    # A full disk should not keep an answer from its reader.
    with suppress(StorageError):
        posted = Posted(part=part, message=message)
        await hub.submit(command_event(posted, key=reply_id, at=hub.now()))


async def of_takes(hub: Hub, take_ids: Collection[str]) -> dict[str, str]:
    """The message that each part was last posted as."""
    with suppress(StorageError):
        await hub.caught_up(COMMANDS, DELIVERIES)
    ids = json_array(take_ids)
    first = await asyncio.to_thread(hub.store.rows, _DELIVERED, (ids,))
    later = await asyncio.to_thread(hub.store.rows, _OF_REPLIES, (Posted.TYPE, ids))
    rows = [*enumerate(json.loads(first[0][0]) if first else ()), *later]
    parts = {str(part): message for part, message in rows if part != CHOICE}
    return {part: message for part, message in parts.items() if message != REMOVED}


async def of_message(hub: Hub, message: str) -> tuple[str, str] | None:
    """Which part it is, and of which reply. None if it is not hers."""
    await hub.caught_up(COMMANDS)
    rows = await asyncio.to_thread(hub.store.rows, _OF_MESSAGE, (Posted.TYPE, message))
    return (str(rows[0][0]), rows[0][1]) if rows else None


async def unshown_choices(hub: Hub, source: str) -> list[Event[Choice]]:
    await hub.caught_up(COMMANDS)
    return await asyncio.to_thread(hub.store.events, Choice, _UNSHOWN, (Choice.TYPE, source))
