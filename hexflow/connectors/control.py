"""How commands reach the engine: JSON lines on a loopback socket, with the lock file's token.

A connection carries one request. The answers are items, and then `done` or an error.
Meanwhile the command may tell the engine more: requests that are answered only if they fail.
"""

import asyncio
import hmac
import json
import secrets
import select
import socket
import sys
from collections.abc import AsyncGenerator, Callable, Generator, Mapping
from contextlib import aclosing, closing, suppress
from typing import Any

from hexflow.errors import HexflowError, UsageError
from hexflow.home.lock import Address
from hexflow.schemas.control import describe

Items = AsyncGenerator[Any, None]
Operation = Callable[..., Items]
_LONGEST_REQUEST = 64 * 2**20


class EngineGone(Exception):
    """The engine ended, perhaps in the middle of the request."""


class ControlServer:
    def __init__(self, operations: Mapping[str, Operation]) -> None:
        self.token = secrets.token_hex(16)
        self._operations = operations
        self._serving: set[asyncio.Task[Any]] = set()

    async def start(self) -> int:
        self._server = await asyncio.start_server(
            self._accept, "127.0.0.1", 0, limit=_LONGEST_REQUEST
        )
        return int(self._server.sockets[0].getsockname()[1])

    async def stop(self) -> None:
        self._server.close()
        for task in self._serving:
            task.cancel()
        await asyncio.gather(*self._serving, return_exceptions=True)

    def _accept(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        task = asyncio.create_task(self._serve(reader, writer))
        self._serving.add(task)
        task.add_done_callback(self._serving.discard)
        task.add_done_callback(lambda _: writer.close())

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(OSError, ValueError, EOFError):
            token = await asyncio.wait_for(reader.readexactly(len(self.token)), 10)
            if not hmac.compare_digest(token, self.token.encode()):
                return
            work = asyncio.create_task(self._answer(json.loads(await reader.readline()), writer))
            try:
                while told := await reader.readline():  # It ends when the command hangs up.
                    await self._obey(json.loads(told), writer)
            finally:
                work.cancel()
                await asyncio.gather(work, return_exceptions=True)

    async def _answer(self, request: dict[str, Any], writer: asyncio.StreamWriter) -> None:
        ending: dict[str, Any] = {"done": True}
        try:
            async with aclosing(self._begin(request)) as items:
                async for item in items:
                    writer.write(json.dumps({"item": item}).encode() + b"\n")
                    await writer.drain()
        except Exception as error:
            ending = _failure(error)
        writer.write(json.dumps(ending).encode() + b"\n")

    async def _obey(self, request: dict[str, Any], writer: asyncio.StreamWriter) -> None:
        try:
            async for _ in self._begin(request):
                pass
        except Exception as error:
            writer.write(json.dumps(_failure(error)).encode() + b"\n")

    def _begin(self, request: dict[str, Any]) -> Items:
        operation = self._operations.get(request["operation"])
        if operation is None:
            raise HexflowError("The running engine is older than this command. Restart it.")
        return operation(**request["arguments"])


def _failure(error: Exception) -> dict[str, Any]:
    return {"error": describe(error), "usage": isinstance(error, UsageError)}


class _Interruptible(socket.socket):
    """Windows holds Ctrl-C back for as long as a socket waits, so this one waits in steps."""

    def recv_into(self, *arguments: Any, **options: Any) -> int:
        while not select.select([self], [], [], 0.1)[0]:
            pass
        return super().recv_into(*arguments, **options)


_SOCKET = _Interruptible if sys.platform == "win32" else socket.socket


class Channel:
    """A request in progress. One thread may read its items while another tells."""

    def __init__(self, address: Address, operation: str, arguments: Mapping[str, Any]) -> None:
        self._connection = _SOCKET()
        try:
            self._connection.connect(("127.0.0.1", address.port))
        except OSError as error:
            self._connection.close()
            raise EngineGone from error
        self._connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        # If this fails, so does reading the items.
        with suppress(OSError):
            self._connection.sendall(address.token.encode() + _line(operation, arguments))

    def items(self) -> Generator[Any, None, None]:
        try:
            with self._connection.makefile("rb") as answers:
                for answer in map(json.loads, answers):
                    if "error" in answer:
                        raise (UsageError if answer["usage"] else HexflowError)(answer["error"])
                    if "done" in answer:
                        return
                    yield answer["item"]
        except (OSError, ValueError) as error:
            raise EngineGone from error
        raise EngineGone

    def tell(self, operation: str, **arguments: Any) -> None:
        """Have another operation run, without waiting for it. An error shows in the items."""
        try:
            self._connection.sendall(_line(operation, arguments))
        except OSError as error:
            raise EngineGone from error

    def hang_up(self) -> None:
        """The items end once the engine has done all that it was told."""
        with suppress(OSError):
            self._connection.shutdown(socket.SHUT_WR)

    def close(self) -> None:
        self._connection.close()


def request(
    address: Address, operation: str, arguments: Mapping[str, Any]
) -> Generator[Any, None, None]:
    with closing(Channel(address, operation, arguments)) as channel:
        yield from channel.items()


def _line(operation: str, arguments: Mapping[str, Any]) -> bytes:
    return json.dumps({"operation": operation, "arguments": arguments}).encode() + b"\n"


def health_at(address: Address) -> dict[str, str]:
    """Empty if no engine answers there."""
    try:
        return dict(*request(address, "health", {}))
    except EngineGone:
        return {}
