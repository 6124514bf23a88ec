"""Reads what was said while she was away."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from datetime import timedelta
from functools import partial

import discord
from discord.utils import snowflake_time, time_snowflake, utcnow

from hexflow.connectors.bots.retry import retry
from hexflow.connectors.discord.bookmarks import Bookmarks
from hexflow.connectors.discord.edits import EditHandler
from hexflow.connectors.discord.failures import RETRIES
from hexflow.connectors.discord.intake import DiscordIntake
from hexflow.connectors.discord.names import conversation_of, event_id_of
from hexflow.connectors.discord.reading import may_read_history
from hexflow.connectors.discord.session import BotSession
from hexflow.errors import StorageError
from hexflow.schemas.event import Event
from hexflow.schemas.talk import Message

Place = (
    discord.TextChannel
    | discord.VoiceChannel
    | discord.StageChannel
    | discord.Thread
    | discord.DMChannel
    | discord.GroupChannel
    | discord.PartialMessageable
)

_PAGE = 100


class CatchUp:
    def __init__(self, session: BotSession, intake: DiscordIntake, edits: EditHandler) -> None:
        self._session = session
        self._intake = intake
        self._edits = edits
        self._bookmarks = Bookmarks(session.context.hub)
        self._seen: dict[int, int] = {}
        self._paged: set[int] = set()
        """The gateway may bring these as well."""
        self._horizon: int | None = None
        """Nothing before this is read. None if nothing can have been missed."""
        self._connected = 0
        self._begun: asyncio.Task[None] | None = None

    def begin_session(self) -> None:
        self._paged.clear()
        self._connected = time_snowflake(utcnow())
        self._begun = self._session.tasks.start(self._find_horizon())

    async def take_live(self, message: discord.Message) -> None:
        if message.id not in self._paged:
            await self._intake.take(message)
        self._seen[message.channel.id] = max(self._seen.get(message.channel.id, 0), message.id)

    def of(self, place: Place) -> Callable[[], Awaitable[None]]:
        """The work of catching up. Ask before discord.py notes a live message as the last."""
        is_listed = not isinstance(place, discord.DMChannel | discord.PartialMessageable)
        newest = (getattr(place, "last_message_id", None) or 0) if is_listed else None
        return partial(self._catch_up, place, newest)

    async def direct_chats(self) -> list[discord.PartialMessageable]:
        ids = await self._bookmarks.direct_chats() if await self._since() else []
        client = self._session.client
        return [client.get_partial_messageable(n, type=discord.ChannelType.private) for n in ids]

    async def lately_archived(
        self, parent: discord.TextChannel | discord.ForumChannel
    ) -> list[discord.Thread]:
        """The gateway lists only the active threads."""
        if not ((since := await self._since()) and may_read_history(parent)):
            return []

        async def fetch() -> list[discord.Thread]:
            threads = []
            async for thread in parent.archived_threads(limit=None):
                if thread.archive_timestamp < snowflake_time(since):
                    break
                threads.append(thread)
            return threads

        with suppress(discord.HTTPException):
            return await retry(fetch, RETRIES)
        return []

    async def _find_horizon(self) -> None:
        hours, self._horizon = self._session.settings.catch_up_hours, None
        try:
            first = await self._bookmarks.first_run(self._connected)
        except StorageError as error:
            self._session.context.say(f"Discord: she could not catch up. {error}")
            return
        if first and hours:
            self._horizon = max(first, time_snowflake(utcnow() - timedelta(hours=hours)))

    async def _since(self) -> int | None:
        if self._begun:
            await asyncio.wait([self._begun])
        return self._horizon

    async def _catch_up(self, place: Place, newest: int | None) -> None:
        if not ((since := await self._since()) and may_read_history(place)):
            return
        if place.guild and place.guild.me and (joined := place.guild.me.joined_at):
            since = max(since, time_snowflake(joined))
        conversation = conversation_of(place.id)
        kept = await self._bookmarks.kept(conversation, since)
        marks = (since, await self._bookmarks.of(conversation), *kept)
        self._seen[place.id] = max(self._seen.get(place.id, 0), *marks)
        # A channel that is gone or closed to her has nothing to catch up on.
        with suppress(discord.NotFound, discord.Forbidden):
            if kept:
                await retry(partial(self._review, place, kept), RETRIES)
            if newest is None or newest > self._seen[place.id]:
                await retry(partial(self._page, place), RETRIES)

    async def _page(self, place: Place) -> None:
        # Unless she was already storing this channel's talk, it may be older than the opt-in.
        was_listening = await self._bookmarks.has_overheard(conversation_of(place.id))
        async for message in place.history(after=discord.Object(self._seen[place.id]), limit=None):
            if not await self._bookmarks.is_known(event_id_of(place.id, message.id)):
                missed = message.id < self._connected
                may_overhear = was_listening or not missed
                await self._intake.take(message, missed=missed, may_overhear=may_overhear)
            self._paged.add(message.id)
            self._seen[place.id] = message.id

    async def _review(self, place: Place, kept: dict[int, Event[Message]]) -> None:
        """Find edits and deletions in the page that ends with the last stored message."""
        end = discord.Object(max(kept) + 1)
        page = {message.id: message async for message in place.history(before=end, limit=_PAGE)}
        # Without the permission Discord gives an empty page, which proves no deletion.
        if not page:
            return
        start = min(page) if len(page) == _PAGE else 0
        if gone := [number for number in kept if number >= start and number not in page]:
            await self._edits.delete(place.id, gone)
        for number in kept.keys() & page.keys():
            await self._edits.edit(page[number])
