"""What each import added, and the erasures that undo one."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime

from typing_extensions import TypedDict

from hexflow.home.database import AMONG, json_array
from hexflow.memory.facts import facts_of
from hexflow.memory.forgetting import ForgetPlan, drawing_on, plan_messages, with_echoes
from hexflow.memory.store import Store
from hexflow.schemas.control import Erasure, Link, Study
from hexflow.schemas.event import Event
from hexflow.schemas.imports import Import, import_key, undone_mark
from hexflow.schemas.learned import unlearned_mark
from hexflow.schemas.talk import OWNER, Reply

_ITS = "body ->> '$.data.import_id' = ?"
_PEOPLE_NAMED = 5
_FACTS_SHOWN = 5
_ERASED_AT_ONCE = 5000


class ImportRecord(TypedDict):
    id: str
    time: str
    """When it was last run."""
    sources: list[str]
    messages: int
    conversations: int
    since: str | None
    until: str | None
    people: list[str]
    """Those who wrote the most."""
    people_count: int
    has_owner: bool
    linked: list[str]
    """The accounts that it made the owner's."""


class Learned(ImportRecord):
    facts: list[str]
    """The most important ones, each after its person's name."""
    fact_count: int


def all_imports(store: Store) -> list[ImportRecord]:
    """Those of which anything is left, the latest first."""
    query = "SELECT subject, value, max(rowid) FROM commands WHERE type = ? GROUP BY 1 ORDER BY 3"
    records = [_record(store, id_, time) for id_, time, _ in store.rows(query, (Import.TYPE,))]
    return [
        each
        for each in reversed(records)
        if each["messages"] or each["linked"] or _its(store, "assertions", each["id"])
    ]


def _record(store: Store, import_id: str, time: str) -> ImportRecord:
    rows = store.rows(
        "SELECT account, conversation, body ->> '$.data.source', body ->> '$.data.bot', count(*), "
        f"min(at), max(at) FROM messages WHERE origin = 'import' AND {_ITS} GROUP BY 1, 2, 3, 4",
        (import_id,),
    )
    person, names, written = store.people().person, store.names(), Counter[str]()
    for account, _, _, is_bot, count, *_ in rows:
        if not is_bot:
            written[person(account)] += count
    zone = store.settings.owner.zone
    times = sorted(datetime.fromtimestamp(at, zone).isoformat() for row in rows for at in row[-2:])
    links = "SELECT DISTINCT subject FROM commands WHERE type = ? AND key = ?"
    return {
        "id": import_id,
        "time": time,
        "sources": sorted({row[2] for row in rows}),
        "messages": sum(row[4] for row in rows),
        "conversations": len({row[1] for row in rows}),
        "since": times[0] if times else None,
        "until": times[-1] if times else None,
        "people": [names.get(each, each) for each, _ in written.most_common(_PEOPLE_NAMED)],
        "people_count": len(written),
        "has_owner": OWNER in written,
        "linked": store.column(links, (Link.TYPE, import_key(import_id))),
    }


def learned_from(store: Store, record: ImportRecord) -> Learned:
    """With the facts that it taught or confirmed, and that still hold. The owner's come first."""
    rows = store.rows(f"SELECT id, account FROM assertions WHERE {_ITS}", (record["id"],))
    taught, person, names = {id_ for id_, _ in rows}, store.people().person, store.names()
    facts = [
        (each != OWNER, -fact.importance, f"{names.get(each, each)}: {fact.text}")
        for each in {person(account) for _, account in rows}
        for fact in facts_of(store, each)
        if fact.current and not taught.isdisjoint(fact.assertion_ids)
    ]
    shown = [text for *_, text in sorted(facts)[:_FACTS_SHOWN]]
    return {**record, "facts": shown, "fact_count": len(facts)}


def undoing(store: Store, import_id: str) -> Iterator[tuple[Erasure, dict[str, int]]]:
    """Erasures of bounded size, with what each takes. Carry one out before asking for the next."""
    query = "SELECT value FROM commands WHERE type = ? AND subject = ? ORDER BY rowid"
    if not (runs := store.rows(query, (Import.TYPE, import_id))):
        return
    messages = _its(store, "messages", import_id)
    query = f"SELECT DISTINCT conversation FROM messages WHERE origin = 'import' AND {_ITS}"
    conversations = store.column(query, (import_id,))
    echoes = ForgetPlan(replies=_echoes(store, import_id, datetime.fromisoformat(runs[0][0])))
    # A fact that was told many times is one fact.
    ((facts,),) = store.rows(
        "SELECT count(*) FROM (SELECT DISTINCT account, body ->> '$.data.slot', body ->> "
        f"'$.data.value' FROM assertions WHERE {_ITS} AND NOT body ->> '$.data.retracts')",
        (import_id,),
    )
    if echoes.replies:
        yield echoes.erasure(), echoes.counts()
    for some in _batches(messages):
        yield _undo(store, plan_messages(store, some))
    # These have outlived their messages, which ran out of time or were forgotten for another fact.
    for some in _batches(_its(store, "assertions", import_id)):
        yield _undo(store, plan_messages(store, (), facts=some))
    # It stays listed until the end, so that an undo that is interrupted can be run again.
    commands = store.rows(
        f"SELECT id FROM commands WHERE key = ? OR type = ? AND subject {AMONG} AND NOT EXISTS "
        "(SELECT 1 FROM messages WHERE conversation = subject AND origin = 'import')",
        (import_key(import_id), Study.TYPE, json_array(conversations)),
    )
    yield Erasure(ids=tuple(id_ for (id_,) in commands)), {"facts": facts}


def _undo(store: Store, plan: ForgetPlan) -> tuple[Erasure, dict[str, int]]:
    memories = [*(m.id for m in plan.messages), *(f.id for f in plan.facts), *plan.summaries]
    drawn = store.by_id(Reply, "replies", drawing_on(store, memories))
    plan = plan.joined(ForgetPlan(replies=drawn))
    # A message that a fact was forgotten from would teach it again, so it cannot come back.
    marks = {unlearned_mark(message.id): message for message in plan.messages}
    barred = ForgetPlan([marks.pop(mark) for mark in sorted(store.erased_among(marks))])
    undone = (undone_mark(message.id) for message in marks.values())
    likenesses = (*plan.apart, *barred.erasure().likenesses, *undone)
    erasure = plan.erasure().model_copy(update={"likenesses": likenesses})
    return erasure, plan.counts() | {"facts": 0}


def _echoes(store: Store, import_id: str, since: datetime) -> Sequence[Event[Reply]]:
    """Her replies since the import that repeat a fact from it."""
    if not store.rows("SELECT 1 FROM replies WHERE at >= ? LIMIT 1", (since.timestamp(),)):
        return []
    query = f"SELECT DISTINCT message_id FROM assertions WHERE {_ITS}"
    teaching = plan_messages(store, store.column(query, (import_id,)))
    echoes = with_echoes(store, replace(teaching, replies=())).replies
    return [reply for reply in echoes if reply.time >= since]


def _its(store: Store, table: str, import_id: str) -> list[str]:
    return store.column(f"SELECT id FROM {table} WHERE {_ITS}", (import_id,))


def _batches(ids: list[str]) -> Iterator[list[str]]:
    return (ids[start : start + _ERASED_AT_ONCE] for start in range(0, len(ids), _ERASED_AT_ONCE))
