"""Reads the tables from the store by the month. Stories and what lacks consent stay out."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, cast

import polars as pl

from hexflow.features.analytics.tables import TABLES, TIME, WORDS, Tables
from hexflow.home.database import AMONG, Connection, json_array
from hexflow.memory.audiences import character_in, in_story
from hexflow.memory.folding import fold
from hexflow.memory.store import Store
from hexflow.schemas.event import Event
from hexflow.schemas.learned import Assertion
from hexflow.schemas.places import place_of
from hexflow.schemas.topics import event_from_json

_BATCH = 20_000
_CACHE_KILOBYTES = 300_000
_OF_BODY = "round((julianday(t.body ->> '$.time') - 2440587.5) * 86400, 3)"
_ASKER = "(SELECT account FROM messages WHERE id = t.body ->> '$.caused_by[0]')"
_HERS = character_in("t.audience")
_KEPT_REPLY = "t.body ->> '$.data.keep'"
_NO_STORY = f"NOT {in_story('t.conversation')}"
_DISCARDED = (
    "SELECT takes.reply_id FROM takes JOIN answers USING (message_id) "
    "WHERE answers.reply_id != takes.reply_id"
)


@dataclass(frozen=True)
class MonthRange:
    """One month of one table. Its fingerprint changes whenever its rows do."""

    name: str
    fingerprint: str
    load: Callable[[], pl.DataFrame]


@dataclass(frozen=True)
class _Query:
    """Rows never change under their id, so a month's ids are its fingerprint."""

    source: str
    where: str
    columns: str
    at: str = "t.at"
    join: str = ""


def _data(*fields: str) -> str:
    return ", ".join(f"t.body ->> '$.data.{field}'" for field in fields)


_QUERIES = {
    "messages": _Query(
        "messages t",
        f"t.keep AND {_NO_STORY}",
        f"t.conversation, m.audience, t.account, m.user, m.text, {_data('source')}, m.source_id, "
        "t.origin, t.addressed, m.topics",
        join="CROSS JOIN memories m ON m.id = t.id",
    ),
    "replies": _Query(
        "replies t",
        f"{_KEPT_REPLY} AND {_NO_STORY} AND t.id NOT IN ({_DISCARDED})",
        f"t.conversation, {_data('audience')}, {_ASKER}, "
        f"{_data('text', 'outcome', 'occasion', 'trace.model', 'emotions')}, "
        f"iif({_data('occasion')} = '', t.body ->> '$.caused_by', '[]'), "
        "(SELECT json_group_array(value ->> 'id') FROM json_each(t.body, '$.data.trace.recalled'))",
    ),
    "sentiment": _Query(
        "messages t CROSS JOIN sentiment s ON s.message_id = t.id",
        "t.keep",
        "t.conversation, t.account, s.score, s.emotions",
    ),
    "mood": _Query(
        "mind t",
        "t.type = 'mind.step'",
        f"{_data('mood.valence', 'mood.arousal', 'label')}, {_HERS}",
        _OF_BODY,
    ),
    "relationships": _Query(
        "mind t",
        "t.type = 'mind.relationship'",
        f"{_data('account', 'score', 'exchanges')}, {_HERS}",
        _OF_BODY,
    ),
    "perception": _Query("perception t", "1", _data("kind", "value", "confidence", "app")),
    "latencies": _Query(
        "replies t",
        f"{_KEPT_REPLY} AND {_data('trace.model')} != ''",
        f"t.conversation, {_ASKER}, {_data('trace.model')}, "
        + _data(*(f"trace.milliseconds.{stage}" for stage in ("prompt", "first_token", "done"))),
    ),
}


def store_tables(store: Store) -> Tables:
    """Each table is read when it is first asked for, and lives in memory alone."""

    @cache
    def table(name: str) -> pl.LazyFrame:
        with reading(store) as db:
            frames = [month.load() for month in months(store, db, name)]
        return pl.concat([pl.DataFrame(schema=TABLES[name].schema), *frames]).lazy()

    return table


@contextmanager
def reading(store: Store) -> Iterator[Connection]:
    """With a cache that holds the joined indexes, since each page that misses it is decrypted."""
    with store.database.read() as db:
        (usual,) = db.execute("PRAGMA cache_size").fetchone()
        db.execute(f"PRAGMA cache_size = -{_CACHE_KILOBYTES}")
        try:
            yield db
        finally:
            db.execute(f"PRAGMA cache_size = {usual}")


def months(store: Store, db: Connection, table: str) -> Iterator[MonthRange]:
    """They can be loaded for as long as `db` is being read."""
    if table not in _QUERIES:
        yield from _in_months(_facts(store, db) if table == "facts" else _people(store))
        return
    query = _QUERIES[table]
    grouped = db.execute(
        f"SELECT strftime('%Y-%m', {query.at}, 'unixepoch') AS month, group_concat(t.id, ''), "
        f"group_concat(t.rowid) FROM {query.source} WHERE {query.where} GROUP BY month"
    )
    for month, ids, rowids in grouped.fetchall():
        yield MonthRange(month, _digest(ids), partial(_load, db, table, rowids))


def _load(db: Connection, table: str, rowids: str) -> pl.DataFrame:
    query, wanted = _QUERIES[table], sorted(map(int, rowids.split(",")))
    select = (
        f"SELECT t.id, {query.at}, {query.columns} FROM {query.source} {query.join} "
        f"WHERE t.rowid {AMONG}"
    )
    batches = (json_array(wanted[at : at + _BATCH]) for at in range(0, len(wanted), _BATCH))
    frames = [_typed(table, db.execute(select, (batch,)).fetchall()) for batch in batches]
    return pl.concat(frames).sort("time", maintain_order=True)


def _typed(table: str, rows: Sequence[Sequence[Any]]) -> pl.DataFrame:
    columns = []
    schema = TABLES[table].schema
    by_column = zip(*rows, strict=True) if rows else [()] * len(schema)
    for (name, kind), values in zip(schema.items(), by_column, strict=True):
        if kind == TIME:
            column = (pl.Series(name, values, pl.Float64) * 1e6).round().cast(pl.Int64)
        elif name == "topics":
            column = pl.Series(name, values, pl.String).str.extract_all(r"\S+")
        elif kind == WORDS:
            column = pl.Series(name, values, pl.String).str.json_decode(WORDS)
        else:
            column = pl.Series(name, values, pl.Int8 if kind == pl.Boolean else kind)
        columns.append(column.cast(kind))
    return pl.DataFrame(columns)


def _facts(store: Store, db: Connection) -> pl.DataFrame:
    """From the same moment as the messages, or a fact could lack its source."""
    people, rows = store.people(), []
    rowids: dict[tuple[str, str], list[int]] = defaultdict(list)
    for account, audience, rowid in db.execute("SELECT account, audience, rowid FROM assertions"):
        circle = people.circle(place_of(audience).character)
        rowids[people.person(account), min(circle)].append(rowid)
    query = f"SELECT id, body FROM assertions WHERE rowid {AMONG}"
    for (person, _), own in sorted(rowids.items()):
        bodies = db.execute(query, (json_array(own),))
        told = {id_: cast(Event[Assertion], event_from_json(body)) for id_, body in bodies}
        for fact in fold(told.values()):
            first = told[fact.id].data
            place = {"account": person, "conversation": first.conversation}
            place["who"] = next(filter(None, (told[a].data.who for a in fact.assertion_ids)), "")
            lists = {name: list(getattr(fact, name)) for name in ("assertion_ids", "message_ids")}
            rows.append(
                vars(fact) | place | lists | {"time": fact.since, "exclusive": first.exclusive}
            )
    return pl.DataFrame(rows, TABLES["facts"].schema)


def _people(store: Store) -> pl.DataFrame:
    people, names = store.people(), store.names()
    rows = [
        (account, at, person := people.person(account), names.get(person, user))
        for account, user, at in store.rows("SELECT account, user, at FROM names ORDER BY account")
    ]
    return _typed("people", rows)


def _in_months(frame: pl.DataFrame) -> Iterator[MonthRange]:
    for (month,), rows in frame.group_by(pl.col("time").dt.strftime("%Y-%m").alias("month")):
        rows = rows.select(frame.columns)
        yield MonthRange(str(month), _digest(rows.write_json()), rows.clone)


def _digest(text: str) -> str:
    return hashlib.blake2b(text.encode(), digest_size=12).hexdigest()
