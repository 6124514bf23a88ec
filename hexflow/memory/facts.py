"""What she knows about people, folded from the assertions in the store."""

from typing import Any

from hexflow.memory.folding import Fact, fold
from hexflow.memory.store import Store


def facts_by_person(store: Store, persons: list[str] | None = None) -> dict[str, list[Fact]]:
    people = store.people()
    if persons is None:
        accounts = store.rows("SELECT DISTINCT account FROM assertions")
        persons = sorted({people.person(account) for (account,) in accounts})
    return {person: fold(store.assertions(people.accounts(person))) for person in persons}


def fact_records(store: Store, persons: list[str] | None, *, past: bool) -> list[dict[str, Any]]:
    names = store.names()
    return [
        {
            "id": fact.id,
            "user": names.get(person, person),
            "type": fact.type,
            "text": fact.text,
            "current": fact.current,
            "since": fact.since.isoformat(),
            "until": fact.until and fact.until.isoformat(),
            "event_date": fact.event_date and fact.event_date.isoformat(),
            "confidence": round(fact.confidence, 3),
            "importance": round(fact.importance, 3),
            "source_ids": list(fact.source_ids),
        }
        for person, facts in facts_by_person(store, persons).items()
        for fact in facts
        if past or fact.current
    ]
