"""Holds what she has yet to write, or to post, to a server's rules as they are now."""

import asyncio
from functools import partial

from hexflow.commands.hub import Hub
from hexflow.connectors.bots.transport import Outgoing
from hexflow.connectors.discord.names import conversation_of
from hexflow.connectors.discord.session import BotSession
from hexflow.memory.servers import house_rules, membership, never_said, server_of_room
from hexflow.memory.store import Store
from hexflow.schemas.control import Stop, command_event
from hexflow.schemas.event import Event
from hexflow.schemas.talk import Message
from hexflow.schemas.topics import COMMANDS, MESSAGES, REPLIES

REMOVED = "she was removed from that server"
IGNORED = "its moderators have her ignore that person"


def screen_replies(session: BotSession) -> None:
    """The store tells the server, since the outbox is read before Discord has named any channel."""
    hub = session.context.hub
    session.transport.sayable = partial(_sayable, hub.store)
    session.transport.objection = partial(_objection, hub)


async def stop_replies(hub: Hub, server: str, account: str = "") -> None:
    """To all that is owed in a server, or to one account there. No stop holds back a helpline."""
    await hub.caught_up(MESSAGES, REPLIES, COMMANDS)
    owed = await asyncio.to_thread(_owed, hub.store, server, account)
    if stops := [command_event(Stop(message_id=m.id), key=m.key, at=hub.now()) for m in owed]:
        await hub.submit(*stops)


def _owed(store: Store, server: str, account: str) -> list[Event[Message]]:
    again = [id_ for retry in store.owed_retries() for id_ in retry.caused_by]
    return [
        message
        for message in (*store.owed(), *store.by_id(Message, "messages", again))
        if account in ("", message.data.account) and server_of_room(store, message.key) == server
    ]


def _server_of(store: Store, channel_id: int) -> str:
    return server_of_room(store, conversation_of(channel_id))


def _sayable(store: Store, channel_id: int, text: str) -> str:
    return never_said(store, _server_of(store, channel_id)).blanked(text)


def _objection(hub: Hub, channel_id: int, outgoing: Outgoing) -> str:
    store = hub.store
    if not (server := _server_of(store, channel_id)):
        return ""
    if (known := membership(store, server)) and known.removed:
        return REMOVED
    if outgoing.is_for_safety or not (rules := house_rules(store, server)).ignored:
        return ""
    accounts = [each.data.account for each in store.by_id(Message, "messages", outgoing.causes)]
    if outgoing.reply and outgoing.reply.recipient:
        accounts = [outgoing.reply.recipient]
    return IGNORED if accounts and all(rules.ignores(a, hub.now()) for a in accounts) else ""
