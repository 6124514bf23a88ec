"""Puts a right value in a wrong fact's place: same message, same time, same audience."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from hexflow.character.inner.planning import next_birthday
from hexflow.home.database import AMONG, json_array
from hexflow.language.english.facts import phrases
from hexflow.language.english.facts.restatements import restated
from hexflow.language.english.facts.rules import read_claims
from hexflow.language.english.facts.slots import BIRTHDAY
from hexflow.language.english.facts.values import share_a_clause
from hexflow.language.matching import whole_words
from hexflow.memory.corrections import corrections_in
from hexflow.memory.facts import assertions_by_circle
from hexflow.memory.folding import Fact, fold
from hexflow.memory.inner import ledger_of
from hexflow.memory.mistakes import Change
from hexflow.memory.store import Store
from hexflow.schemas.actions import Scheduled
from hexflow.schemas.control import Erasure
from hexflow.schemas.event import Event, Payload, derive_id
from hexflow.schemas.inner import Focus, Plan, Reflection
from hexflow.schemas.learned import Assertion, Claim, Mistake, Summary, asserted
from hexflow.schemas.places import Place, place_of
from hexflow.schemas.talk import Message, Reply

Told = Sequence[Event[Assertion]]


@dataclass(frozen=True)
class Correction:
    claims: Sequence[Claim]
    erasure: Erasure
    events: Sequence[Event[Payload]]


def correction(store: Store, account: str, fact: Fact, typed: str, now: datetime) -> Correction:
    circles = assertions_by_circle(store, account).values()
    known = next(told for told in circles if any(each.id == fact.wording_id for each in told))
    old = next(each.data for each in known if each.id == fact.wording_id)
    claims = restated(old, typed, at=now)
    main, *more = (claim.model_copy(update={"evidence": typed}) for claim in claims)
    change = Change.between(old, main)

    told = [each for each in known if each.id in fact.assertion_ids]
    wrong = [each for each in told if each.data.value == old.value]
    others = [each for each in known if each.id not in fact.assertion_ids]
    naming = [each for each in others if change.now and _names_it(each, wrong, change)]
    others = [each for each in others if each not in naming]
    right = [_in_place_of(each, main) for each in wrong]
    if not (main.retracts or _fact_of(right[-1], [*others, *right])):
        # Something said since would end it.
        right = [replace(each, time=now) for each in right]
    # "I have a cat" holds whatever the cat is called.
    merged = _fact_of(right[-1], [*(each for each in known if each not in wrong), *right])
    wrong += [each for each in told if each not in wrong and each.id not in merged]
    right += [_in_place_of(each, _renamed(each.data, change, main)) for each in naming]
    in_private = Place("private", account, place_of(old.audience).character).audience
    right += [_in_place_of(right[0], claim, audience=in_private) for claim in more]
    wrong += naming

    mistakes = _mistakes(store, wrong, change, is_shared=_is_in_use(change, others))
    right = _with_mistakes(right, mistakes)
    greetings, scheduled = _birthday(store, fact, right[0], now)
    events: list[Event[Payload]] = [*right, *scheduled]
    ids = (*(each.id for each in wrong), *greetings, *_thoughts(store, wrong, change))
    return Correction(claims, Erasure(ids=ids, successors=tuple(e.id for e in events)), events)


def after_edit(
    store: Store, old: Event[Message], new: Event[Message]
) -> tuple[list[str], list[Event[Assertion]]]:
    """The corrected facts that an edited message would teach again, and their corrections."""
    query = "SELECT body FROM assertions WHERE message_id = ?"
    standing = store.events(Assertion, query, (old.id,))
    corrected = [each for each in standing if each.data.reader == "person"]
    if not corrected:
        return [], []
    taught = {(claim.slot, claim.value) for claim in read_claims(old.data.text, at=old.time)}
    taught -= {(e.data.slot, e.data.value) for e in standing if e.data.reader == "rules"}
    again = [c for c in read_claims(new.data.text, at=new.time) if (c.slot, c.value) in taught]
    if not again:
        return [], []
    mistakes = [m for each in corrected for m in each.data.corrects if m.event_id != old.id]
    for mistake in corrections_in(store).mistakes.get(old.id, ()):
        words = re.escape(old.data.text[mistake.start : mistake.end])
        for found in re.finditer(rf"(?<!\w){words}(?!\w)", new.data.text):
            place = {"event_id": new.id, "start": found.start(), "end": found.end()}
            mistakes.append(mistake.model_copy(update=place))
    moved = [_in_place_of(e, e.data, source_id=new.data.source_id) for e in corrected]
    return (
        [asserted(new, claim, reader="rules").id for claim in again],
        _with_mistakes([replace(each, caused_by=(new.id,)) for each in moved], mistakes),
    )


def _with_mistakes(right: Told, mistakes: Sequence[Mistake]) -> list[Event[Assertion]]:
    """A message's are kept with its own fact, so that they last as long. The first has the rest."""
    holders = {cause: each.id for each in reversed(right) for cause in each.caused_by}

    def holding(fact: Event[Assertion]) -> Event[Assertion]:
        own = tuple(m for m in mistakes if holders.get(m.event_id, right[0].id) == fact.id)
        return replace(fact, data=fact.data.model_copy(update={"corrects": own}))

    return list(map(holding, right))


def _in_place_of(old: Event[Assertion], claim: Claim, **changes: str) -> Event[Assertion]:
    fields = {name: getattr(claim, name) for name in Claim.model_fields if name != "replaces"}
    data = old.data.model_copy(update=fields | {"reader": "person", "corrects": ()} | changes)
    return replace(old, id=derive_id(old.id, "corrected", data.model_dump_json()), data=data)


def _fact_of(assertion: Event[Assertion], among: Told) -> tuple[str, ...]:
    """The assertions of the current fact that it is part of."""
    facts = (fact.assertion_ids for fact in fold(among) if fact.current)
    return next((ids for ids in facts if assertion.id in ids), ())


def _names_it(other: Event[Assertion], wrong: Told, change: Change) -> bool:
    """Whether another fact repeats the value, as `sister Anna lives in Oslo` does her name."""
    said, old = other.data, wrong[0].data
    is_theirs = said.slot.startswith(f"{old.slot}/") and old.type in ("family", "relationship")
    is_beside = any(e.caused_by == other.caused_by and share_a_clause(e.data, said) for e in wrong)
    return (is_theirs or is_beside) and change.is_in(said.text)


def _renamed(said: Assertion, change: Change, main: Claim) -> Claim:
    text = change.applied_to(said.text)
    value = phrases.key(text) if said.value == phrases.key(said.text) else said.value
    who = main.value if change.is_in(said.who) else said.who
    changes = {"text": text, "value": value, "who": who, "evidence": main.evidence}
    return said.model_copy(update=changes)


def _is_in_use(change: Change, others: Told) -> bool:
    return any(fact.current and change.is_in(fact.text) for fact in fold(others))


def _mistakes(store: Store, wrong: Told, change: Change, *, is_shared: bool) -> tuple[Mistake, ...]:
    """`is_shared` says that another fact has the same value, which is right there."""
    mistakes = [change.carried(earlier) for each in wrong for earlier in each.data.corrects]
    sources = {cause for each in wrong for cause in each.caused_by}
    texts = {m.id: m.data.text for m in store.by_id(Message, "messages", sources)}
    for each in wrong:
        for id_ in texts.keys() & each.caused_by:
            mistakes += change.in_statement(id_, texts[id_], each.data.evidence, only=is_shared)
    summaries = store.events(
        Summary,
        "WITH RECURSIVE users (id) AS (SELECT value FROM json_each(?) UNION SELECT summary_id "
        "FROM summary_sources JOIN users ON source_id = id) "
        "SELECT body FROM summaries JOIN users USING (id)",
        (json_array(sources),),
    )
    for summary in summaries:
        mistakes += change.in_summary(summary.id, summary.data.text)
    for each in wrong:
        for reply in store.takes_of(each.caused_by):
            mistakes += change.in_answer(reply.id, reply.data.written, each.data.evidence)
    if not is_shared:
        mistakes += _in_later_talk(store, wrong, change, sources)
    return tuple(dict.fromkeys(mistakes))


def _in_later_talk(store: Store, wrong: Told, change: Change, sources: set[str]) -> list[Mistake]:
    mistakes = []
    if change.is_name and change.now:
        rows = store.rows(
            f"SELECT id, body ->> '$.data.text' FROM messages WHERE at >= ? AND account {AMONG} "
            f"AND body ->> '$.data.audience' {AMONG}",
            (
                min(each.time for each in wrong).timestamp(),
                json_array(store.people().accounts(wrong[0].data.account)),
                _audiences(store, wrong),
            ),
        )
        for id_, text in rows:
            # "Hannah, not Anna" is right as it stands.
            if id_ not in sources and change.is_in(text) and not whole_words(change.now)(text):
                mistakes += change.in_echo(id_, text)
    mended, memories = {each.event_id for each in mistakes}, {*sources, *(e.id for e in wrong)}
    for reply in _echoes(store, wrong, change):
        asked = store.by_id(Message, "messages", reply.caused_by)
        # Where they brought the word up themselves, her answer is about what they meant by it.
        theirs = (m for m in asked if m.id not in mended and change.is_said_in(m.data.text))
        if sources.isdisjoint(reply.caused_by) and not any(theirs):
            recalled = any(memory.id in memories for memory in reply.data.trace.recalled)
            question = " ".join(message.data.text for message in asked)
            mistakes += change.in_reply(reply.id, reply.data.written, question, recalled=recalled)
    return mistakes


def _echoes(store: Store, wrong: Told, change: Change) -> list[Event[Reply]]:
    """Her replies with the value, from its first telling on, wherever she could know it."""
    rows = store.rows(
        "SELECT id, body ->> '$.data.written' FROM replies "
        f"WHERE at >= ? AND body ->> '$.data.audience' {AMONG}",
        (min(each.time for each in wrong).timestamp(), _audiences(store, wrong)),
    )
    return store.by_id(Reply, "replies", [id_ for id_, text in rows if change.is_in(text)])


def _thoughts(store: Store, wrong: Told, change: Change) -> list[str]:
    rows = store.rows(
        f"SELECT id, words FROM mind WHERE type IN (?, ?) AND audience {AMONG}",
        (Focus.TYPE, Reflection.TYPE, _audiences(store, wrong)),
    )
    return [id_ for id_, words in rows if change.is_in(words)]


def _audiences(store: Store, wrong: Told) -> str:
    hearers = store.people().private_hearers(wrong[0].data.audience, wrong[0].data.account)
    return json_array([*{each.data.audience for each in wrong}, *hearers])


def _birthday(
    store: Store, fact: Fact, right: Event[Assertion], now: datetime
) -> tuple[list[str], list[Event[Scheduled]]]:
    """The entries of her greetings on the wrong day, and the same greetings on the right one."""
    if fact.slot != BIRTHDAY.name:
        return [], []
    rows = store.rows(
        f"SELECT id, subject FROM mind_sources JOIN mind USING (id) WHERE source_id {AMONG} "
        "AND body ->> '$.data.kind' = 'birthday'",
        (json_array(fact.message_ids),),
    )
    ledger, said, moved = ledger_of(store), right.data, []
    for subject in sorted({subject for _, subject in rows}):
        plan = ledger.one(Plan, subject=subject)
        if plan and said.slot == BIRTHDAY.name and said.event_date and not said.retracts:
            day = said.value.title()
            due = next_birthday(day, now.astimezone(plan.due.tzinfo))
            plan = plan.model_copy(update={"text": day, "due": due, "meant": due})
            greeting = Scheduled(account=plan.account, audience=plan.audience, plan=plan)
            moved.append(replace(right.causes(greeting, subject), time=now))
    return [id_ for id_, _ in rows], moved
