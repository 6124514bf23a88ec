"""Takes each step of her inner life, and stores it before the next."""

from collections.abc import Callable, Sequence

from hexflow.character.inner.stepping import INPUTS, step
from hexflow.errors import StorageError
from hexflow.language.emotion import EmotionReader
from hexflow.log.interface import Log, Progress, Record, offsets_after
from hexflow.memory.inner import has_step, ledger_of
from hexflow.memory.store import Store
from hexflow.reply.guarding import fit_to_send
from hexflow.schemas.control import Erasure, dead_letter
from hexflow.schemas.event import Event, Payload, holds
from hexflow.schemas.inner import Entry, Nature
from hexflow.schemas.talk import Reply
from hexflow.schemas.topics import MIND
from hexflow.sinks.memory import MemorySink


class MindKeeper:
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

    def consume(self, group: str, records: Sequence[Record]) -> None:
        """It can be called again after a failure: an input that has its step is passed over."""
        run: list[Event[Payload]] = []
        for event in (record.event for record in records):
            # The sink reports an event that cannot be read.
            if isinstance(event, Event) and isinstance(event.data, INPUTS):
                if holds(event, Erasure):
                    self._take(run)
                    self._sink.write_ahead([event])
                    run = []
                run.append(event)
        self._take(run, Progress(group, offsets_after(records)))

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
                outputs.append(dead_letter(MIND.name, event.id, error))
        outputs = [fit_to_send(self._store, e) if holds(e, Reply) else e for e in outputs]
        self._log.append(outputs, progress)
        self._sink.write_ahead([event for event in outputs if holds(event, Entry)])
