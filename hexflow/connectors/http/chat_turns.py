"""Turns a front end's request into events: a new message, or another take of the last one."""

import asyncio
import base64
import binascii
from dataclasses import dataclass, field
from datetime import timedelta

from hexflow.connectors.bots.attachments import MOST_FILES, Unusable, shrunk_picture
from hexflow.connectors.http.front_ends import Completion, Said
from hexflow.connectors.hub import Hub
from hexflow.schemas.event import Event, Payload
from hexflow.schemas.passing import Excerpt, Picture
from hexflow.schemas.takes import Retry, choice_event, retry_event
from hexflow.schemas.talk import Message, arrival_id, local_message, message_event, private
from hexflow.schemas.topics import COMMANDS, MESSAGES, REPLIES

SOURCE = "openai"
_LOOKED_BACK = 50
_A_MOMENT = timedelta(minutes=5)
_LONGEST_EXCERPT = 100_000


@dataclass
class ChatTurn:
    message: Event[Message]
    request: Event[Message] | Event[Retry]
    """The message itself, unless this is a resend."""
    apologies: list[str] = field(default_factory=list)
    """For the sender: which files she did not take in, and why."""


async def earlier_messages(hub: Hub, asked: Completion, account: str) -> list[Event[Message]]:
    """Their latest through this route, oldest first. A program's lone line follows none."""
    if len(asked.messages) == 1 and not asked.tools:
        return []
    await hub.caught_up(MESSAGES, REPLIES, COMMANDS)
    recent = await asyncio.to_thread(hub.store.recent, private(account), _LOOKED_BACK, live=True)
    return [each for each in recent if each.data.source == SOURCE]


def _is_resend(asked: Completion, last: Event[Message], hub: Hub) -> bool:
    # Open WebUI's first turn stands alone, as a program's would, but comes with tools on offer.
    is_first_again = bool(asked.tools) and hub.now() - last.time < _A_MOMENT
    is_same = last.data.source_id.startswith(asked.fingerprint)
    return is_same and (asked.has_earlier_turns or is_first_again)


async def begin_turn(
    hub: Hub, asked: Completion, account: str, earlier: list[Event[Message]]
) -> ChatTurn:
    """Hands over all that must come before the request, which the caller then submits."""
    said, last = asked.said, earlier[-1] if earlier else None
    if last and _is_resend(asked, last, hub):
        again = Retry(source=SOURCE, source_id=arrival_id())
        turn = ChatTurn(last, retry_event(again, (last.id,), key=last.key, at=hub.now()))
    else:
        message = local_message(
            source=SOURCE,
            source_id=f"{asked.fingerprint}-{arrival_id()}",
            user=hub.names.shown(account),
            account=account,
            text=said.text if said.text.strip() else "[sent a picture]",
        )
        event = message_event(
            message.model_copy(update={"pictures": len(said.files)}), at=hub.now()
        )
        turn = ChatTurn(event, event)
        if last:
            await _follow_their_choice(hub, last, asked.kept_reply)
    if said.files or said.excerpt:
        hub.pass_on(*await asyncio.to_thread(_attached, said, turn, hub.store.settings.llm.sees))
    return turn


async def _follow_their_choice(hub: Hub, last: Event[Message], kept: str) -> None:
    """Someone who swipes back to an earlier take says so only by carrying on from it."""
    takes = await asyncio.to_thread(hub.store.takes_of, [last.id])
    shown = "".join(kept.split())
    fitting = [t for t in takes if t.data.text and shown.startswith("".join(t.data.text.split()))]
    if len(takes) > 1 and fitting:
        chosen = max(fitting, key=lambda take: len(take.data.text))
        counting = await hub.reply_to(last.id)
        if counting and counting.data.text != chosen.data.text:
            await hub.submit(choice_event(chosen, at=hub.now()))


def _attached(said: Said, turn: ChatTurn, sees: bool) -> list[Event[Payload]]:
    events: list[Event[Payload]] = []
    if said.excerpt:
        events.append(turn.message.causes(Excerpt(text=said.excerpt[:_LONGEST_EXCERPT])))
    for number, address in enumerate(said.files):
        try:
            if number >= MOST_FILES:
                raise Unusable(f"I take {MOST_FILES} files at a time")
            events.append(turn.message.causes(Picture(jpeg=_jpeg(address, sees)), str(number)))
        except Unusable as problem:
            turn.apologies.append(f"(I can't see what you attached: {problem}.)")
    return events


def _jpeg(address: str, sees: bool) -> str:
    if not address:
        raise Unusable("here I take only text and pictures")
    if not sees:
        raise Unusable("my model is not set up to see pictures")
    if not address.startswith("data:"):
        raise Unusable("I need the picture itself, not its address")
    try:
        return shrunk_picture(base64.b64decode(address.partition(",")[2]))
    except (binascii.Error, ValueError) as error:
        raise Unusable("it is damaged") from error
