"""The dataflow's one source. It sleeps until an append or a finished task wakes it."""

import threading
import time
from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import takewhile
from typing import Any, Literal

from bytewax.inputs import DynamicSource, StatelessSourcePartition

from hexflow.log.interface import Log, Offsets, Partition, Record, Subscription
from hexflow.schemas.event import Event, Payload
from hexflow.schemas.talk import Partial
from hexflow.schemas.topics import HISTORY, Topic, topic_of

Priority = Literal["urgent", "usual", "spare time"]

BATCH = 100
_BATCH_AMID_TALK = 10
_TALK_SECONDS = 30
_MOST_LIVE = 4096
_SPARE_AFTER_SECONDS = 0.1
_HEAD_START_SECONDS = 0.07
_SOUND_HEAD_START_SECONDS = 0.03
_REST_SECONDS = 0.25


@dataclass(frozen=True)
class Batch:
    """Records for one of the dataflow's inputs."""

    step: str
    records: Sequence[Record]
    ahead: Sequence[Record] = ()
    """Those that were read with them, and come next."""


@dataclass(frozen=True)
class Wakeup:
    """For one key of a keyed step, with the result of its task if one has finished."""

    step: str
    key: str
    result: Future[Any] | None = None


@dataclass
class _Input:
    step: str
    subscription: Subscription
    is_ready: Callable[[Record], bool]
    held: list[Record]
    most: int | None = None
    """In one round."""
    is_history: bool = False

    def poll(self, limit: int = BATCH) -> Batch | None:
        """The next records, up to the first that has to wait."""
        records = self.held or self.subscription.poll(limit)
        ready = list(takewhile(self.is_ready, records[: self.most]))
        self.held = records[len(ready) :]
        return Batch(self.step, ready, self.held) if ready else None


class Feed(DynamicSource[Batch | Wakeup], StatelessSourcePartition[Batch | Wakeup]):
    """Bytewax asks it for a round of items only when the last round has passed every step."""

    def __init__(self, log: Log, end_round: Callable[[], None]) -> None:
        self._log = log
        self._end_round = end_round
        self._wake = threading.Event()
        self._stopping = False
        self._wakeups: deque[Wakeup] = deque()
        self._inputs: dict[Priority, deque[_Input]] = defaultdict(deque)
        self._live: dict[str, deque[Record]] = {}
        self._following = ExitStack()
        self._usual_from = self._spare_from = self._talk_until = 0.0
        self._rests_until: dict[str, float] = {}
        self._voiced, self._voiced_at = "", 0.0

    def follow(
        self,
        step: str,
        topics: Sequence[Topic],
        start: Offsets | str,
        priority: Priority,
        is_ready: Callable[[Record], bool],
        first: Sequence[Event[Payload]] = (),
        most: int | None = None,
    ) -> None:
        subscription = self._log.subscribe(topics, start, self._wake.set)
        self._following.callback(subscription.close)
        held = [*map(_record, first)]
        is_history = list(topics) == [HISTORY]
        self._inputs[priority].append(_Input(step, subscription, is_ready, held, most, is_history))

    def follow_live(self, step: str, is_wanted: Callable[[Event[Payload]], bool]) -> None:
        """New events only, short-lived ones too. If the flow falls far behind, the oldest go."""
        queue = self._live[step] = deque(maxlen=_MOST_LIVE)

        def take(event: Event[Payload]) -> None:
            if is_wanted(event):
                queue.append(_record(event))
                if time.monotonic() >= self._rests_until.get(step, 0):
                    self._wake.set()

        self._following.enter_context(self._log.watch(take))

    def post(self, wakeup: Wakeup) -> None:
        self._wakeups.append(wakeup)
        self._wake.set()

    def rest(self, step: str, *, may_wait: bool) -> None:
        """Let a live input's next events gather for a moment, so that they wake it less often."""
        self._rests_until[step] = time.monotonic() + _REST_SECONDS if may_wait else 0

    def end_head_start(self) -> None:
        self._usual_from = min(self._usual_from, time.monotonic())

    def hurry(self) -> None:
        """A reply that waits for the other flows gains nothing by a head start on them."""
        self._usual_from = time.monotonic()
        self._wake.set()

    def stop(self) -> None:
        self._stopping = True
        self._wake.set()

    def unsubscribe(self) -> None:
        self._following.close()

    def build(self, step_id: str, worker_index: int, worker_count: int) -> "Feed":
        return self

    def next_batch(self) -> list[Batch | Wakeup]:
        self._end_round()
        has_slept = False
        while True:
            self._wake.clear()
            if self._stopping:
                raise StopIteration
            now = time.monotonic()
            if items := self._ready(now, has_slept=has_slept):
                return items
            ends = self._usual_from, self._spare_from, *self._rests_until.values()
            self._wake.wait(min((end - now for end in ends if end > now), default=None))
            has_slept = True

    def next_awake(self) -> datetime:
        # Any time in the past means "at once"; None would add a millisecond to each hop.
        return datetime.fromtimestamp(0, UTC)

    def _ready(self, now: float, *, has_slept: bool) -> list[Batch | Wakeup]:
        """All that is urgent, and one batch of the rest, so that a reply waits for one at most."""
        items: list[Batch | Wakeup] = [
            batch for each in self._inputs["urgent"] if (batch := each.poll())
        ]
        if items:
            self._talk_until = now + _TALK_SECONDS
        if items and has_slept:
            self._spare_from = now + _SPARE_AFTER_SECONDS
        # Threads share one interpreter, so the other flows would slow her prompt by all that they
        # do. They wait for it, but never for more than half of the time.
        if items and now > self._usual_from + _HEAD_START_SECONDS:
            self._usual_from = now + _HEAD_START_SECONDS
        items += [self._drain(step, now) for step, queue in self._live.items() if queue]
        while self._wakeups:
            items.append(self._wakeups.popleft())
        if now < self._usual_from:
            return items
        if batch := self._next_in_turn("usual"):
            if batch.records[0].partition.topic == HISTORY.name:
                self._spare_from = now + _SPARE_AFTER_SECONDS
        elif now >= self._spare_from:
            batch = self._next_in_turn("spare time")
        return [*items, batch] if batch else items

    def _drain(self, step: str, now: float) -> Batch:
        records = [self._live[step].popleft() for _ in range(len(self._live[step]))]
        for event in (record.event for record in records):
            draft = event.data if isinstance(event, Event) else None
            # Her first sound gets a head start too.
            if isinstance(draft, Partial) and draft.aloud and draft.reply_id != self._voiced:
                self._voiced = draft.reply_id
                if now > self._voiced_at + 2 * _SOUND_HEAD_START_SECONDS:
                    self._voiced_at, self._usual_from = now, now + _SOUND_HEAD_START_SECONDS
        return Batch(step, records)

    def _next_in_turn(self, priority: Priority) -> Batch | None:
        inputs = self._inputs[priority]
        for _ in range(len(inputs)):
            inputs.rotate(-1)
            # A message that comes meanwhile waits for the batch.
            is_small = inputs[-1].is_history and time.monotonic() < self._talk_until
            if batch := inputs[-1].poll(_BATCH_AMID_TALK if is_small else BATCH):
                return batch
        return None


def _record(event: Event[Payload]) -> Record:
    return Record(Partition(topic_of(event).name), 0, event)
