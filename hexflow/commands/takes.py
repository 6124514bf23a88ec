"""What a person may do with her replies to them: stop, retry, continue, choose and edit."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated

from pydantic import Field
from typing_extensions import TypedDict

from hexflow.commands.context import Context, LogEvent, log_event
from hexflow.commands.declaration import BUTTONS, Caller, Who, command
from hexflow.commands.hub import Hub
from hexflow.commands.registry import NotAllowed
from hexflow.errors import UsageError
from hexflow.memory.chats.greetings import as_reply, counting_among, greeting_named, greetings_in
from hexflow.memory.readings import Readings
from hexflow.reply.edited_replies import checked_edit
from hexflow.schemas.chats import OPENING, Greeting
from hexflow.schemas.control import Stop, command_event
from hexflow.schemas.event import Event, Payload, derive_id, holds
from hexflow.schemas.takes import Retry, choice_event, retry_event
from hexflow.schemas.talk import SERVICES, Delivery, Message, Reply
from hexflow.schemas.talk import reply_id as take_id_of
from hexflow.schemas.topics import COMMANDS, MESSAGES, REPLIES

RequestId = Annotated[str, Field(min_length=1, max_length=1000)]

_NOT_THEIRS = "Only the person whom she answered can do that."
_FOR_SAFETY = "That reply is there for someone's safety, so it stays as it is."


class NoSuchLine(UsageError):
    pass


class Takes(TypedDict):
    takes: list[LogEvent]
    counts: str


@dataclass(frozen=True)
class Take:
    reply: Event[Reply]
    answered: Sequence[Event[Message]]
    accounts: frozenset[str]
    """Those whom it answers or greets."""

    @property
    def is_greeting(self) -> bool:
        return self.reply.caused_by == (OPENING,)


async def take_named(hub: Hub, take_id: str) -> Take:
    await hub.caught_up(MESSAGES, REPLIES, COMMANDS)
    for reply in await asyncio.to_thread(hub.store.by_id, Reply, "replies", [take_id]):
        if reply.data.occasion or reply.data.origin != "live":
            raise UsageError("That reply answers no live message, so it has no takes.")
        answered = await asyncio.to_thread(hub.store.by_id, Message, "messages", reply.caused_by)
        return Take(reply, answered, frozenset(each.data.account for each in answered))
    if greeting := await asyncio.to_thread(greeting_named, hub.store, take_id):
        return Take(as_reply(greeting), (), frozenset([greeting.data.account]))
    raise NoSuchLine("No reply has that id.")


async def ask_again(hub: Hub, take: Take, retry: Retry) -> str:
    """Gives the id that the new take will have."""
    if take.is_greeting:
        raise UsageError("A greeting comes from her persona. Step to another, or edit it.")
    event = retry_event(retry, take.reply.caused_by, key=take.reply.key, at=hub.now())
    await hub.submit(event)
    return take_id_of(event.id)


async def choose(hub: Hub, take: Take) -> None:
    if not take.reply.data.text:
        raise UsageError("That take has no words.")
    await hub.submit(choice_event(take.reply, at=hub.now()))
    await hub.caught_up(COMMANDS)


@command("chat_stop", who=Who.ANYONE, doors=BUTTONS)
async def chat_stop(context: Context, caller: Caller, /, message_ids: list[str]) -> int:
    """Stop the replies to these messages, or their further takes."""
    found = await asyncio.to_thread(context.log.find, message_ids)
    messages = [event for event in found if holds(event, Message)]
    own = _own(context.hub, caller)
    if messages and own.isdisjoint(message.data.account for message in messages):
        raise NotAllowed(_NOT_THEIRS)
    now = context.hub.now()
    return await context.hub.submit(
        *(
            command_event(Stop(message_id=message.id), key=message.key, at=now)
            for message in messages
            if message.data.account in own
        )
    )


@command("take_retry", who=Who.ANYONE, doors=BUTTONS)
async def take_retry(context: Context, caller: Caller, /, reply_id: str, id: RequestId) -> str:
    """Have her write another take, and give its id."""
    take = await _theirs(context.hub, caller, reply_id)
    context.attend()
    return await ask_again(context.hub, take, Retry(source=caller.door, source_id=id))


@command("take_continue", who=Who.ANYONE, doors=BUTTONS)
async def take_continue(context: Context, caller: Caller, /, reply_id: str, id: RequestId) -> str:
    """Have her go on from where a take ends, as a new take, and give its id."""
    take = await _theirs(context.hub, caller, reply_id)
    said = take.reply.data
    if said.guard:
        raise UsageError(_FOR_SAFETY)
    if not (take.is_greeting or (said.text and (said.trace.model or said.edited))):
        raise UsageError("That reply has nothing that she could go on from.")
    context.attend()
    retry = Retry(source=caller.door, source_id=id, continues=reply_id)
    return await ask_again(context.hub, take, retry)


@command("take_choose", who=Who.ANYONE, doors=BUTTONS)
async def take_choose(hub: Hub, caller: Caller, /, reply_id: str) -> None:
    """Make a take the one that counts."""
    await choose(hub, await _theirs(hub, caller, reply_id))


@command("take_edit", who=Who.ANYONE, doors=BUTTONS)
async def take_edit(
    hub: Hub, readings: Readings, caller: Caller, /, reply_id: str, id: RequestId, text: str
) -> str:
    """Write a take of her reply yourself, and give its id."""
    take = await _theirs(hub, caller, reply_id)
    old, request = take.reply, derive_id("edit", take.reply.key, take.reply.caused_by[0], id)
    others = await asyncio.to_thread(hub.store.takes_of, old.caused_by)
    if any(each.data.guard in ("crisis", "worry", "deflected") for each in others):
        raise UsageError(_FOR_SAFETY)
    text = await asyncio.to_thread(checked_edit, readings, old.data, take.answered, text)
    reply = Reply(
        **old.data.model_dump(include={"conversation", "audience", "source", "source_id", "keep"}),
        text=text,
        written="".join(f"[{emotion}] " for emotion in old.data.emotions[:1]) + text,
        emotions=old.data.emotions[:1],
        retry=request,
        edited=True,
    )
    new = Event(take_id_of(request), hub.now(), old.key, reply, old.caused_by)
    events: list[Event[Payload]] = [new]
    if take.is_greeting:
        greeting = Greeting(account=min(take.accounts), text=text, edited=True)
        events = [Event(new.id, new.time, new.key, greeting)]
    elif not new.key.startswith(SERVICES):
        # Its author has it before their eyes.
        events.append(new.causes(Delivery(source=reply.source)))
    choice = choice_event(new, at=new.time)
    await hub.submit(*events, replace(choice, id=derive_id(choice.data.TYPE, new.id)))
    await hub.caught_up(REPLIES, COMMANDS)
    return new.id


@command("takes", who=Who.ANYONE, doors=BUTTONS)
async def takes(hub: Hub, caller: Caller, /, reply_id: str) -> Takes:
    """List the takes of a reply that have words, oldest first, and say which counts."""
    take, store = await _theirs(hub, caller, reply_id), hub.store
    if take.is_greeting:
        greetings = greetings_in(store, take.reply.key)
        counting = counting_among(store, greetings) or take.reply
        return {"takes": [log_event(as_reply(g)) for g in greetings], "counts": counting.id}
    first = take.reply.caused_by[:1]
    written = [log_event(each) for each in store.takes_of(first) if each.data.text]
    return {"takes": written, "counts": next(iter(store.replies_to(first)), take.reply).id}


async def _theirs(hub: Hub, caller: Caller, take_id: str) -> Take:
    take = await take_named(hub, take_id)
    if _own(hub, caller).isdisjoint(take.accounts):
        raise NotAllowed(_NOT_THEIRS)
    return take


def _own(hub: Hub, caller: Caller) -> frozenset[str]:
    return hub.store.people().accounts(caller.account)
