"""Hosts the engine on a thread of its own, for as long as a command needs it."""

import asyncio
import logging
import os
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import AsyncExitStack

from hexflow.connectors.control import ControlServer, Items
from hexflow.home.folder import Home
from hexflow.home.lock import Address, EngineLock
from hexflow.home.settings import Settings
from hexflow.runtime.engine import running_engine
from hexflow.runtime.operations import operations


class Host:
    """It takes over a lock that is already held, and releases it when the engine has stopped."""

    def __init__(
        self,
        home: Home,
        settings: Settings,
        lock: EngineLock,
        say: Callable[[str], None],
        *,
        command: str,
        parts: frozenset[str],
        on_stop: Callable[[], None] | None,
    ) -> None:
        # One busy thread would otherwise hold up each hop between the others by 5 ms.
        sys.setswitchinterval(0.0005)
        # Libraries log request lines and payloads, which may hold secrets or what people said.
        logging.getLogger().addHandler(logging.NullHandler())
        self._home, self._settings, self._lock, self._say = home, settings, lock, say
        self._command, self._parts, self._on_stop = command, parts, on_stop
        self._started: Future[Address] = Future()
        self._stop: Future[None] = Future()
        self._thread = threading.Thread(target=self._run, name="engine", daemon=True)

    def start(self) -> Address:
        self._thread.start()
        return self._started.result()

    def stop(self) -> None:
        self._stop.set_result(None)
        self._thread.join()

    def _run(self) -> None:
        try:
            asyncio.run(self._serve())
        except Exception as error:
            if self._started.done():
                raise
            self._started.set_exception(error)
        finally:
            self._lock.release()

    async def _stop_command(self) -> Items:
        """Whether the command will end. One that a person is using does not."""
        yield self._on_stop is not None
        if self._on_stop:
            self._on_stop()

    async def _serve(self) -> None:
        async with AsyncExitStack() as stack:
            engine = await stack.enter_async_context(
                running_engine(self._home, self._settings, self._say, parts=self._parts)
            )
            control = ControlServer(operations(engine) | {"stop": self._stop_command})
            port, digest = await control.start(), self._settings.digest()
            address = Address(os.getpid(), self._command, port, control.token, digest)
            stack.push_async_callback(control.stop)
            self._lock.publish(address)
            if self._command == "run":
                from hexflow.runtime.serving import serving

                await stack.enter_async_context(serving(engine))
            self._started.set_result(address)
            await asyncio.wrap_future(self._stop)
