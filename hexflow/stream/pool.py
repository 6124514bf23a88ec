"""Runs slow work beside the dataflow, so that no operator blocks."""

import asyncio
from collections.abc import Callable, Coroutine
from concurrent.futures import Future
from typing import Any, TypeVar

T = TypeVar("T")


class Pool:
    """Work runs on the engine's loop. A finished future comes back to its flow as an item."""

    def __init__(
        self, loop: asyncio.AbstractEventLoop, post: Callable[[Future[Any]], None]
    ) -> None:
        self._loop = loop
        self._post = post
        self._running: set[Future[Any]] = set()

    def start(self, work: Coroutine[Any, Any, T]) -> Future[T]:
        future = asyncio.run_coroutine_threadsafe(work, self._loop)
        self._running.add(future)
        future.add_done_callback(self._finished)
        return future

    def cancel_all(self) -> None:
        for future in self._running.copy():
            future.cancel()

    def _finished(self, future: Future[Any]) -> None:
        self._running.discard(future)
        if not future.cancelled():
            self._post(future)
