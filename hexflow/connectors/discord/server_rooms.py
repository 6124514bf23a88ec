"""Records which server each conversation is in, while Discord will still tell."""

import asyncio
from collections.abc import Mapping

import discord

from hexflow.commands.hub import Hub
from hexflow.connectors.bots.retry import UNTIL_STORED, retry
from hexflow.connectors.discord.failures import RETRIES
from hexflow.connectors.discord.names import SOURCE, conversation_of, server_of
from hexflow.connectors.discord.session import BotSession
from hexflow.memory.servers import recorded_rooms, recorded_server, rooms
from hexflow.schemas.control import command_event
from hexflow.schemas.event import Event, Payload, holds
from hexflow.schemas.servers import ServerRoom
from hexflow.schemas.talk import Message
from hexflow.schemas.topics import COMMANDS, MESSAGES


def record_rooms(session: BotSession) -> None:
    session.tasks.start(_follow_messages(session.context.hub))
    session.run_after(("ready", "guild_join", "guild_available"), _RoomSurvey(session).run)


async def record_call(hub: Hub, channel: discord.VoiceChannel) -> None:
    """What is said aloud names no server."""
    server = server_of(channel.guild.id)
    await _record(hub, {f"{SOURCE}:call:{channel.id}": server, conversation_of(channel.id): server})


async def _follow_messages(hub: Hub) -> None:
    def is_live_in_a_server(event: Event[Payload]) -> bool:
        return holds(event, Message) and event.data.origin == "live" and bool(event.data.server)

    with hub.following(is_live_in_a_server) as messages:
        async for message in messages:
            if holds(message, Message):
                await _record(hub, {message.key: message.data.server})


async def _record(hub: Hub, servers: Mapping[str, str]) -> None:
    async def store_news() -> None:
        if news := [
            command_event(ServerRoom(server=server), key=room, at=hub.now())
            for room, server in servers.items()
            if recorded_server(hub.store, room) != server
        ]:
            await hub.submit(*news)
            await hub.caught_up(COMMANDS)

    await retry(store_news, UNTIL_STORED)


class _RoomSurvey:
    """For the rooms whose messages name no server: those of 0.1.0, and imports."""

    def __init__(self, session: BotSession) -> None:
        self._client = session.client
        self._hub = session.context.hub

    async def run(self) -> None:
        hub = self._hub
        await hub.caught_up(MESSAGES, COMMANDS)
        asked, found = recorded_rooms(hub.store), await asyncio.to_thread(rooms, hub.store)
        listed = {room: server or self._listed(room) for room, server in found.items()}
        await _record(
            hub, {r: server for r, server in listed.items() if server != asked.get(r, "")}
        )
        # Once only, and when every server has come: Discord bans for too many refused requests.
        for room, server in listed.items() if self._client.is_ready() else ():
            if not (server or room in asked):
                await _record(hub, {room: await self._fetched(room)})
        # What was said in a call is recalled there, and its reminders are posted in its chat.
        calls = {r: s for r, s in listed.items() if s and r.startswith(f"{SOURCE}:call:")}
        await _record(hub, {conversation_of(_number(room)): s for room, s in calls.items()})

    def _listed(self, room: str) -> str:
        guild = getattr(self._client.get_channel(_number(room)), "guild", None)
        return server_of(guild and guild.id)

    async def _fetched(self, room: str) -> str:
        """The gateway does not list an archived thread."""
        if not (number := _number(room)):
            return ""
        try:
            channel = await retry(lambda: self._client.http.get_channel(number), RETRIES)
        except discord.HTTPException:
            return ""
        return server_of(int(str(dict(channel).get("guild_id") or 0)))


def _number(room: str) -> int:
    """Of its channel. An import may have none."""
    number = room.removeprefix(f"{SOURCE}:").removeprefix("call:")
    return int(number) if number.isdecimal() else 0
