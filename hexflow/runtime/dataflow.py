"""Runs the dataflow in a thread, and builds it afresh from the store if it crashes."""

import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar, cast

from tenacity import RetryCallState, Retrying, retry_if_exception_type

from hexflow.backoff import RestartBackoff
from hexflow.schemas.control import describe
from hexflow.stream.graph import Graph
from hexflow.stream.wiring import Wiring

T = TypeVar("T")


class PendingWork(deque[tuple[Callable[[], Any], Future[Any]]]):
    """Work for the moment between one run of a dataflow and the next."""

    def add(self, work: Callable[[], T]) -> Future[T]:
        self.append((work, done := Future[T]()))
        return done

    def do(self) -> None:
        while self:
            work, done = self.popleft()
            if done.set_running_or_notify_cancel():
                try:
                    done.set_result(work())
                except Exception as error:
                    done.set_exception(error)


class DataflowThread:
    def __init__(self, wire: Callable[[], Wiring], say: Callable[[str], None]) -> None:
        self._wire = wire
        self._say = say
        self._stopping = threading.Event()
        self._crash: str | None = None
        self._is_stale = False
        self._rewired = threading.Condition()
        self._between = PendingWork()
        self._wiring = wire()
        self._thread = threading.Thread(target=self._supervise, name="dataflow", daemon=True)
        self._thread.start()

    @property
    def trouble(self) -> str | None:
        return self._crash or self._wiring.trouble

    def graph(self) -> Graph:
        return self._wiring.graph()

    def stop(self) -> None:
        self._stopping.set()
        self._wiring.stop()
        self._thread.join()

    def rewire(self, patience: float) -> None:
        """End the flows' calls, and build the dataflow afresh. Waits until the old one is gone."""
        with self._rewired:
            self._is_stale = True
            self._wiring.stop()
            self._rewired.wait_for(lambda: not self._is_stale or self._stopping.is_set(), patience)

    def paused(self, work: Callable[[], T]) -> Future[T]:
        """Do something while no flow runs. The dataflow is then built afresh."""
        done = self._between.add(work)
        self.rewire(0)
        return done

    def _supervise(self) -> None:
        keep_running = Retrying(
            # A panic in Bytewax is not an Exception.
            retry=retry_if_exception_type(BaseException),
            after=self._report,
            wait=RestartBackoff(0.1, 30, stable_after=30),
            sleep=self._pause,
        )
        keep_running(self._run_until_stopped)

    def _run_until_stopped(self) -> None:
        while not self._stopping.is_set():
            with self._rewired:
                is_stale, self._is_stale = self._is_stale, False
                self._rewired.notify_all()
            if self._crash or is_stale:
                self._between.do()
                self._wiring, self._crash = self._wire(), None
            self._run()

    def _run(self) -> None:
        try:
            if not (self._stopping.is_set() or self._is_stale):
                self._wiring.run()
        finally:
            self._wiring.close()

    def _pause(self, seconds: float) -> None:
        self._stopping.wait(seconds)

    def _report(self, state: RetryCallState) -> None:
        cause = cause_of(state)
        if not self._crash:
            self._say(f"The flows stopped, and start again with nothing lost: {cause}")
        self._crash = cause


def cause_of(crash: RetryCallState) -> str:
    error = cast(BaseException, crash.outcome and crash.outcome.exception())
    while error.__cause__ and type(error).__module__.startswith("bytewax"):
        error = error.__cause__
    return describe(error)
