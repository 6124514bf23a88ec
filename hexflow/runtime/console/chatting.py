"""The console's side of the owner's private conversation."""

import asyncio
from typing import Any

from hexflow.connectors.control import Items
from hexflow.connectors.terminal.chat import SOURCE as TERMINAL
from hexflow.errors import UsageError
from hexflow.memory.paging import Cursor, talk_page
from hexflow.runtime.engine import Engine
from hexflow.schemas.control import Erasure, Stop, command_event
from hexflow.schemas.event import Event, Payload, holds
from hexflow.schemas.talk import (
    OWNER,
    Message,
    Notice,
    Partial,
    Reply,
    local_message,
    message_event,
    private,
)
from hexflow.schemas.topics import COMMANDS, MESSAGES, REPLIES
from hexflow.schemas.voice import SOURCE as VOICE

SOURCE = "console"

_CONVERSATION = private(OWNER)


class Chatting:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._hub = engine.hub

    async def chat_feed(self) -> Items:
        """The last page, and then each new event. After an erasure, the page is given anew."""
        with self._hub.following(_is_shown) as events:
            yield await self._opening()
            async for event in events:
                if holds(event, Erasure):
                    yield await self._opening()
                elif holds(event, Reply):
                    yield self._hub.fit(event).as_dict()
                else:
                    yield event.as_dict()

    async def chat_earlier(self, before: Cursor) -> Items:
        yield await asyncio.to_thread(self._page, before)

    async def chat_send(self, id: str, text: str) -> Items:
        """The same id is the same message, so a phone may send it again."""
        if not text.strip():
            raise UsageError("The message is empty.")
        owner = self._engine.settings.owner.name
        said = local_message(source=SOURCE, source_id=id, user=owner, account=OWNER, text=text)
        self._engine.wake_models()
        self._engine.sight.attend()
        yield await self._hub.receive(message_event(said, at=self._hub.now()))

    async def chat_stop(self, message_ids: list[str]) -> Items:
        stops = (Stop(message_id=each) for each in message_ids)
        now = self._hub.now()
        yield await self._hub.submit(*(command_event(s, key=_CONVERSATION, at=now) for s in stops))

    async def chat_shown(self, reply_ids: list[str]) -> Items:
        for reply in await self._undelivered():
            if reply.id in reply_ids:
                await self._hub.delivered(reply)
                yield reply.id

    async def _undelivered(self) -> list[Event[Reply]]:
        """Its own replies, and what waits for the owner to open another local chat."""
        replies = await self._hub.outbox(SOURCE)
        for source in () if _CONVERSATION in self._hub.calls else (TERMINAL, VOICE):
            replies += await self._hub.unasked(_CONVERSATION, source)
        return replies

    async def _opening(self) -> dict[str, Any]:
        await self._hub.caught_up(MESSAGES, REPLIES, COMMANDS)
        page = await asyncio.to_thread(self._page, None)
        owed = await asyncio.to_thread(self._hub.store.owed)
        shown = {event["id"] for event in page["events"]}
        page["events"] += [r.as_dict() for r in await self._undelivered() if r.id not in shown]
        return page | {
            "type": "opening",
            "name": self._engine.persona.current().name,
            "owed": [message.id for message in owed if message.key == _CONVERSATION],
        }

    def _page(self, before: Cursor | None) -> dict[str, Any]:
        messages, replies, following = talk_page(self._hub.store, _CONVERSATION, before)
        events: list[Event[Payload]] = [*messages, *map(self._hub.fit, replies)]
        events.sort(key=lambda event: event.time)
        return {"events": [event.as_dict() for event in events], "next": following}


def _is_shown(event: Event[Payload]) -> bool:
    is_talk = isinstance(event.data, Message | Partial | Notice | Reply)
    return holds(event, Erasure) or (is_talk and event.key == _CONVERSATION)
