"""A camera at the other end of a WebSocket, such as a browser's."""

import asyncio
import io
import time
from contextlib import suppress

from fastapi import APIRouter, WebSocket, WebSocketDisconnect, status

from hexflow.connectors.bots.tasks import race
from hexflow.connectors.http.access import Access, subprotocol
from hexflow.connectors.sight.line import FRAMES_PER_SECOND, Shutter, shot_event
from hexflow.connectors.sight.ports import Port, Ports
from hexflow.errors import HexflowError, UsageError
from hexflow.schemas.sight import Frame
from hexflow.senses.pictures import BadPicture, open_picture


def sight_route(ports: Ports, *, access: Access) -> APIRouter:
    router = APIRouter()

    @router.websocket("/api/sight")
    async def sight(socket: WebSocket) -> None:
        if access.role(socket) != "owner":
            await socket.close(status.WS_1008_POLICY_VIOLATION)
            return
        await socket.accept(subprotocol(socket))
        # Starlette raises RuntimeError for a send that comes after the other end has closed.
        with suppress(WebSocketDisconnect, RuntimeError):
            try:
                with ports.opened("camera") as port:
                    await socket.send_json({"type": "ready", "rate": FRAMES_PER_SECOND})
                    await _serve(socket, port)
                await socket.send_json({"type": "off", "message": port.ending})
                await socket.close()
            except HexflowError as error:
                await socket.send_json({"type": "error", "message": str(error)})
                await socket.close(status.WS_1008_POLICY_VIOLATION)

    return router


async def _serve(socket: WebSocket, port: Port) -> None:
    looks: list[str] = []

    async def note_looks() -> None:
        async for look in port.looks():
            looks.append(look)

    await race(note_looks(), _receive(socket, port, looks))


async def _receive(socket: WebSocket, port: Port, looks: list[str]) -> None:
    shutter = Shutter()
    while (message := await socket.receive())["type"] == "websocket.receive":
        if (content := message.get("bytes")) is None:
            raise UsageError("Send each picture as one binary message, such as a JPEG.")
        if looks or shutter.is_due(time.monotonic()):
            look = looks.pop(0) if looks else ""
            if frame := await asyncio.to_thread(_frame, shutter, content, look):
                port.put(shot_event(frame))


def _frame(shutter: Shutter, content: bytes, look: str) -> Frame | None:
    try:
        return shutter.frame(open_picture(io.BytesIO(content)), time.monotonic(), look)
    except BadPicture as error:
        raise UsageError(f"That picture cannot be used: {error}.") from None
