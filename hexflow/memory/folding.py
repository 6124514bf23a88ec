"""Folds what a person has asserted into facts, each with the period in which it held.

Slots nest: `job/title` hangs under `job`, and ends with it. An empty value stands for "one that
was not named", so `has a cat` and `has a cat named Miso` are one fact. A value that starts
with `/` is a place within others, and one that also ends with `/` is somewhere within that place.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date, datetime
from itertools import groupby
from math import prod

from hexflow.language.calendar import Grain
from hexflow.language.english.facts.claims import GUESSED, precision_in
from hexflow.language.english.facts.values import is_respelled, names_the_relative, told_of
from hexflow.schemas.event import Event
from hexflow.schemas.learned import ONE_OF_THEM, Assertion, FactType

# Below this confidence, the language model may add to what a person stated but not overrule it.
SURE = 0.8

_TRUST = {"llm": 0, "rules": 1, "person": 2}
_PEOPLE = ("family", "relationship")
_OPPOSITES = {"likes": "dislikes", "dislikes": "likes"}
_RULED_OUT_BY = {
    "partner": "single",
    "partner/status": "single",
    "single": "partner",
    "job": "jobless",
    "job/title": "jobless",
    "jobless": "job",
}


@dataclass(frozen=True)
class Fact:
    id: str
    type: FactType
    text: str
    slot: str
    value: str
    who: str
    current: bool
    since: datetime
    until: datetime | None
    event_date: date | None
    confidence: float
    importance: float
    assertion_ids: tuple[str, ...]
    message_ids: tuple[str, ...]
    source_ids: tuple[str, ...]
    wording_id: str
    """The assertion whose text it has, but for a name that has since been put right."""

    @property
    def is_vague(self) -> bool:
        """Whether its date stands for a week, a month or a year, which its text then names."""
        return bool(self.event_date and self.text.endswith(f" {self.event_date.year}"))

    @property
    def date_precision(self) -> Grain | None:
        return precision_in(self.text, self.event_date) if self.event_date else None


def fold(assertions: Iterable[Event[Assertion]]) -> list[Fact]:
    """One person's facts, oldest first. Neither order nor repeats in the input matter."""
    folding = Folding()
    folding.add(assertions)
    return folding.facts()


class Folding:
    """A fold that can go on, for as long as assertions come in the order of their messages."""

    def __init__(self) -> None:
        self._ledger = _Ledger()
        self.last: Event[Assertion] | None = None

    def add(self, assertions: Iterable[Event[Assertion]]) -> bool:
        """False, with nothing changed, if one belongs before or beside what is folded."""
        ordered = sorted({event.id: event for event in assertions}.values(), key=_place)
        if self.last and ordered and _message(ordered[0]) <= _message(self.last):
            return False
        for _, together in groupby(ordered, key=_message):
            self._ledger.hear(list(together))
        self.last = ordered[-1] if ordered else self.last
        return True

    def facts(self) -> list[Fact]:
        return [period.fact() for period in self._ledger.periods]


def _message(event: Event[Assertion]) -> tuple[datetime, tuple[str, ...]]:
    return event.time, event.caused_by or (event.id,)


def _place(event: Event[Assertion]) -> tuple[object, ...]:
    # Ids are hashes, so within a message they come last: what is said there decides.
    said = event.data
    within = (said.reader == "llm", not said.retracts, said.slot, not said.value, said.value)
    return *_message(event), *within, said.text, event.id


def _variant(said: Assertion) -> str:
    """What tells equal values apart: whose they are, and the day of an event."""
    day = said.event_date if said.type == "event" else None
    return f"{said.who}{day or ''}"


def _is_guess(said: Assertion) -> bool:
    if said.reader == "rules":
        return said.confidence <= GUESSED
    return said.reader == "llm" and said.confidence < SURE


@dataclass(eq=False)
class _Period:
    told: list[Event[Assertion]]
    wording: Assertion
    wording_id: str
    stated: bool
    until: datetime | None = None
    _fact: Fact | None = None

    def add(self, event: Event[Assertion]) -> None:
        self.told.append(event)
        self.stated |= not _is_guess(event.data)
        if _fullness(event.data) >= _fullness(self.wording):
            self.wording, self.wording_id = event.data, event.id

    def reword(self, wording: Assertion) -> None:
        self.wording, self._fact = wording, None

    def fact(self) -> Fact:
        last = self._fact
        if not last or (last.until, len(last.assertion_ids)) != (self.until, len(self.told)):
            last = self._fact = self._summed_up()
        return last

    def _summed_up(self) -> Fact:
        by_message: dict[object, float] = defaultdict(float)
        for event in self.told:
            message = _message(event)
            by_message[message] = max(by_message[message], event.data.confidence)
        days = [event.data.event_date for event in self.told if event.data.event_date]
        return Fact(
            id=self.told[0].id,
            type=self.wording.type,
            text=self.wording.text,
            slot=self.wording.slot,
            value=self.wording.value,
            who=self.wording.who,
            current=self.until is None,
            since=self.told[0].time,
            until=self.until,
            event_date=days[-1] if days else None,
            confidence=round(1 - prod(1 - sure for sure in by_message.values()), 3),
            importance=max(event.data.importance for event in self.told),
            assertion_ids=tuple(event.id for event in self.told),
            message_ids=tuple(dict.fromkeys(id for event in self.told for id in event.caused_by)),
            source_ids=tuple(dict.fromkeys(event.data.source_id for event in self.told)),
            wording_id=self.wording_id,
        )


def _fullness(said: Assertion) -> tuple[object, ...]:
    words = len(said.value.replace("/", " ").split())
    detail = not said.value.endswith("/"), words, bool(_variant(said)), said.importance
    return bool(said.value), _TRUST[said.reader], *detail


def _agree(said: Assertion, held: str) -> bool:
    """Whether two values of an exclusive slot may be one thing, in more and in less detail."""
    new = said.value
    if new.startswith("/") and held.startswith("/"):
        inner, outer = f"{held.rstrip('/')}/", f"{new.rstrip('/')}/"
        # Having left Leeds is not having left England.
        return inner.startswith(outer) or (outer.startswith(inner) and not said.retracts)
    if new.endswith("/") or held.endswith("/"):
        return not said.retracts
    ours, theirs = (set(value.rpartition("/")[2].split()) for value in (new, held))
    return ours <= theirs or ours >= theirs


def _is_one(said: Assertion) -> bool:
    return bool(said.value) or said.text.startswith(("has a ", "has an "))


class _Ledger:
    def __init__(self) -> None:
        self.periods: list[_Period] = []
        # Slot, then value, then variant.
        self._open: dict[str, dict[str, dict[str, _Period]]] = defaultdict(dict)
        self._within: dict[str, dict[str, None]] = defaultdict(dict)
        self._ever: set[tuple[str, str]] = set()
        self._just_said: set[_Period] = set()

    def hear(self, together: list[Event[Assertion]]) -> None:
        """Take in one message. Nothing in it ends what another part of it affirms."""
        affirmed = [event for event in together if not event.data.retracts]
        known = (self._same(event.data) for event in affirmed if event.data.value)
        self._just_said = {period for period in known if period}
        for event in affirmed:
            for slip in self._slips(event.data):
                self._hand_over(slip, event.data)
        for event in together:
            if event.data.retracts:
                self._retract(event)
            else:
                self._affirm(event)

    def _slips(self, right: Assertion) -> list[_Period]:
        """What it puts right, in so many words or by another spelling of one person's name."""
        held = self._open[right.slot]
        if right.replaces:
            return list(held.get(right.replaces, {}).values())
        if not right.exclusive or right.type not in _PEOPLE or _is_guess(right):
            return []
        alike = (name for name in held if is_respelled(name, right.value))
        return [period for name in alike for period in held[name].values()]

    def _hand_over(self, slip: _Period, right: Assertion) -> None:
        """A sister whose name is put right still lives in Porto, and is still to be visited."""
        for dependant in self._dependants(slip):
            self._unfile(dependant)
            dependant.reword(told_of(dependant.wording, slip.wording, right))
            self._file(dependant)
        for event in self._in("event"):
            if names_the_relative(event.wording, slip.wording):
                event.reword(told_of(event.wording, slip.wording, right))

    def _affirm(self, event: Event[Assertion]) -> None:
        said = event.data
        same = self._same(said)
        rivals = [period for period in self._rivals(said) if period is not same]
        if _is_guess(said) and not same and any(period.stated for period in rivals):
            return
        for rival in rivals:
            self._end(rival, by=event)
        if same:
            self._unfile(same)
            same.add(event)
        self._file(same or self._begin(event))

    def _retract(self, event: Event[Assertion]) -> None:
        said = event.data
        named = list(self._named(said))
        for period in named:
            self._end(period, by=event)
        if said.once_true and not named and (said.slot, said.value) not in self._ever:
            self._begin(event).until = event.time
            self._ever.add((said.slot, said.value))

    def _begin(self, event: Event[Assertion]) -> _Period:
        self.periods.append(_Period([event], event.data, event.id, not _is_guess(event.data)))
        return self.periods[-1]

    def _end(self, period: _Period, *, by: Event[Assertion]) -> None:
        if period.until or period in self._just_said or (period.stated and _is_guess(by.data)):
            return
        period.until = by.time
        self._unfile(period)
        for dependant in self._dependants(period):
            self._end(dependant, by=by)

    def _dependants(self, period: _Period) -> list[_Period]:
        said = period.wording
        others = (each for held in self._open[said.slot].values() for each in held.values())
        has_peers = not said.exclusive and any(each is not period for each in others)
        # What was said of "my cat" may be about the other cat.
        owners = {said.value} if has_peers else {said.value, ""}
        slots = (slot for slot in self._within[said.slot] if slot != said.slot)
        return [each for slot in slots for each in self._in(slot) if each.wording.who in owners]

    def _same(self, said: Assertion) -> _Period | None:
        """The open period that this says again, in more or in fewer words."""
        variant = _variant(said)
        for value in self._values(said, said.slot):
            variants = self._open[said.slot][value]
            if period := variants.get(variant) or variants.get(""):
                return period
            if not variant:
                return next(reversed(variants.values()))
        return None

    def _values(self, said: Assertion, slot: str) -> Iterator[str]:
        held = self._open[slot]
        if said.value in held:
            yield said.value
        if not said.value:
            yield from reversed(held)
            return
        if said.exclusive:
            yield from (value for value in held if value and _agree(said, value))
        if "" in held and slot == said.slot:
            yield ""

    def _rivals(self, said: Assertion) -> list[_Period]:
        rivals = []
        if said.exclusive and said.value:
            rivals += _of(said.who, self._in(said.slot))
        owner, _, leaf = said.slot.rpartition("/")
        if leaf in _OPPOSITES:
            opposite = f"{owner}/{_OPPOSITES[leaf]}".lstrip("/")
            rivals += _of(said.who, list(self._open[opposite].get(said.value, {}).values()))
        for slot in self._within[_RULED_OUT_BY.get(said.slot, "")]:
            rivals += self._in(slot)
        return rivals

    def _named(self, said: Assertion) -> Iterator[_Period]:
        """The open periods that a retraction means."""
        if said.value == ONE_OF_THEM:
            held = self._in(said.slot)
            yield from held if len(held) == 1 and _is_one(held[0].wording) else ()
            return
        for inner in self._within[said.slot]:
            if not said.value:
                yield from _of(said.who, self._in(inner))
            elif (value := next(self._values(said, inner), None)) is not None:
                yield from _of(said.who, list(self._open[inner][value].values()))

    def _in(self, slot: str) -> list[_Period]:
        return [period for variants in self._open[slot].values() for period in variants.values()]

    def _file(self, period: _Period) -> None:
        said = period.wording
        self._open[said.slot].setdefault(said.value, {})[_variant(said)] = period
        self._ever.add((said.slot, said.value))
        self._just_said.add(period)
        parts = said.slot.split("/")
        for depth in range(1, len(parts) + 1):
            self._within["/".join(parts[:depth])][said.slot] = None

    def _unfile(self, period: _Period) -> None:
        said = period.wording
        variants = self._open[said.slot].get(said.value, {})
        variants.pop(_variant(said), None)
        if not variants:
            self._open[said.slot].pop(said.value, None)


def _of(who: str, periods: list[_Period]) -> list[_Period]:
    """Those that may be about this person. Among two named sisters, "my sister" is neither."""
    named = {period.wording.who for period in periods} - {""}
    meant = {"", who} | (named if not who and len(named) == 1 else set())
    return [period for period in periods if period.wording.who in meant]
