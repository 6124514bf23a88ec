"""Finds facts that are said twice, clash, or have gone stale, and proposes ending them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import combinations
from typing import Literal

from hexflow.language.english.terms import content_stems
from hexflow.memory.facts import assertions_by_circle, persons_with_facts
from hexflow.memory.folding import SURE, Fact, fold
from hexflow.memory.store import Store
from hexflow.schemas.event import Event, derive_id
from hexflow.schemas.learned import Assertion

Kind = Literal["duplicate", "contradiction", "stale"]

_YEAR = timedelta(days=365)
_LASTS = {"age": _YEAR, **dict.fromkeys(["learning", "jobless", "study", "single"], 2 * _YEAR)}
_GUESS_LASTS = _YEAR / 2
_PLAN_LASTS = timedelta(days=30)
_FOR, _AGAINST = {"likes", "hobby"}, {"dislikes", "avoids"}
_MEAT = content_stems("meat steak beef pork bacon chicken ham lamb sausages")
_MEATLESS = content_stems("vegan vegetarian")


@dataclass(frozen=True)
class UpkeepProposal:
    """To end a fact. It stays in her past, so nothing is lost."""

    id: str
    kind: Kind
    person: str
    fact: str
    because: str
    events: tuple[Event[Assertion], ...]


def proposals(store: Store, now: datetime) -> Iterator[UpkeepProposal]:
    for person in persons_with_facts(store):
        for told in assertions_by_circle(store, person).values():
            yield from _for_person(person, told, now)


def _for_person(
    person: str, told: Sequence[Event[Assertion]], now: datetime
) -> Iterator[UpkeepProposal]:
    by_id = {event.id: event for event in told}
    facts = [fact for fact in fold(told) if fact.current]
    behind = {fact.id: [by_id[each] for each in fact.assertion_ids] for fact in facts}
    # An ending reaches only the slots under its own, so trying it out needs no others.
    families: dict[str, list[Event[Assertion]]] = defaultdict(list)
    for fact in facts:
        families[fact.slot.partition("/")[0]] += behind[fact.id]
    before = {root: _current(family) for root, family in families.items()}
    # What is ended is no reason to end another, or accepting all could end both of a pair.
    standing, reasons = {fact.id for fact in facts}, set[str]()
    for kind, fact, other, because in _findings(facts, behind, now):
        if fact.id in reasons or not {fact.id, (other or fact).id} <= standing:
            continue
        events = _endings(behind[fact.id], fact, now)
        root = fact.slot.partition("/")[0]
        # Some endings would take further facts with them.
        if before[root] ^ _current([*families[root], *events]) == {fact.id}:
            standing.remove(fact.id)
            reasons.add((other or fact).id)
            proposal_id = derive_id(kind, *fact.assertion_ids)[:8]
            yield UpkeepProposal(proposal_id, kind, person, fact.text, because, events)


def _current(told: Sequence[Event[Assertion]]) -> set[str]:
    return {fact.id for fact in fold(told) if fact.current}


def _findings(
    facts: Sequence[Fact], behind: dict[str, list[Event[Assertion]]], now: datetime
) -> Iterator[tuple[Kind, Fact, Fact | None, str]]:
    heard = {fact.id: max(event.time for event in behind[fact.id]) for fact in facts}
    audiences = {fact.id: {event.data.audience for event in behind[fact.id]} for fact in facts}
    for older, newer in _related(sorted(facts, key=lambda fact: heard[fact.id])):
        if _clash(older, newer) or _clash(newer, older):
            yield "contradiction", older, newer, f"later they said: {newer.text}"
        # Where only the older one may come up, ending it would leave her with neither.
        elif _is_a_repeat(older, newer) and audiences[older.id] <= audiences[newer.id]:
            yield "duplicate", older, newer, f"she also holds: {newer.text}"
    for fact in facts:
        day, is_guess = (
            fact.event_date,
            all(
                event.data.reader == "llm" and event.data.confidence < SURE
                for event in behind[fact.id]
            ),
        )
        lasts = _GUESS_LASTS if is_guess else _LASTS.get(fact.slot.partition("/")[0], timedelta.max)
        if day and fact.since.date() < day < (now - _PLAN_LASTS).date():
            yield "stale", fact, None, f"it was planned for {day}"
        elif now - heard[fact.id] > lasts:
            what = "the model's guess, unconfirmed" if is_guess else "not mentioned"
            yield "stale", fact, None, f"{what} since {heard[fact.id]:%Y-%m-%d}"


def _related(facts: Sequence[Fact]) -> Iterator[tuple[Fact, Fact]]:
    """The pairs that share a word, in the order given, so that not all pairs need be tried."""
    sharing: dict[str, list[int]] = defaultdict(list)
    for place, fact in enumerate(facts):
        words = content_stems(fact.value)
        for word in {*words, "meat"} if words & (_MEAT | _MEATLESS) else words:
            sharing[word].append(place)
    pairs = {pair for places in sharing.values() for pair in combinations(places, 2)}
    return ((facts[first], facts[second]) for first, second in sorted(pairs))


def _clash(one: Fact, other: Fact) -> bool:
    if one.slot == "diet" and content_stems(one.value) & _MEATLESS:
        return other.slot == "likes" and content_stems(other.value) <= _MEAT
    return (
        one.slot in _FOR
        and other.slot in _AGAINST
        and content_stems(one.value) == content_stems(other.value)
    )


def _is_a_repeat(one: Fact, other: Fact) -> bool:
    is_alike = one.slot == other.slot or {one.slot, other.slot} == _FOR
    is_same = content_stems(one.text) == content_stems(other.text) or (
        is_alike and content_stems(one.value) == content_stems(other.value)
    )
    return is_same and one.event_date == other.event_date and "/" not in one.slot + other.slot


def _endings(
    behind: Sequence[Event[Assertion]], fact: Fact, now: datetime
) -> tuple[Event[Assertion], ...]:
    """One for each audience that knows it, caused by its messages, so that it goes with them."""
    changes = {"retracts": True, "once_true": False, "reader": "person", "evidence": ""}
    changes |= {"slot": fact.slot, "value": fact.value, "text": fact.text}
    return tuple(
        Event(
            derive_id("ending", told.id),
            now,
            told.key,
            told.data.model_copy(update=changes),
            told.caused_by,
        )
        for told in {event.data.audience: event for event in behind}.values()
    )
