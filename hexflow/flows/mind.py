"""messages, replies, thoughts, commands -> mind, and the replies that timers call for"""

import asyncio
from collections.abc import Callable

from hexflow.agency.background.clock import Clock
from hexflow.agency.background.narrating import Narrator
from hexflow.agency.replies.guarding import fit_to_send
from hexflow.errors import StorageError
from hexflow.flows.feed import Batch
from hexflow.flows.steps import Wiring, stateful
from hexflow.log.interface import Log, Progress, offsets_after
from hexflow.memory.inner import has_step, ledger_of
from hexflow.memory.store import Store
from hexflow.mind.inner.stepping import INPUTS, step
from hexflow.schemas.control import Erasure, dead_letter
from hexflow.schemas.event import Event, Payload, holds
from hexflow.schemas.inner import Entry, Nature, Plan
from hexflow.schemas.talk import Reply
from hexflow.schemas.topics import COMMANDS, MIND, MIND_INPUTS, REPLIES
from hexflow.senses.emotion import EmotionReader
from hexflow.sinks.memory import MemorySink

NAME = "mind"


class Keeper:
    """The one writer of `mind`. Its state is the store, which it writes ahead of the sink."""

    def __init__(
        self,
        log: Log,
        store: Store,
        sink: MemorySink,
        emotions: EmotionReader,
        nature_at: Callable[[str], Nature | None],
    ) -> None:
        self._log = log
        self._store = store
        self._sink = sink
        self._feel = lambda text: emotions.read([text])[0]
        self._nature_at = nature_at

    def consume(self, batch: Batch) -> None:
        """It can be called again after a failure: an input that has its step is passed over."""
        run: list[Event[Payload]] = []
        for event in (record.event for record in batch.records):
            # The sink reports an event that cannot be read.
            if isinstance(event, Event) and isinstance(event.data, INPUTS):
                if holds(event, Erasure):
                    self._take(run)
                    self._sink.write_ahead([event])
                    run = []
                run.append(event)
        self._take(run, Progress(batch.flow, offsets_after(batch.records)))

    def _take(self, inputs: list[Event[Payload]], progress: Progress | None = None) -> None:
        ledger, outputs = ledger_of(self._store), list[Event[Payload]]()
        for event in inputs:
            if has_step(self._store, event.id):
                continue
            try:
                outputs += step(ledger, event, self._nature_at(event.id), self._feel)
            except StorageError:
                raise
            except Exception as error:
                outputs.append(dead_letter(NAME, event.id, error))
        outputs = [fit_to_send(self._store, e) if holds(e, Reply) else e for e in outputs]
        self._log.append(outputs, progress)
        self._sink.write_ahead([event for event in outputs if holds(event, Entry)])


def mind_flow(wiring: Wiring, keeper: Keeper) -> None:
    wiring.sink("keep_mind", wiring.read(NAME, *MIND_INPUTS), keeper.consume)


def clock_flow(
    wiring: Wiring, store: Store, awake: asyncio.Event, reaches: Callable[[Plan], bool]
) -> None:
    clock = Clock(store, wiring.pool("clock"), awake, reaches)
    plans = wiring.read("clock", MIND, start=store.offsets)
    wiring.write("write_timers", stateful("watch_clock", plans, clock))


def narrator_flow(wiring: Wiring, store: Store, narrator: Narrator) -> None:
    replies = wiring.read("narrator", REPLIES, COMMANDS, start=store.offsets)
    wiring.write("write_thoughts", stateful("narrate", replies, narrator))
