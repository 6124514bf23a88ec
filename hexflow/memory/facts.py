"""What she knows about people, folded from the assertions in the store."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NotRequired, TypedDict

from hexflow.memory.folding import Fact, fold
from hexflow.memory.store import Store
from hexflow.schemas.event import Event
from hexflow.schemas.learned import Assertion
from hexflow.schemas.places import place_of


class FactRecord(TypedDict):
    id: str
    user: str
    type: str
    text: str
    current: bool
    since: str
    until: str | None
    event_date: str | None
    date_precision: str | None
    confidence: float
    importance: float
    source_ids: list[str]
    character: NotRequired[str]
    """Whom it was told to, unless that is the home's first character."""


def facts_of(store: Store, account: str, character: str | None = None) -> list[Fact]:
    """What a character knows of someone, or else what any does."""
    return [fact for fact, _ in _with_audiences(store, account, character)]


def persons_with_facts(store: Store) -> list[str]:
    people, accounts = store.people(), store.rows("SELECT DISTINCT account FROM assertions")
    return sorted({people.person(account) for (account,) in accounts})


def assertions_by_circle(
    store: Store, account: str
) -> dict[frozenset[str], list[Event[Assertion]]]:
    """By the characters who know it. What one was told neither ends nor confirms another's."""
    people, told = store.people(), defaultdict(list)
    for each in store.assertions(people.accounts(account)):
        told[people.circle(place_of(each.data.audience).character)].append(each)
    return dict(sorted(told.items(), key=lambda item: min(item[0])))


def _with_audiences(
    store: Store, account: str, character: str | None
) -> Iterator[tuple[Fact, str]]:
    for circle, told in assertions_by_circle(store, account).items():
        if character is None or character in circle:
            audiences = {each.id: each.data.audience for each in told}
            yield from ((fact, audiences[fact.wording_id]) for fact in fold(told))


def fact_records(
    store: Store, persons: list[str] | None, *, past: bool, character: str | None = None
) -> list[FactRecord]:
    names, records = store.names(), []
    for person in persons_with_facts(store) if persons is None else persons:
        for fact, audience in _with_audiences(store, person, character):
            if past or fact.current:
                records.append(record := _record(fact, names.get(person, person)))
                if hers := place_of(audience).character:
                    record["character"] = store.her_name(hers)
    return records


def _record(fact: Fact, user: str) -> FactRecord:
    return {
        "id": fact.id,
        "user": user,
        "type": fact.type,
        "text": fact.text,
        "current": fact.current,
        "since": fact.since.isoformat(),
        "until": fact.until.isoformat() if fact.until else None,
        "event_date": fact.event_date.isoformat() if fact.event_date else None,
        "date_precision": fact.date_precision,
        "confidence": round(fact.confidence, 3),
        "importance": round(fact.importance, 3),
        "source_ids": list(fact.source_ids),
    }
