"""The steps that flows are wired from.

The commit order: a step's events, its dead letters and its flow's offsets reach the log in one
append. If the process dies before that, the records come again and give the same ids.
"""

import asyncio
import functools
import threading
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, replace
from typing import Any, Generic, Protocol, TypeVar

import bytewax.operators as op
from bytewax.dataflow import Dataflow, Stream
from bytewax.outputs import DynamicSink, StatelessSinkPartition
from bytewax.visualize import to_mermaid

from hexflow.errors import StorageError
from hexflow.log.interface import Log, Offsets, Partition, Progress, Unreadable, offsets_after
from hexflow.schemas.control import dead_letter
from hexflow.schemas.event import Event, Payload
from hexflow.schemas.topics import Topic
from hexflow.stream.feed import Batch, Feed, Priority
from hexflow.stream.pool import Pool

T = TypeVar("T")
Events = Sequence[Event[Payload]]
_RETRY_SECONDS = 1


@dataclass(frozen=True)
class Output:
    events: Events
    progress: Progress | None = None


class Stateful(Protocol):
    """A live flow's may also have `is_at_rest`, which is true while its events can wait."""

    def on_events(self, events: Iterable[Event[Payload]]) -> Events: ...

    def on_result(self, result: Future[Any]) -> Events: ...


class Wiring:
    """The one dataflow of a process, as flows add their steps to it."""

    def __init__(
        self,
        log: Log,
        loop: asyncio.AbstractEventLoop,
        say: Callable[[str], None],
        owns: Callable[[str, Partition], bool] = lambda flow, partition: True,
    ) -> None:
        self._owns = owns
        self.dataflow = Dataflow("hexflow")
        self.feed = Feed(log)
        self.trouble: str | None = None
        self._log = log
        self._loop = loop
        self._say = say
        self._inputs: list[tuple[str, str]] = []
        self._pools: list[Pool] = []
        self._stopping = threading.Event()
        self._batches = op.input("read_log", self.dataflow, self.feed)

    def read(
        self,
        flow: str,
        *topics: Topic,
        start: Offsets | None = None,
        priority: Priority = "usual",
        in_spare_time: Topic | None = None,
    ) -> Stream[Batch]:
        """A flow's batches: from `start`, or else from where its consumer group has come to."""
        self._inputs += [(topic.name, flow) for topic in (*topics, in_spare_time) if topic]
        position = flow if start is None else start
        self.feed.follow(flow, topics, position, priority)
        if in_spare_time:
            self.feed.follow(flow, [in_spare_time], position, "spare time")
        return self._stream_of(flow)

    def read_live(
        self, flow: str, *topics: Topic, only: Callable[[Event[Payload]], bool]
    ) -> Stream[Batch]:
        """What happens from now on. Such a flow has nothing to recover."""
        self._inputs += [(topic.name, flow) for topic in topics]
        payloads = tuple(payload for topic in topics for payload in topic.payloads)
        self.feed.follow_live(flow, lambda event: isinstance(event.data, payloads) and only(event))
        return self._stream_of(flow)

    def _stream_of(self, flow: str) -> Stream[Batch]:
        def own_part(batch: Batch) -> Batch | None:
            if batch.flow != flow:
                return None
            records = [record for record in batch.records if self._owns(flow, record.partition)]
            return replace(batch, records=records) if records or batch.result else None

        return op.filter_map(f"for_{flow}", self._batches, own_part)

    def pool(self, flow: str) -> Pool:
        self._pools.append(Pool(self._loop, functools.partial(self.feed.post, flow)))
        return self._pools[-1]

    def write(self, step: str, outputs: Stream[Output]) -> None:
        def append(output: Output) -> None:
            self._log.append(output.events, output.progress)

        self.sink(step, outputs, append)

    def sink(self, step: str, items: Stream[T], write: Callable[[T], None]) -> None:
        op.output(step, items, _Sink(lambda item: self._patiently(write, item)))

    def graph(self) -> str:
        """Bytewax's own drawing, with the topics that flows read in place of the one source."""
        steps = [line for line in to_mermaid(self.dataflow).splitlines() if "read_log" not in line]
        reads = [
            f'topic.{topic}(["{topic}"]) --> hexflow.for_{flow}' for topic, flow in self._inputs
        ]
        return "\n".join([*steps, *reads])

    def stop(self) -> None:
        self._stopping.set()
        self.feed.stop()

    def close(self) -> None:
        for pool in self._pools:
            pool.cancel_all()
        self.feed.unsubscribe()

    def _patiently(self, write: Callable[[T], None], item: T) -> None:
        # Once a write is given up, a later one must not commit offsets beyond it.
        while not (self.trouble and self._stopping.is_set()):
            try:
                write(item)
            except StorageError as error:
                if not self.trouble:
                    self._say(f"{error} Nothing is lost: she goes on once it works again.")
                self.trouble = str(error)
                self._stopping.wait(_RETRY_SECONDS)
            else:
                self.trouble = None
                return


def guarded(
    step: str, batches: Stream[Batch], read: Callable[[Sequence[Event[Any]]], Events]
) -> Stream[Output]:
    """Map each batch to new events. An event that fails becomes a dead letter, alone."""

    def attempt(events: Events) -> Events:
        try:
            return read(events)
        except Exception as error:
            if len(events) == 1:
                return [dead_letter(step, events[0].id, error)]
            return [output for event in events for output in attempt([event])]

    def handle(batch: Batch) -> Output:
        events, letters = _readable(step, batch)
        progress = Progress(batch.flow, offsets_after(batch.records))
        return Output([*attempt(events), *letters], progress)

    return op.map(step, batches, handle)


def stateful(step: str, batches: Stream[Batch], state: Stateful) -> Stream[Output]:
    """One key and one state, since Bytewax reorders across keys. The store is its recovery."""

    def handle(batch: Batch) -> list[Output]:
        if batch.result:
            outputs = state.on_result(batch.result)
        else:
            events, letters = _readable(step, batch)
            outputs = [*state.on_events(events), *letters]
            if batch.rest:
                batch.rest(getattr(state, "is_at_rest", False))
        return [Output(outputs)] if outputs else []

    keyed = op.key_on(f"key_for_{step}", batches, lambda batch: batch.flow)
    return op.key_rm(f"unkey_{step}", op.stateful(step, keyed, lambda _: _Logic(handle)))


def _readable(step: str, batch: Batch) -> tuple[Events, Events]:
    events = [record.event for record in batch.records]
    return (
        [event for event in events if isinstance(event, Event)],
        [dead_letter(step, e.id, e.as_error()) for e in events if isinstance(e, Unreadable)],
    )


class _Logic(op.StatefulLogic[Batch, Output, None]):
    def __init__(self, handle: Callable[[Batch], list[Output]]) -> None:
        self._handle = handle

    def on_item(self, value: Batch) -> tuple[list[Output], bool]:
        return self._handle(value), self.RETAIN

    def snapshot(self) -> None:
        return None


class _Sink(DynamicSink[T], StatelessSinkPartition[T], Generic[T]):
    def __init__(self, write: Callable[[T], None]) -> None:
        self._write = write

    def build(self, step_id: str, worker_index: int, worker_count: int) -> "_Sink[T]":
        return self

    def write_batch(self, items: list[T]) -> None:
        for item in items:
            self._write(item)
