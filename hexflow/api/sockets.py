"""How a WebSocket of the owner's begins and ends."""

import asyncio
from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import Any

from fastapi import WebSocket, WebSocketDisconnect, status

from hexflow.api.access import PIN_NEEDED, Access, subprotocol
from hexflow.connectors.tasks import race
from hexflow.errors import HexflowError, UsageError

_CHECK_SECONDS = 0.5


async def serve_owner(
    socket: WebSocket, access: Access, work: Callable[[], Coroutine[Any, Any, None]]
) -> None:
    """Refuse anyone else. An error, or the end of the login, is said before the socket closes."""

    async def watch_login() -> None:
        while (role := access.role(socket)) == "owner":
            await asyncio.sleep(_CHECK_SECONDS)
        raise UsageError(PIN_NEEDED if role == "locked" else "This login has ended.")

    if access.role(socket) != "owner":
        await socket.close(status.WS_1008_POLICY_VIOLATION)
        return
    await socket.accept(subprotocol(socket))
    # Starlette raises RuntimeError for a send that comes after the other end has closed.
    with suppress(WebSocketDisconnect, RuntimeError):
        try:
            await race(work(), watch_login())
        except HexflowError as error:
            await socket.send_json({"type": "error", "message": str(error)})
            await socket.close(1008 if isinstance(error, UsageError) else 1011)
