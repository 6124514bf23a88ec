"""Keeps a corrected value from the language model. What was said stays stored as it was."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import TypeVar, cast

from hexflow.home.database import Connection
from hexflow.memory.store import Store
from hexflow.schemas.event import Event
from hexflow.schemas.learned import Assertion, Mistake, Summary
from hexflow.schemas.talk import Message, Reply
from hexflow.schemas.topics import event_from_json

Worded = TypeVar("Worded", bound=Message | Reply | Summary)


@dataclass(frozen=True)
class Corrections:
    mistakes: Mapping[str, list[Mistake]]
    """By the id of the event that holds them."""

    @classmethod
    def read(cls, db: Connection) -> "Corrections":
        rows = db.execute("SELECT body FROM assertions WHERE body ->> '$.data.corrects' != '[]'")
        mistakes = defaultdict(list)
        for (body,) in rows.fetchall():
            for mistake in cast(Assertion, event_from_json(body).data).corrects:
                mistakes[mistake.event_id].append(mistake)
        return cls(dict(mistakes))

    def mended(self, event_id: str, text: str) -> str:
        parts, done = [], 0
        for mistake in sorted(self.mistakes.get(event_id, ()), key=lambda m: (m.start, -m.end)):
            if mistake.start >= done:
                parts += [text[done : mistake.start], mistake.instead]
            done = max(done, mistake.end)
        return "".join(parts) + text[done:]

    def applied_to(self, events: Iterable[Event[Worded]]) -> list[Event[Worded]]:
        def mended(event: Event[Worded]) -> Event[Worded]:
            field = "written" if isinstance(event.data, Reply) else "text"
            text = self.mended(event.id, getattr(event.data, field))
            return replace(event, data=cast(Worded, event.data.model_copy(update={field: text})))

        return [mended(event) if event.id in self.mistakes else event for event in events]


def corrections_in(store: Store) -> Corrections:
    with store.database.read() as db:
        return Corrections.read(db)


def as_corrected(store: Store, events: Iterable[Event[Worded]]) -> list[Event[Worded]]:
    return corrections_in(store).applied_to(events)
