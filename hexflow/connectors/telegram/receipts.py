"""Which Telegram messages are hers. A bot cannot read a chat back, so each goes on the log."""

import asyncio
from contextlib import suppress
from typing import NamedTuple

from hexflow.connectors.hub import Hub
from hexflow.connectors.telegram.names import SOURCE
from hexflow.errors import StorageError
from hexflow.schemas.control import command_event
from hexflow.schemas.talk import Posted
from hexflow.schemas.topics import COMMANDS

_OF_REPLY = "SELECT value, subject FROM commands WHERE type = ? AND key = ? ORDER BY rowid"
_OF_MESSAGE = "SELECT 1 FROM commands WHERE type = ? AND subject = ?"


class Receipt(NamedTuple):
    chat: int
    message: int

    @property
    def name(self) -> str:
        return f"{SOURCE}:{self.chat}:{self.message}"


async def record(hub: Hub, reply_id: str, part: str, receipt: Receipt) -> None:
    # A full disk should not keep an answer from its reader.
    with suppress(StorageError):
        posted = Posted(part=part, message=receipt.name)
        await hub.submit(command_event(posted, key=reply_id, at=hub.now()))


async def receipts_of(hub: Hub, reply_id: str) -> dict[str, Receipt]:
    with suppress(StorageError):
        await hub.caught_up(COMMANDS)
    rows = await asyncio.to_thread(hub.store.rows, _OF_REPLY, (Posted.TYPE, reply_id))
    return {part: Receipt(*map(int, name.split(":")[1:])) for part, name in rows}


async def is_hers(hub: Hub, receipt: Receipt) -> bool:
    await hub.caught_up(COMMANDS)
    return bool(await asyncio.to_thread(hub.store.rows, _OF_MESSAGE, (Posted.TYPE, receipt.name)))
