"""A camera at the other end of a WebSocket, such as a browser's."""

import asyncio
import io
import time

from fastapi import APIRouter, WebSocket

from hexflow.api.sockets import serve_owner
from hexflow.connectors.tasks import race
from hexflow.errors import UsageError
from hexflow.features.vision.capture.frames import FRAMES_PER_SECOND, MotionFilter
from hexflow.features.vision.ports import Port
from hexflow.features.vision.sight import Sight
from hexflow.models.pictures import BadPicture, open_picture
from hexflow.runtime.engine import Engine
from hexflow.schemas.sight import Frame, shot_event


def routes(engine: Engine) -> APIRouter:
    ports = engine.part(Sight).ports
    router = APIRouter()

    @router.websocket("/api/sight")
    async def sight(socket: WebSocket) -> None:
        async def watch() -> None:
            with ports.opened("camera") as port:
                await socket.send_json({"type": "ready", "rate": FRAMES_PER_SECOND})
                await _serve(socket, port)
            await socket.send_json({"type": "off", "message": port.ending})
            await socket.close()

        await serve_owner(socket, engine.access, watch)

    return router


async def _serve(socket: WebSocket, port: Port) -> None:
    looks: list[str] = []

    async def note_looks() -> None:
        async for look in port.looks():
            looks.append(look)

    await race(note_looks(), _receive(socket, port, looks))


async def _receive(socket: WebSocket, port: Port, looks: list[str]) -> None:
    motion_filter = MotionFilter()
    while (message := await socket.receive())["type"] == "websocket.receive":
        if (content := message.get("bytes")) is None:
            raise UsageError("Send each picture as one binary message, such as a JPEG.")
        if looks or motion_filter.is_due(time.monotonic()):
            look = looks.pop(0) if looks else ""
            if frame := await asyncio.to_thread(_frame, motion_filter, content, look):
                port.put(shot_event(frame))


def _frame(motion_filter: MotionFilter, content: bytes, look: str) -> Frame | None:
    try:
        return motion_filter.frame(open_picture(io.BytesIO(content)), time.monotonic(), look)
    except BadPicture as error:
        raise UsageError(f"That picture cannot be used: {error}.") from None
