"""Her inner life as the store holds it, and as `state` and `stats` show it."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import asdict
from datetime import datetime
from functools import partial
from typing import Any

from hexflow.character.inner import beliefs, mood, opinions, planning, relationships, self_image
from hexflow.character.inner.ledger import E, Ledger, anywhere
from hexflow.character.inner.steps import first_step, step_id
from hexflow.character.inner.style import style_of
from hexflow.home.database import AMONG, json_array
from hexflow.language.times.wording import how_often
from hexflow.memory.actions import actions_for
from hexflow.memory.audiences import character_in, whose
from hexflow.memory.people import Scope
from hexflow.memory.store import Store
from hexflow.schemas.actions import Scheduled
from hexflow.schemas.event import Event
from hexflow.schemas.inner import (
    Belief,
    Bond,
    Contact,
    Entry,
    Focus,
    Growth,
    Habits,
    Interest,
    Joke,
    Nature,
    Opinion,
    Plan,
    Reflection,
    Step,
)
from hexflow.schemas.places import FIRST

_FAVOURITES = 5
_CHARACTER = character_in("audience")
_OF_TAKES_THAT_COUNT = (
    "NOT EXISTS (SELECT 1 FROM mind_sources AS s JOIN takes ON takes.reply_id = s.source_id "
    "JOIN answers USING (message_id) WHERE s.id = {}.id AND answers.reply_id != takes.reply_id)"
)


def ledger_of(store: Store) -> Ledger:
    """That of all characters: for plans, and for a person's `Contact`."""
    return Ledger(partial(_entries, store, None))


def mind_of(store: Store, character: str, scope: Scope | None = None) -> Ledger:
    """With a scope, it holds only what may come up there."""
    return Ledger(partial(_entries, store, scope)).of(character)


def ledger_to_write(store: Store) -> Ledger:
    # A contact can outlast the steps of the character who last wrote it.
    query = "SELECT ifnull(max(sequence), 0) FROM mind_now WHERE type IN (?, ?)"
    ((sequence,),) = store.rows(query, (Step.TYPE, Contact.TYPE))
    return Ledger(partial(_entries, store, None), sequence)


def _entries(
    store: Store, scope: Scope | None, kind: type[Entry], fields: Mapping[str, str]
) -> list[Entry]:
    columns = {"character": _CHARACTER}
    conditions = ["type = :type", *(f"{columns.get(name, name)} = :{name}" for name in fields)]
    if kind is Focus:
        conditions.append(_OF_TAKES_THAT_COUNT.format("mind_now"))
    if "subject" not in fields:
        conditions.append("NOT over")
    parameters = {"type": kind.TYPE, **fields}
    if scope:
        conditions.append(f"(audience = :anywhere OR {Scope.SQL})")
        parameters |= scope.parameters() | {"anywhere": anywhere(fields.get("character", FIRST))}
    held = f"SELECT id FROM mind_now WHERE {' AND '.join(conditions)}"
    query = f"SELECT body FROM mind WHERE id IN ({held})"
    return [event.data for event in store.events(kind, query, parameters)]


def local_time(store: Store, nature: Nature, account: str, at: datetime) -> datetime:
    """A moment in the time zone of that person."""
    return planning.local(at, ledger_of(store).one(Contact, account=account) or Contact(), nature)


def has_step(store: Store, input_id: str) -> bool:
    return bool(store.rows("SELECT 1 FROM mind WHERE id = ?", (step_id(input_id),)))


def written_for(store: Store, input_id: str, kind: type[E]) -> list[E]:
    query = "SELECT body FROM mind WHERE input_id = ? AND type = ? ORDER BY rowid"
    return [event.data for event in store.events(kind, query, (input_id, kind.TYPE))]


def plans_of(store: Store, message_id: str) -> list[Plan]:
    """The plans that a message made, as they now stand, over or not."""
    query = (
        "SELECT body FROM mind WHERE id IN (SELECT id FROM mind_now WHERE type = :type "
        "AND subject IN (SELECT subject FROM mind_sources JOIN mind USING (id) "
        "WHERE source_id = :id AND type = :type))"
    )
    # Her mind may not have taken these up yet. They are read first, in case it does so meanwhile.
    steps = (step for step in actions_for(store, message_id) if not has_step(store, step.id))
    waiting = [step.data.plan for step in steps if isinstance(step.data, Scheduled)]
    taken = [e.data for e in store.events(Plan, query, {"type": Plan.TYPE, "id": message_id})]
    return list({plan.subject: plan for plan in (*taken, *waiting)}.values())


def monologue(store: Store, character: str, limit: int) -> list[Event[Reflection]]:
    query = (
        f"SELECT body FROM mind WHERE type = ? AND {_CHARACTER} = ? "
        f"AND body ->> '$.data.text' != '' AND {_OF_TAKES_THAT_COUNT.format('mind')}"
    )
    last = store.events(
        Reflection, f"{query} ORDER BY rowid DESC LIMIT ?", (Reflection.TYPE, character, limit)
    )
    return last[::-1]


def stats(
    store: Store, character: str, nature: Nature, now: datetime, scope: Scope | None
) -> dict[str, Any]:
    ledger, people = mind_of(store, character, scope), store.people()
    step = ledger.one(Step) or first_step(nature)
    views = opinions.merged(ledger.all(Opinion), nature)
    views.sort(key=lambda view: -view.interest * view.sentiment * (1 + view.count))
    known = f"FROM memories WHERE {_CHARACTER} {AMONG}"
    circle = (json_array(sorted(people.circle(character))),)
    accounts = store.rows(f"SELECT DISTINCT account {known} AND account != ''", circle)
    facts = f"SELECT count(*) FROM (SELECT DISTINCT account, text {known} AND kind = 'fact')"
    return {
        "born": step.born and step.born.isoformat(),
        "age_days": max(0, (now - (step.born or now)).days),
        "messages_heard": step.heard,
        "messages_sent": step.sent,
        "facts_learned": store.rows(facts, circle)[0][0],
        "people_known": len({people.person(account) for (account,) in accounts}),
        "favourite_topics": [view.subject for view in views if view.sentiment > 0][:_FAVOURITES],
    }


class Portrait:
    """Each part is empty while its system is off."""

    def __init__(self, store: Store, character: str, nature: Nature) -> None:
        self._store = store
        self._ledger = mind_of(store, character)
        self._nature = nature
        self._people = store.people()
        self._names = store.names()
        self._step = self._ledger.one(Step) or first_step(nature)

    def whole(self) -> dict[str, Any]:
        on = self._nature.systems
        return {
            "mood": self._mood() if "mood" in on else None,
            "relationships": self._relationships() if "relationships" in on else [],
            "opinions": self._opinions() if "opinions" in on else [],
            "beliefs": self._beliefs() if "beliefs" in on else [],
            "scheduled": scheduled(self._store, self._ledger) if "initiative" in on else [],
            "styles": self._styles() if "style" in on else [],
            "associations": self._associations() if "associations" in on else [],
            "self": self._self() if "monologue" in on else None,
        }

    def _mood(self) -> dict[str, Any]:
        return self._step.mood.model_dump() | {"label": self._step.label}

    def _relationships(self) -> list[dict[str, Any]]:
        jokes = self._by_person(Joke)
        bonds = {person: relationships.as_one(b) for person, b in self._by_person(Bond).items()}
        return [
            {
                "user": self._name(person),
                "score": bond.score,
                "level": relationships.level(bond.score),
                "exchanges": bond.exchanges,
                "baseline": bond.baseline,
                "milestones": [
                    {"name": name, "time": at.isoformat()}
                    for at, name in sorted((at, name) for name, at in bond.milestones.items())
                ],
                "jokes": [
                    joke.subject
                    for joke in jokes.get(person, ())
                    if joke.laughs >= relationships.LAUGHS_FOR_A_JOKE
                ],
            }
            for person, bond in bonds.items()
        ]

    def _opinions(self) -> list[dict[str, Any]]:
        return [
            {"topic": view.subject}
            | view.model_dump(include={"sentiment", "interest", "count"})
            | {"reason": view.reason or None}
            for view in opinions.merged(self._ledger.all(Opinion), self._nature)
        ]

    def _beliefs(self) -> list[dict[str, Any]]:
        return [
            {
                "statement": belief.subject,
                "confidence": belief.confidence,
                "source": belief.sources[0] if belief.sources else "persona",
                "arguments": [g.model_dump(mode="json", exclude={"marks"}) for g in belief.grounds],
            }
            for belief in beliefs.held(self._ledger.all(Belief), self._nature, self._step.at)
        ]

    def _styles(self) -> list[dict[str, Any]]:
        return [
            {"user": self._name(person)} | asdict(style)
            for person, habits in self._by_person(Habits).items()
            if (style := style_of(max(habits, key=lambda each: each.sequence)))
        ]

    def _associations(self) -> list[dict[str, Any]]:
        fans: dict[tuple[str, str], set[str]] = defaultdict(set)
        for interest in self._ledger.all(Interest):
            fans[interest.audience, interest.subject].add(self._people.person(interest.account))
        return [
            {"audience": audience, "topic": topic, "users": sorted(map(self._name, persons))}
            for (audience, topic), persons in sorted(fans.items())
            if len(persons) > 1
        ]

    def _self(self) -> dict[str, Any]:
        nature, growth = self._nature, self._ledger.one(Growth) or Growth()
        latest = sorted(self._ledger.all(Focus), key=lambda focus: -focus.sequence)[:3]
        return {
            "focus": next((each.focus for each in latest), None),
            "confidence": growth.confidence,
            "traits": self_image.traits(nature, growth),
            "goals": [*nature.goals, *(each.goal for each in latest if each.goal)],
            "baseline": self_image.baseline(nature, growth).model_dump(),
            "description": self_image.description(nature, growth),
        }

    def _by_person(self, kind: type[E]) -> dict[str, list[E]]:
        grouped: dict[str, list[E]] = defaultdict(list)
        for entry in self._ledger.all(kind):
            grouped[self._people.person(entry.account)].append(entry)
        return dict(sorted(grouped.items()))

    def _name(self, account: str) -> str:
        person = self._people.person(account)
        return self._names.get(person, person.removeprefix("name:"))


def scheduled(store: Store, ledger: Ledger) -> list[dict[str, Any]]:
    person, names = store.people().person, store.names()
    return [
        {
            "user": names.get(who := person(plan.account), who.removeprefix("name:")),
            "kind": plan.kind,
            "due": plan.due.isoformat(),
            "text": plan.text,
            "id": plan.subject,
            "conversation": plan.conversation,
        }
        | ({"repeats": how_often(plan.series)} if plan.series else {})
        | whose(store, plan.audience)
        for plan in planning.in_order(ledger.all(Plan))
    ]


def mood_at(store: Store, character: str, nature: Nature, now: datetime) -> str:
    """Her mood's label, faded to that moment."""
    ledger = mind_of(store, character)
    step = ledger.one(Step) or first_step(nature)
    baseline = self_image.baseline(nature, ledger.one(Growth) or Growth())
    return mood.label(mood.faded(step.mood, baseline, now - (step.at or now)))
