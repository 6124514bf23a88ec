"""The dataflow's one source. It sleeps until an append or a finished model call wakes it."""

import threading
import time
from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Literal

from bytewax.inputs import DynamicSource, StatelessSourcePartition

from hexflow.log.interface import Log, Offsets, Partition, Record, Subscription
from hexflow.schemas.event import Event, Payload
from hexflow.schemas.talk import Partial
from hexflow.schemas.topics import HISTORY, Topic, topic_of

Priority = Literal["urgent", "usual", "spare time"]

BATCH = 100
_MOST_LIVE = 4096
_SPARE_AFTER_SECONDS = 0.1
_HEAD_START_SECONDS = 0.07
_SOUND_HEAD_START_SECONDS = 0.03
_REST_SECONDS = 0.25


@dataclass(frozen=True)
class Batch:
    """What one flow gets: records from its topics, or the result of its slow work."""

    flow: str
    records: Sequence[Record] = ()
    result: Future[Any] | None = None
    rest: Callable[[bool], None] | None = None
    """Says whether a live flow's next events may gather for a moment, to wake it less often."""


class Feed(DynamicSource[Batch], StatelessSourcePartition[Batch]):
    def __init__(self, log: Log) -> None:
        self._log = log
        self._wake = threading.Event()
        self._stopping = False
        self._results: deque[Batch] = deque()
        self._queues: dict[Priority, deque[tuple[str, Subscription]]] = defaultdict(deque)
        self._live: dict[str, deque[Record]] = {}
        self._watching = ExitStack()
        self._was_busy = False
        self._usual_from = self._spare_from = 0.0
        self._rests_until: dict[str, float] = {}
        self._voiced, self._voiced_at = "", 0.0

    def follow(
        self, flow: str, topics: Sequence[Topic], start: Offsets | str, priority: Priority
    ) -> None:
        self._queues[priority].append((flow, self._log.subscribe(topics, start, self._wake.set)))

    def follow_live(self, flow: str, wanted: Callable[[Event[Payload]], bool]) -> None:
        """New events only, short-lived ones too. If the flow falls far behind, the oldest go."""
        queue = self._live[flow] = deque(maxlen=_MOST_LIVE)

        def take(event: Event[Payload]) -> None:
            if wanted(event):
                queue.append(Record(Partition(topic_of(event).name), 0, event))
                if time.monotonic() >= self._rests_until.get(flow, 0):
                    self._wake.set()

        self._watching.enter_context(self._log.watch(take))

    def post(self, flow: str, result: Future[Any]) -> None:
        self._results.append(Batch(flow, result=result))
        self._wake.set()

    def stop(self) -> None:
        self._stopping = True
        self._wake.set()

    def unsubscribe(self) -> None:
        self._watching.close()
        for queue in self._queues.values():
            for _, subscription in queue:
                subscription.close()

    def build(self, step_id: str, worker_index: int, worker_count: int) -> "Feed":
        return self

    def next_batch(self) -> list[Batch]:
        if self._stopping:
            raise StopIteration
        self._wake.clear()
        now = time.monotonic()
        batches = self._ready(now)
        # One empty round first, so that the steps downstream finish before this thread sleeps.
        if not (batches or self._was_busy or self._stopping):
            ends = self._usual_from, self._spare_from, *self._rests_until.values()
            pauses = (end - now for end in ends if end > now)
            self._wake.wait(min(pauses, default=None))
        self._was_busy = bool(batches)
        return batches

    def next_awake(self) -> datetime:
        # Any time in the past means "at once"; None would add a millisecond to each hop.
        return datetime.fromtimestamp(0, UTC)

    def _ready(self, now: float) -> list[Batch]:
        """All that is urgent, and one batch of the rest, so that a reply waits for one at most."""
        batches = [
            Batch(flow, records)
            for flow, subscription in self._queues["urgent"]
            if (records := subscription.poll(BATCH))
        ]
        if batches and not self._was_busy:
            self._spare_from = now + _SPARE_AFTER_SECONDS
        # Threads share one interpreter, so the other flows would slow her prompt by all that they
        # do. They wait for it, but never for more than half of the time.
        if batches and now > self._usual_from + _HEAD_START_SECONDS:
            self._usual_from = now + _HEAD_START_SECONDS
        batches += [self._drain(flow, now) for flow, queue in self._live.items() if queue]
        while self._results:
            batches.append(self._results.popleft())
            if batches[-1].flow not in self._live:
                self._usual_from = min(self._usual_from, now)
        if now < self._usual_from:
            return batches
        if batch := self._next_in_turn("usual"):
            if batch.records[0].partition.topic == HISTORY.name:
                self._spare_from = now + _SPARE_AFTER_SECONDS
        elif now >= self._spare_from:
            batch = self._next_in_turn("spare time")
        return [*batches, batch] if batch else batches

    def _drain(self, flow: str, now: float) -> Batch:
        records = [self._live[flow].popleft() for _ in range(len(self._live[flow]))]
        for event in (record.event for record in records):
            draft = event.data if isinstance(event, Event) else None
            # Her first sound gets a head start too.
            if isinstance(draft, Partial) and draft.aloud and draft.reply_id != self._voiced:
                self._voiced = draft.reply_id
                if now > self._voiced_at + 2 * _SOUND_HEAD_START_SECONDS:
                    self._voiced_at, self._usual_from = now, now + _SOUND_HEAD_START_SECONDS

        def rest(may_wait: bool) -> None:
            self._rests_until[flow] = now + _REST_SECONDS * may_wait

        return Batch(flow, records, rest=rest)

    def _next_in_turn(self, priority: Priority) -> Batch | None:
        queue = self._queues[priority]
        for _ in range(len(queue)):
            flow, subscription = queue[0]
            queue.rotate(-1)
            if records := subscription.poll(BATCH):
                return Batch(flow, records)
        return None
