"""The desktop overlay's socket: the owner's private chat, and which senses are live."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated, Literal

from fastapi import APIRouter, WebSocket, WebSocketDisconnect, status
from pydantic import Field, TypeAdapter, ValidationError

from hexflow.api.access import Access, subprotocol
from hexflow.api.app import Filled, Name
from hexflow.commands.hub import Hub, Outbound
from hexflow.connectors.tasks import race
from hexflow.errors import HexflowError, UsageError
from hexflow.schemas import voice
from hexflow.schemas.event import Event, Frozen, holds
from hexflow.schemas.places import Place
from hexflow.schemas.sight import Sense
from hexflow.schemas.talk import (
    OWNER,
    TERMINAL,
    Notice,
    Partial,
    Reply,
    local_message,
    message_event,
)

SOURCE = "desktop"

_BEAT_SECONDS = 0.5


class _Say(Frozen):
    type: Literal["say"]
    id: Name
    text: Filled


class _Shown(Frozen):
    type: Literal["shown"]
    id: Name


class _Request(Frozen):
    type: Literal["senses_off", "login"]


_NOTE: TypeAdapter[_Say | _Shown | _Request] = TypeAdapter(
    Annotated[_Say | _Shown | _Request, Field(discriminator="type")]
)


@dataclass(frozen=True)
class OverlayContext:
    """What the overlay needs of the engine, besides the hub."""

    owner: str
    name: Callable[[], str]
    live: Callable[[], list[Sense]]
    senses_off: Callable[[], Awaitable[None]]


def desktop_route(hub: Hub, access: Access, overlay: OverlayContext) -> APIRouter:
    router = APIRouter()

    @router.websocket("/api/desktop")
    async def desktop(socket: WebSocket) -> None:
        # A refused handshake could not tell a wrong token from a wrong host name.
        await socket.accept(subprotocol(socket))
        # Starlette raises RuntimeError for a send that comes after the other end has closed.
        with suppress(WebSocketDisconnect, RuntimeError):
            if access.role(socket) == "owner":
                await _OverlaySocket(socket, hub, access, overlay).run()
            await socket.send_json({"type": "refused"})
            await socket.close(status.WS_1008_POLICY_VIOLATION)

    return router


class _OverlaySocket:
    def __init__(
        self, socket: WebSocket, hub: Hub, access: Access, overlay: OverlayContext
    ) -> None:
        self._socket, self._hub, self._access, self._overlay = socket, hub, access, overlay
        self._unshown: dict[str, Event[Reply]] = {}
        self._place = Place("private", OWNER, hub.store.default_character())

    async def run(self) -> None:
        """It returns if the login ends, and raises if the socket does."""
        await self._hello()
        with self._hub.listen() as outbound:
            await race(self._beat(), self._receive(), self._relay(outbound))

    async def _hello(self) -> None:
        hello = {"name": self._overlay.name(), "avatar_token": self._access.avatar_token}
        await self._socket.send_json({"type": "hello", **hello})

    async def _beat(self) -> None:
        while self._access.role(self._socket) == "owner":
            if (default := self._hub.store.default_character()) != self._place.character:
                self._place = Place("private", OWNER, default)
                await self._hello()
            hearing = ["microphone"] if self._place.conversation in self._hub.calls else []
            live = [*hearing, *self._overlay.live()]
            await self._socket.send_json({"type": "senses", "live": live})
            await asyncio.sleep(_BEAT_SECONDS)

    async def _receive(self) -> None:
        while (frame := await self._socket.receive())["type"] == "websocket.receive":
            try:
                await self._obey(_read(frame.get("text") or ""))
            except HexflowError as error:
                await self._socket.send_json({"type": "error", "message": str(error)})
        raise WebSocketDisconnect

    async def _obey(self, note: _Say | _Shown | _Request) -> None:
        if isinstance(note, _Say):
            user = self._overlay.owner
            said = local_message(
                source=SOURCE,
                source_id=note.id,
                user=user,
                account=OWNER,
                text=note.text,
                character=self._place.character,
            )
            await self._hub.receive(message_event(said, at=self._hub.now()))
            await self._socket.send_json({"type": "taken", "id": note.id})
        elif isinstance(note, _Shown):
            if reply := self._unshown.pop(note.id, None):
                await self._hub.delivered(reply)
        elif note.type == "senses_off":
            await self._overlay.senses_off()
        else:
            await self._socket.send_json({"type": "login", "code": self._access.new_link()})

    async def _relay(self, outbound: asyncio.Queue[Outbound]) -> None:
        left = await self._hub.outbox(SOURCE) + await self._hub.unasked(
            self._place.conversation, TERMINAL
        )
        for reply in sorted(left, key=lambda reply: reply.time):
            await self._offer(reply)
        while True:
            await self._offer(await outbound.get())

    async def _offer(self, event: Outbound) -> None:
        data = event.data
        # Her remarks on what she sees are addressed to the terminal, on the same machine.
        is_unasked = isinstance(data, Reply) and data.occasion and data.source == TERMINAL
        if event.key != self._place.conversation or not (
            is_unasked or data.source in (SOURCE, voice.SOURCE)
        ):
            return
        if isinstance(data, Partial):
            words = {"id": data.reply_id, "text": data.shown, "done": False}
        elif isinstance(data, Notice):
            words = {"id": data.reply_id, "text": data.text or data.reason, "done": False}
        else:
            words = {"id": event.id, "text": data.text or data.reason, "done": True}
        # A voice chat delivers its own replies.
        if holds(event, Reply) and data.source != voice.SOURCE:
            self._unshown[event.id] = event
        await self._socket.send_json({"type": "words", **words})


def _read(text: str) -> _Say | _Shown | _Request:
    try:
        return _NOTE.validate_json(text)
    except ValidationError:
        raise UsageError(
            "Send JSON whose `type` is say (with `id` and `text`), shown, senses_off or login."
        ) from None
