"""Runs a plugin's flow as a dataflow of its own, so that no reply waits for it."""

import asyncio
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple, TypeVar

from tenacity import RetryCallState, Retrying, retry_if_exception_type

from hexflow.backoff import RestartBackoff
from hexflow.errors import HexflowError, StorageError, UsageError
from hexflow.flows.plugins.claims import group_of
from hexflow.flows.plugins.reading import Reader
from hexflow.log.interface import Log, Offsets, reached
from hexflow.memory.store import Store
from hexflow.runtime.dataflow import PendingWork, cause_of
from hexflow.schemas.topics import DURABLE_TOPICS
from hexflow.stream.operators import Streams
from hexflow.stream.wiring import Wiring

PATIENCE_SECONDS = 2.0
"""How long a command, an erasure or her exit waits for a plugin."""

T = TypeVar("T")


class _Run(NamedTuple):
    wiring: Wiring
    stream: Streams
    reader: Reader


class PluginThread:
    def __init__(
        self,
        name: str,
        flow: Callable[[Streams, Reader], None],
        log: Log,
        store: Store,
        say: Callable[[str], None],
        *,
        rereads: bool,
    ) -> None:
        """Raises if the flow cannot be built. One that `rereads` starts each run at offset 0."""
        self._rereads = rereads
        self._name, self._flow, self._log, self._store, self._say = name, flow, log, store, say
        self._loop = asyncio.get_running_loop()
        self._changed = threading.Condition()
        self._running: _Run | None = None
        self._is_on = self._is_closed = self._is_stale = False
        self._waited = 0.0
        """For how long it has been waited for since it was last level with the log."""
        self._crash: str | None = None
        self._between = PendingWork()
        self._last_given = ""
        wiring, stream, _ = self._wired()
        wiring.close()
        if not stream.reads:
            raise UsageError("Its flow reads no topic.")
        self.graph = wiring.graph()
        self.reads = [topic for topic in DURABLE_TOPICS if topic in dict(stream.reads)]
        self._thread = threading.Thread(target=self._supervise, name=group_of(name), daemon=True)
        self._thread.start()

    @property
    def trouble(self) -> str | None:
        is_slow = self._waited > PATIENCE_SECONDS
        with suppress(StorageError):
            if (self._crash or is_slow) and self._has_read(self._log.ends(self.reads)):
                self._crash, self._waited, is_slow = None, 0, False
        return self._crash or (f"The plugin {self._name} is behind the log." if is_slow else None)

    def switch(self, *, on: bool) -> None:
        with self._changed:
            self._is_on = on
            if not on:
                self._end_run()
            self._changed.notify_all()

    def forget(self, ids: Sequence[str]) -> None:
        """If its state may hold any of these events, make it again without them."""
        with self._changed:
            if self._running and self._running.reader.has_given(ids):
                self._end_run()

    async def settle(self) -> None:
        """Wait for it to read what is in the log, unless it is known to be failing or slow."""
        first, since = self._log.ends(self.reads), time.monotonic() - self._waited
        while not self.trouble:
            if self._has_read(first) or self._has_read(self._log.ends(self.reads)):
                self._waited = 0
                return
            await asyncio.sleep(0.01)
            self._waited = time.monotonic() - since

    async def paused(self, work: Callable[[], T]) -> T:
        """Do something while the flow stands still. It then starts afresh."""
        with self._changed:
            done = self._between.add(work)
            self._end_run()
            self._changed.notify_all()
        result = asyncio.wrap_future(done)
        await asyncio.wait([result], timeout=PATIENCE_SECONDS)
        if done.cancel():
            raise HexflowError(f"The plugin {self._name} is busy with an event. Stop her first.")
        return await result

    async def letters_afresh(self) -> dict[str, str]:
        """Read the log again, and give the cause of each dead letter that comes of it, by id."""
        if not self._is_on:
            raise HexflowError(f"The plugin {self._name} does not run its flow on this worker.")
        await self.paused(lambda: setattr(self, "_crash", None))
        goal = self._log.ends(self.reads)
        while not self._crash:
            with self._changed:
                if self._has_read(goal) or self._has_read(self._log.ends(self.reads)):
                    if self._running and self._is_on:
                        return dict(self._running.stream.letters)
                    break
            await asyncio.sleep(0.01)
        raise HexflowError(self._crash or f"The plugin {self._name} has stopped.")

    def close(self) -> None:
        self._is_closed = True
        self.switch(on=False)
        self._thread.join(max(0, PATIENCE_SECONDS - self._waited))
        if run := self._running:
            run.wiring.abandon()

    def _has_read(self, goal: Offsets) -> bool:
        if not self._is_on:
            return True
        if not self._rereads:
            return reached(self._log.committed(group_of(self._name)), goal)
        with self._changed:
            run = None if self._is_stale else self._running
        return run is not None and reached(run.stream.committed, goal)

    def _end_run(self) -> None:
        if self._running:
            self._is_stale = True
            self._running.wiring.stop()

    def _wired(self) -> _Run:
        wiring, reader = Wiring(self._log, self._loop, self._say), Reader(self._log, self._store)
        stream = wiring.flow(group_of(self._name))
        try:
            self._flow(stream, reader)
        except BaseException:
            wiring.close()
            raise
        return _Run(wiring, stream, reader)

    def _supervise(self) -> None:
        keep_running = Retrying(
            # A panic in Bytewax is not an Exception.
            retry=retry_if_exception_type(BaseException),
            after=self._report,
            wait=RestartBackoff(1, 300, stable_after=300),
            sleep=self._pause,
        )
        keep_running(self._run_until_closed)

    def _run_until_closed(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._is_on or self._is_closed or self._between)
            if self._is_closed:
                return
            self._between.do()
            run = self._wired()
            try:
                with self._changed:
                    self._running = run
                if self._is_on and not self._between:
                    run.wiring.run()
            finally:
                with self._changed:
                    self._running, self._is_stale = None, False
                self._last_given = run.reader.latest_id
                run.wiring.close()

    def _pause(self, seconds: float) -> None:
        with self._changed:
            self._changed.wait_for(lambda: self._is_closed or self._between, seconds)

    def _report(self, state: RetryCallState) -> None:
        where = f" at the event {self._last_given}" if self._last_given else ""
        line = f"The plugin {self._name} stopped{where}, and starts again. {cause_of(state)}"
        if line != self._crash and not self._is_closed:
            self._say(line)
        self._crash = line
