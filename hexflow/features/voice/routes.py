"""A voice chat whose microphone and speaker are at the other end of a WebSocket."""

import asyncio
import re
from collections.abc import AsyncIterator
from typing import Annotated, Literal

from fastapi import APIRouter, WebSocket
from pydantic import Field, NonNegativeInt, TypeAdapter, ValidationError

from hexflow.api.sockets import serve_owner
from hexflow.commands.hub import Hub
from hexflow.connectors.tasks import race
from hexflow.errors import UsageError
from hexflow.features.voice.calls import CallSetup, VoiceCall
from hexflow.features.voice.devices.line import AudioLine, Participant
from hexflow.features.voice.devices.samples import from_pcm
from hexflow.runtime.engine import Engine
from hexflow.schemas.event import Event, Frozen, Payload, holds
from hexflow.schemas.talk import Reply
from hexflow.schemas.voice import RATE, Played, Turn

_LEAD_SECONDS = 2
_LONGEST_NAME = 1000


class _Report(Frozen):
    type: Literal["played"]
    reply_id: str = Field(max_length=100)
    characters: NonNegativeInt
    done: bool = False


class _Key(Frozen):
    type: Literal["key"]
    held: bool


_NOTE: TypeAdapter[_Report | _Key] = TypeAdapter(
    Annotated[_Report | _Key, Field(discriminator="type")]
)


def routes(engine: Engine) -> APIRouter:
    hub, owner = engine.hub, engine.settings.owner
    router = APIRouter()

    @router.websocket("/api/voice")
    async def voice(
        socket: WebSocket, user: str | None = None, character: str | None = None, chat: str = ""
    ) -> None:
        async def talk() -> None:
            name = owner.name if user is None else user
            if len(name) > _LONGEST_NAME:
                raise UsageError(f"`user` may have {_LONGEST_NAME} characters at most.")
            account = hub.account_named(name)
            hers = await asyncio.to_thread(engine.characters.named, character)
            if not re.fullmatch("((chat|story)-[a-z0-9]{1,64})?", chat):
                raise UsageError("`chat` is no chat's id.")
            caller = Participant(account, hub.names.shown(account), owner.zone, hers, chat)
            await engine.part(CallSetup).prepare(caller.conversation)
            await _converse(socket, hub, caller)

        await serve_owner(socket, engine.access, talk)

    return router


async def _converse(socket: WebSocket, hub: Hub, caller: Participant) -> None:
    line = AudioLine(caller)
    async with VoiceCall(hub, caller.conversation, frozenset([line.name])).connected() as events:
        await socket.send_json({"type": "ready", "rate": RATE})
        try:
            await race(_receive(socket, hub, caller, line), _send(socket, hub, line, events))
        finally:
            hub.pass_on(line.end())


async def _receive(socket: WebSocket, hub: Hub, caller: Participant, line: AudioLine) -> None:
    clock = asyncio.get_running_loop().time
    heard_until = clock()
    while (message := await socket.receive())["type"] == "websocket.receive":
        if (pcm := message.get("bytes")) is not None:
            if len(pcm) % 2:
                raise UsageError("Send whole samples: 16 kHz, mono, 16-bit, little-endian.")
            hub.pass_on(*line.hear(from_pcm(pcm)))
            # Hearing has no queue for a sender that is faster than speech, so that one waits.
            heard_until = max(heard_until, clock()) + len(pcm) / 2 / RATE
            await asyncio.sleep(max(0, heard_until - clock() - _LEAD_SECONDS))
        elif isinstance(note := _read(message["text"]), _Key):
            line.held = note.held
        else:
            hub.pass_on(caller.report(Played(**note.model_dump(exclude={"type"}))))


def _read(text: str) -> _Report | _Key:
    try:
        return _NOTE.validate_json(text)
    except ValidationError:
        raise UsageError(
            'Send {"type": "played", "reply_id", "characters", "done"} or {"type": "key", "held"}.'
        ) from None


async def _send(
    socket: WebSocket, hub: Hub, line: AudioLine, events: AsyncIterator[Event[Payload]]
) -> None:
    async for event in events:
        if holds(event, Turn):
            line.pace(in_a_turn=event.data.state != "idle")
        await socket.send_text(event.as_json())
        if holds(event, Reply):
            await asyncio.shield(hub.delivered(event))
