"""Plans the events that put today's reading of the stored messages in the place of an older one."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from typing import Literal

from typing_extensions import TypedDict

from hexflow.home.database import AMONG, json_array
from hexflow.language.statements import own_words
from hexflow.memory.corrections import corrections_in
from hexflow.memory.folding import fold
from hexflow.memory.learning import ImportedTalk, InContext, Learning, may_teach
from hexflow.memory.readings import Readings
from hexflow.memory.store import Store
from hexflow.schemas.event import Event
from hexflow.schemas.learned import Assertion, unlearned_mark
from hexflow.schemas.talk import Message

_AT_ONCE = 500
Told = list[Event[Assertion]]


class FactChange(TypedDict):
    user: str
    change: Literal["removed", "ended", "added"]
    text: str


@dataclass(frozen=True)
class Replacement:
    """For one message."""

    wrong: Told
    right: Told


@dataclass(frozen=True)
class Rereading:
    replacements: list[Replacement] = field(default_factory=list)
    changes: list[FactChange] = field(default_factory=list)


def reread(readings: Readings, person: str, name: str) -> Rereading:
    """A fact whose message is gone is never met here, and so stays."""
    store, learning = readings.store, Learning(readings)
    accounts = store.people().accounts(person)
    before = store.assertions(accounts)
    by_message: dict[tuple[str, ...], Told] = defaultdict(list)
    for each in before:
        by_message[each.caused_by].append(each)
    after = {each.id: each for each in before}
    mistaken = corrections_in(store).mistakes
    rereading = Rereading()
    for heard in filter(may_teach, _messages(readings, accounts)):
        old = by_message.get((heard.id,), [])
        # A correction, or an erasure of part of what it taught, has the last word.
        if heard.id in mistaken or any(
            e.data.reader == "person" or not e.data.evidence for e in old
        ):
            continue
        replacement = _replacement(store, heard, old, learning.facts(heard, after.values))
        if replacement.wrong or replacement.right:
            rereading.replacements.append(replacement)
            after.update((each.id, each) for each in replacement.right)
            for each in replacement.wrong:
                del after[each.id]
    rereading.changes.extend(_changes(name, before, list(after.values())))
    return rereading


def _messages(readings: Readings, accounts: Collection[str]) -> Iterator[InContext]:
    store, talk = readings.store, ImportedTalk(readings)
    query = f"SELECT id FROM messages WHERE account {AMONG}"
    ids = store.column(f"{query} ORDER BY at, rowid", (json_array(accounts),))
    for start in range(0, len(ids), _AT_ONCE):
        for message in store.by_id(Message, "messages", ids[start : start + _AT_ONCE]):
            if message.data.origin == "import":
                yield talk.skim(message)
                continue
            logged = readings.logged(message)
            heard = talk.skim(message, logged.reading if logged else None)
            context = readings.context(message, heard.context.earlier)
            yield replace(heard, context=context)


def _replacement(store: Store, heard: InContext, old: Told, new: Told) -> Replacement:
    own = own_words(heard.event.data.text, heard.reading.framing)
    said, had = {*map(_gist, new)}, {_gist(each) for each in old if each.data.reader == "rules"}
    wrong = [
        each
        for each in old
        if not each.data.plugin
        and (
            _gist(each) not in said
            if each.data.reader == "rules"
            else each.data.evidence not in own
        )
    ]
    right = [each for each in new if _gist(each) not in had]
    traces = [unlearned_mark(heard.id), *(each.id for each in right)]
    is_forgotten = right and store.erased_among(traces)
    return Replacement(wrong, [] if is_forgotten else right)


def _gist(told: Event[Assertion]) -> tuple[object, ...]:
    said = told.data
    return said.slot, said.who, said.value, said.text, said.retracts, said.event_date


def _changes(name: str, before: Told, after: Told) -> Iterator[FactChange]:
    was, now = (
        {fact.text: fact.current for fact in sorted(fold(told), key=lambda fact: fact.current)}
        for told in (before, after)
    )
    for text, is_current in was.items():
        if text not in now:
            yield {"user": name, "change": "removed", "text": text}
        elif is_current and not now[text]:
            yield {"user": name, "change": "ended", "text": text}
    for text, is_current in now.items():
        if text not in was or (is_current and not was[text]):
            yield {
                "user": name,
                "change": "added",
                "text": text if is_current else f"{text} (past)",
            }
