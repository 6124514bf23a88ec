"""Follows every channel: its messages, edits and deletions are taken one by one, in order."""

import asyncio
from collections.abc import Awaitable, Callable, Collection
from functools import partial
from weakref import WeakValueDictionary

import discord

from hexflow.connectors.bots.retry import UNTIL_STORED, retry
from hexflow.connectors.discord.catching_up import CatchUp, Place
from hexflow.connectors.discord.edits import EditHandler
from hexflow.connectors.discord.intake import DiscordIntake
from hexflow.connectors.discord.session import BotSession

Step = Callable[[], Awaitable[None]]


def follow_channels(session: BotSession) -> None:
    intake = DiscordIntake(session)
    intake.missed.add_command()
    dispatcher, on = _Dispatcher(session, intake), session.client.on
    on("connect", dispatcher.begin_session)
    on("guild_available", dispatcher.enter)
    on("message", dispatcher.hear)
    on("raw_message_edit", lambda raw: dispatcher.edit(raw.message))
    on("raw_message_delete", lambda raw: dispatcher.delete(raw.channel_id, [raw.message_id]))
    on("raw_bulk_message_delete", lambda raw: dispatcher.delete(raw.channel_id, raw.message_ids))


class _Dispatcher:
    def __init__(self, session: BotSession, intake: DiscordIntake) -> None:
        self._start = session.tasks.start
        self._say = session.context.say
        self._edits = EditHandler(session, intake)
        self._backlog = CatchUp(session, intake, self._edits)
        self._previews = intake.previews
        self._turns: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()
        self._entered: set[int] = set()

    def begin_session(self) -> None:
        """Unlike a resumed session, a new one is told nothing of what came before it."""
        self._entered.clear()
        self._backlog.begin_session()
        self._start(self._enter_direct_chats())

    def enter(self, guild: discord.Guild) -> None:
        places: list[Place] = [*guild.text_channels, *guild.voice_channels, *guild.threads]
        for place in places:
            self._catch_up(place)
        self._start(self._enter_archives(guild))

    def hear(self, message: discord.Message) -> None:
        self._previews.expect(message)
        if message.channel.id not in self._entered:
            self._catch_up(message.channel)
        self._start(self._in_turn(message.channel.id, partial(self._backlog.take_live, message)))

    def edit(self, message: discord.Message) -> None:
        self._previews.arrive(message)
        self._start(self._until_stored(message.channel.id, partial(self._edits.edit, message)))

    def delete(self, channel_id: int, ids: Collection[int]) -> None:
        self._start(self._until_stored(channel_id, partial(self._edits.delete, channel_id, ids)))

    def _catch_up(self, place: Place) -> None:
        self._entered.add(place.id)
        self._start(self._in_turn(place.id, self._backlog.of(place)))

    async def _enter_direct_chats(self) -> None:
        for chat in await self._backlog.direct_chats():
            if chat.id not in self._entered:
                self._catch_up(chat)

    async def _enter_archives(self, guild: discord.Guild) -> None:
        parents: list[discord.TextChannel | discord.ForumChannel]
        parents = [*guild.text_channels, *guild.forums]
        for parent in parents:
            for thread in await self._backlog.lately_archived(parent):
                self._catch_up(thread)

    async def _in_turn(self, channel_id: int, step: Step) -> None:
        # Tasks begin in the order of their making, and the lock is fair.
        async with self._turns.setdefault(channel_id, asyncio.Lock()):
            await step()

    async def _until_stored(self, channel_id: int, step: Step) -> None:
        """Nobody can be asked to delete a message again, so this waits for the disk."""
        await retry(
            partial(self._in_turn, channel_id, step),
            UNTIL_STORED,
            lambda error: self._say(f"Discord: an edit or a deletion is held up. {error}"),
        )
