"""Notices that she was removed from a server, and tells her owner.

In an outage Discord still lists the server, as unavailable. So only one that is not listed is gone.
"""

import asyncio
import re

import discord

from hexflow.commands.declaration import AGREED
from hexflow.commands.owner_notices import owner_notice
from hexflow.commands.servers import summary_of
from hexflow.connectors.bots.transport import Outgoing, Request
from hexflow.connectors.discord.commands import run_command
from hexflow.connectors.discord.interactions import button, custom_id
from hexflow.connectors.discord.names import server_of
from hexflow.connectors.discord.reply_rules import stop_replies
from hexflow.connectors.discord.session import BotSession
from hexflow.memory.server_forgetting import plan_server
from hexflow.memory.servers import memberships, server_label, servers_talked_in
from hexflow.schemas.control import command_event
from hexflow.schemas.event import derive_id
from hexflow.schemas.servers import Membership
from hexflow.schemas.talk import REMOVAL, Reply
from hexflow.schemas.topics import COMMANDS, MESSAGES

NOTICE = (
    "I am no longer in the server {server}. From there I still hold {summary}. "
    "To erase it all: /erase_server {number}"
)
OFFER = "Or erase what I learned in {number} with this button."
BUTTON = "Erase it all for good"
_BUTTON = re.compile(r"server:forget:(\d+)")


def watch_for_removal(session: BotSession) -> None:
    watch = _RemovalWatcher(session)
    events = "connect", "guild_available", "guild_join", "guild_update", "guild_remove"
    session.run_after(events, watch.compare)
    session.client.on("interaction", watch.pressed)
    session.transport.postscripts[REMOVAL] = watch.offer_button


class _RemovalWatcher:
    def __init__(self, session: BotSession) -> None:
        self._session = session
        self._hub = session.context.hub

        self._has_looked_back = False

    def pressed(self, press: discord.Interaction) -> None:
        if found := _BUTTON.fullmatch(custom_id(press)):
            # If she is back in it, more would go than the notice said, so she asks first.
            is_back = self._session.client.get_guild(int(found[1])) is not None
            commands, given = (
                self._session.context.commands,
                {"server": found[1], AGREED: not is_back},
            )
            self._session.tasks.start(run_command(commands, "erase_server", given, press))

    async def compare(self) -> None:
        hub = self._hub
        await hub.caught_up(MESSAGES, COMMANDS)
        known = memberships(hub.store)
        # 0.1.0 kept no list of servers.
        earlier = (
            () if self._has_looked_back else await asyncio.to_thread(servers_talked_in, hub.store)
        )
        listed = {server_of(guild.id): guild.name or "" for guild in self._session.client.guilds}
        for server in dict.fromkeys([*listed, *known, *earlier]):
            before = known.get(server)
            name = listed.get(server) or (before.name if before else "")
            if server in listed:
                now = Membership(server=server, name=name)
            elif before and before.removed:
                now = before
            else:
                now = Membership(server=server, name=name, removed=hub.now())
            if now != before:
                await hub.submit_command(now, key=server)
            if now.removed and not now.told:
                await stop_replies(hub, server)
                await self._tell_owner(now)
        self._has_looked_back = True

    async def _tell_owner(self, left: Membership) -> None:
        hub, number = self._hub, _number(left.server)
        plan = await asyncio.to_thread(plan_server, hub.store, left.server)
        label = server_label(hub.store, left.server)
        self._session.context.say(
            f"Discord: she is no longer in the server {label}. "
            f"`hexflow servers forget {number}` erases what she learned there."
        )
        text = NOTICE.format(server=label, summary=summary_of(plan), number=number)
        told = command_event(left.model_copy(update={"told": True}), key=left.server, at=hub.now())
        await hub.submit(told, owner_notice(hub, REMOVAL, text, about=left.server))

    async def offer_button(self, chat: int, outgoing: Outgoing, reply: Reply) -> Request | None:
        if reply.occasion != REMOVAL:
            return None
        number = _number(reply.about)

        async def send() -> None:
            view, nonce = button(BUTTON, f"server:forget:{number}"), derive_id(outgoing.id, REMOVAL)
            channel = self._session.transport.channel(chat)
            await channel.send(OFFER.format(number=number), view=view, nonce=nonce)

        return send


def _number(server: str) -> str:
    return server.rpartition(":")[2]
