"""What a message to her stands on: its reply chain, and the thread or forum post that it is in."""

import asyncio
from collections.abc import Collection
from contextlib import suppress
from datetime import timedelta

import discord
from cachetools import LRUCache

from hexflow.connectors.discord import bylines
from hexflow.connectors.discord.failures import REQUEST_FAILURES
from hexflow.connectors.discord.names import event_id_of
from hexflow.connectors.discord.reading import MessageReader, may_read_history, replied_to
from hexflow.connectors.discord.session import BotSession
from hexflow.schemas.transient import Aside

LONGEST_CHAIN = 4
_FETCH_SECONDS = 2.0
_STILL_IN_HER_WINDOW = timedelta(minutes=15)
_STARTERS_KEPT = 500
_FORGOTTEN = "SELECT 1 FROM erased WHERE id = ? AND NOT expired"


class Quotes:
    def __init__(self, session: BotSession, reader: MessageReader) -> None:
        self._store = session.context.hub.store
        self._reader = reader
        self._starters: LRUCache[int, Aside | None] = LRUCache(_STARTERS_KEPT)

    async def around(self, message: discord.Message) -> list[Aside]:
        """Oldest first. What Discord does not give at once, she answers without."""
        chain = [answered] if (answered := replied_to(message)) else []
        thread = message.channel if isinstance(message.channel, discord.Thread) else None
        place = [_heading(thread)] if thread else []
        with suppress(TimeoutError, *REQUEST_FAILURES):
            async with asyncio.timeout(_FETCH_SECONDS):
                if thread and thread.id != message.id and (starter := await self._starter(thread)):
                    place.append(starter)
                await self._climb(chain, message)
        return [*place, *map(self._reader.aside, reversed(chain))]

    def outdate(self, message_ids: Collection[int]) -> None:
        """They were edited or deleted. A thread has the id of the message that began it."""
        for number in message_ids:
            self._starters.pop(number, None)

    async def _climb(self, chain: list[discord.Message], message: discord.Message) -> None:
        """Discord sends each message with the one that it answers, but no further."""
        while chain and len(chain) < LONGEST_CHAIN:
            last, channel = chain[-1], message.channel
            above = self._above(last)
            is_recent = message.created_at - last.created_at < _STILL_IN_HER_WINDOW
            if (
                not above
                or (self._reader.is_hers(last) and is_recent)
                or self._is_forgotten(channel.id, above)
            ):
                return
            if not (answered := replied_to(last)) and not may_read_history(channel):
                return
            chain.append(answered or await channel.fetch_message(above))

    def _above(self, message: discord.Message) -> int | None:
        """A forward has a reference too. A character's post links to what it answers."""
        if message.reference and message.type is discord.MessageType.reply:
            return message.reference.message_id
        link = bylines.link_in(message.content) if self._reader.is_hers(message) else None
        return int(link.answers) if link and link.answers else None

    async def _starter(self, thread: discord.Thread) -> Aside | None:
        home = thread.parent if isinstance(thread.parent, discord.TextChannel) else thread
        if (
            thread.is_private()
            or not may_read_history(home)
            or self._is_forgotten(home.id, thread.id)
        ):
            return None
        if thread.id not in self._starters:
            starter = None
            with suppress(discord.NotFound):
                first = await home.fetch_message(thread.id)
                # A thread that was begun without a message leaves a notice with its id.
                if not first.is_system():
                    starter = self._reader.aside(first).model_copy(update={"bearing": "starter"})
            self._starters[thread.id] = starter
        return self._starters[thread.id]

    def _is_forgotten(self, channel_id: int, message_id: int) -> bool:
        return bool(self._store.rows(_FORGOTTEN, (event_id_of(channel_id, message_id),)))


def _heading(thread: discord.Thread) -> Aside:
    kind = "forum post" if isinstance(thread.parent, discord.ForumChannel) else "thread"
    tags = ", ".join(tag.name for tag in thread.applied_tags)
    text = f"the {kind} '{thread.name}'" + (f", tagged {tags}" if tags else "")
    return Aside(source_id=f"title of {thread.id}", user="", text=text, bearing="place")
