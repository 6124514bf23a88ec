"""A chat as a screen shows it: its pages, what happens in it next, and the console's sending."""

import asyncio
from collections.abc import AsyncIterator
from dataclasses import replace
from typing import Literal

from typing_extensions import TypedDict

from hexflow.attachments.limits import MOST_BODY_MEGABYTES
from hexflow.attachments.uploads import Upload, read_uploads
from hexflow.commands.chat import answer_line
from hexflow.commands.chat_lookup import ChatInfo
from hexflow.commands.chats import chats_of, info
from hexflow.commands.client import SLASH_COMMAND
from hexflow.commands.context import Context, LogEvent, log_event
from hexflow.commands.declaration import BUTTONS, CONSOLE, Caller, JsonFile, Question, Who, command
from hexflow.commands.hub import Hub, is_shown_in
from hexflow.commands.registry import Registry
from hexflow.commands.talk import drafting
from hexflow.errors import UsageError
from hexflow.home.database import AMONG, json_array
from hexflow.memory.chats.lineage import lineage
from hexflow.memory.chats.listing import Chat
from hexflow.memory.chats.talk import talk_page
from hexflow.memory.paging import Cursor
from hexflow.reply.prefill import Prefill
from hexflow.schemas.chats import OPENING, Greeting, Titled
from hexflow.schemas.control import Erasure
from hexflow.schemas.event import Event, Payload, holds
from hexflow.schemas.places import place_of
from hexflow.schemas.takes import Choice, Retry
from hexflow.schemas.talk import (
    TERMINAL,
    Message,
    Notice,
    Partial,
    Reply,
    local_message,
    message_event,
)
from hexflow.schemas.topics import COMMANDS, DELIVERIES, MESSAGES, PARTIALS, REPLIES
from hexflow.schemas.voice import SOURCE as VOICE

SOURCE = "console"

_UNANSWERED = "SELECT value FROM json_each(?) WHERE value NOT IN (SELECT message_id FROM answers)"


class TalkPage(TypedDict):
    events: list[LogEvent]
    """Messages and all takes, in the order to show them."""
    counting: list[str]
    next: Cursor | None


class TalkOpening(TalkPage):
    type: Literal["opening"]
    chat: ChatInfo
    name: str
    owed: list[str]
    """The messages that she has yet to answer, or to answer again."""
    pending: list[LogEvent]
    """How far each of those replies has come, or why it is held up."""
    erased: int
    """It grows with each erasure, so a screen knows when to drop what it has quoted."""


@command("chat_feed", who=Who.ANYONE, doors=BUTTONS)
async def chat_feed(
    context: Context, caller: Caller, /, chat: str | None = None, character: str | None = None
) -> AsyncIterator[TalkOpening | LogEvent]:
    """Give the last page, and then each new event. After an erasure, the page is given anew."""
    hub, own = context.hub, chats_of(context, caller)
    # A title that was changed meanwhile must not begin a chat.
    named = None if chat is None else (await own.find(chat, character)).id
    here = (await own.open(named, character)).id
    segments = {each.conversation: each for each in lineage(context.store, here)}

    def may_be_shown(event: Event[Payload]) -> bool:
        if holds(event, Reply) and event.data.occasion:
            return is_shown_in(event, here)
        if isinstance(event.data, Message | Titled):
            return event.key == here
        of_takes = isinstance(event.data, Partial | Notice | Reply | Retry | Choice | Greeting)
        return holds(event, Erasure) or (of_takes and event.key in segments)

    def is_inherited(event: Event[Payload]) -> bool:
        answered = context.store.by_id(Message, "messages", event.caused_by[-1:])
        return any(each.time.timestamp() < segments[event.key].until for each in answered)

    with hub.following(may_be_shown) as events:
        yield await _opening(context, caller, here)
        async for event in events:
            if isinstance(event.data, Erasure | Titled | Greeting) or OPENING in event.caused_by:
                yield await _opening(context, caller, here)
            elif holds(event, Reply) and event.data.occasion:
                yield log_event(hub.fit(event))
            elif event.key == here or await asyncio.to_thread(is_inherited, event):
                yield log_event(event)


@command("chat_page", who=Who.ANYONE, doors=BUTTONS)
async def chat_page(
    context: Context, caller: Caller, /, chat: str | None = None, before: Cursor | None = None
) -> TalkPage:
    """Give a chat's last page, or the page before another."""
    own = chats_of(context, caller)
    here = (await own.place(None, None)).conversation if chat is None else (await own.find(chat)).id
    await context.hub.caught_up(MESSAGES, REPLIES, COMMANDS)
    return await asyncio.to_thread(_page, context.hub, here, before)


@command("chat_send", who=Who.OWNER_WITH_PIN, doors=CONSOLE, most_megabytes=MOST_BODY_MEGABYTES)
async def chat_send(
    context: Context,
    registry: Registry,
    ahead: Prefill,
    caller: Caller,
    /,
    id: str,
    text: str,
    agreed: bool = False,
    attachments: list[Upload] | None = None,
    chat: str | None = None,
    character: str | None = None,
) -> bool | str | Question:
    """Send a message and say whether it is new, or run a slash command and give its answer.

    The same id is the same message, so a phone may send it again.
    """
    if not (text.strip() or attachments):
        raise UsageError("The message is empty.")
    place = await chats_of(context, caller).place(chat, character, request_id=id)
    if typed := SLASH_COMMAND.fullmatch(text.strip()):
        if attachments:
            raise UsageError("A command takes no files. Send them with a message.")
        in_chat = replace(caller, door="console", request_id=id, conversation=place.conversation)
        rest = typed["rest"] or ""
        answer = await answer_line(registry, in_chat, typed["name"], rest, agreed=agreed)
        return answer.content.decode() if isinstance(answer, JsonFile) else answer
    said = local_message(
        source=SOURCE, source_id=id, user=caller.name, account=caller.account, text=text
    )
    context.attend()
    ahead.drop()
    event = message_event(said.moved_to(place), at=context.hub.now())
    return await context.hub.receive(event, await read_uploads(attachments or []))


@command("chat_draft", who=Who.OWNER_WITH_PIN, doors=CONSOLE)
async def chat_draft(
    context: Context, ahead: Prefill, caller: Caller, /, chat: str, text: str
) -> None:
    """Have the embedded model read what is typed and not yet sent."""
    if text.strip() and not SLASH_COMMAND.fullmatch(text.strip()):
        place = place_of((await chats_of(context, caller).find(chat)).id)
        said = local_message(
            source=SOURCE, source_id="draft", user=caller.name, account=caller.account, text=text
        )
        await drafting(context, ahead, message_event(said.moved_to(place), at=context.hub.now()))


@command("chat_shown", who=Who.ANYONE, doors=BUTTONS)
async def chat_shown(hub: Hub, caller: Caller, /, reply_ids: list[str]) -> list[str]:
    """Mark replies as delivered, and name those that were not yet."""
    await hub.caught_up(REPLIES, DELIVERIES, COMMANDS)
    own = hub.store.people().accounts(caller.account)
    query = (
        f"SELECT body FROM replies WHERE id {AMONG} "
        "AND id NOT IN (SELECT reply_id FROM deliveries) AND origin = 'live'"
    )
    waiting = await asyncio.to_thread(hub.store.events, Reply, query, (json_array(reply_ids),))
    shown = [
        reply
        for reply in waiting
        if (place := place_of(reply.key)).kind == "private"
        and place.id in own
        and _is_delivered_here(hub, reply)
    ]
    for reply in shown:
        await hub.delivered(reply)
    return [reply.id for reply in shown]


def _is_delivered_here(hub: Hub, reply: Event[Reply]) -> bool:
    """Its own replies, and what would otherwise wait for another local chat to be opened."""
    said = reply.data
    is_local = said.source in (TERMINAL, VOICE) and reply.key not in hub.calls
    return said.source == SOURCE or (is_local and bool(said.occasion or said.retry))


async def _opening(context: Context, caller: Caller, conversation: str) -> TalkOpening:
    hub = context.hub
    await hub.caught_up(MESSAGES, REPLIES, COMMANDS)
    chat = await chats_of(context, caller).find(conversation)
    unasked = [
        reply
        for source in (SOURCE, TERMINAL, VOICE)
        for reply in await hub.unasked(conversation, source)
        if _is_delivered_here(hub, reply)
    ]
    return await asyncio.to_thread(_opening_with, context, chat, unasked)


def _opening_with(context: Context, chat: Chat, unasked: list[Event[Reply]]) -> TalkOpening:
    page, about = _page(context.hub, chat.id, None), info(context, chat)
    shown = {event["id"] for event in page["events"]}
    for reply in unasked:
        if reply.id not in shown:
            page["events"].append(log_event(reply))
            page["counting"].append(reply.id)
    to_her = [
        event["id"]
        for event in page["events"]
        if event["data"].get("addressed") and event["data"]["origin"] == "live"
    ]
    owed = context.store.column(_UNANSWERED, (json_array(to_her),))
    retried = (id_ for retry in context.store.owed_retries() for id_ in retry.caused_by)
    owed = list(dict.fromkeys([*owed, *(id_ for id_ in retried if id_ in shown)]))
    latest = {
        (event.data.reply_id, event.data.TYPE): event
        for event in (record.event for record in context.log.scan(PARTIALS, {}))
        if isinstance(event, Event)
        and isinstance(event.data, Partial | Notice)
        and event.data.reply_id not in shown
        and event.caused_by[-1] in owed
    }
    pending: list[Event[Payload]] = sorted(latest.values(), key=lambda event: event.time)
    if not pending:
        first = context.store.by_id(Message, "messages", owed[:1])
        pending += filter(None, map(context.hub.held_up, first))
    return {
        **page,
        "type": "opening",
        "chat": about,
        "name": about["character"],
        "owed": owed,
        "pending": list(map(log_event, pending)),
        "erased": context.store.erased_count(),
    }


def _page(hub: Hub, conversation: str, before: Cursor | None) -> TalkPage:
    page = talk_page(hub.store, conversation, before)
    events = [log_event(hub.fit(line) if holds(line, Reply) else line) for line in page.lines]
    return {"events": events, "counting": sorted(page.counting), "next": page.next}
