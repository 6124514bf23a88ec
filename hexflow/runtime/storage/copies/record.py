"""The record of erasures: ids without words, in a file that outlives the log and the store."""

import json
import os
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple, cast

from hexflow.home.database import Damaged, Database, Format, remove_database
from hexflow.home.folder import Home
from hexflow.log.interface import Log, Partition
from hexflow.memory.store import Store
from hexflow.schemas.control import Erasure
from hexflow.schemas.event import Event, holds
from hexflow.schemas.topics import COMMANDS, event_from_json

_FORMAT = Format(
    migrations=[
        """
        CREATE TABLE erasures (number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, event TEXT);
        -- What they took, with all that came of it.
        CREATE TABLE erased (number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE);
        -- The last command that was read, and how many ids the store had erased when it was read.
        CREATE TABLE position (offset INTEGER NOT NULL, id TEXT, erased_count INTEGER);
        INSERT INTO position VALUES (0, NULL, NULL);
        CREATE TABLE cleaned (
            path BLOB PRIMARY KEY, signature TEXT NOT NULL, erasures INTEGER, erased INTEGER
        ) WITHOUT ROWID;
        CREATE TABLE places (path BLOB PRIMARY KEY, kind TEXT NOT NULL, mount BLOB) WITHOUT ROWID;
        """
    ],
    durable=True,
    when_damaged="It is made again from the log.",
)


class Mark(NamedTuple):
    """How many erasures, and how many erased ids, the record held at some time."""

    erasures: int = 0
    erased: int = 0


class ErasureRecord:
    def __init__(self, database: Database) -> None:
        self.database = database

    def erasures(self) -> list[Event[Erasure]]:
        rows = self.rows("SELECT event FROM erasures ORDER BY number")
        return [cast(Event[Erasure], event_from_json(event)) for (event,) in rows]

    def outlived(self) -> set[str]:
        rows = self.rows("SELECT value FROM erasures, json_each(event, '$.data.outlived')")
        return {event_id for (event_id,) in rows}

    def sync_with(self, log: Log) -> None:
        """Record the log's new erasures. A log that is not the one last read gets the old ones."""
        ((offset, last_id),) = self.rows("SELECT offset, id FROM position")
        records = log.scan(COMMANDS, {Partition(COMMANDS.name): offset})
        first = next(records, None)
        is_same_log = (first and first.event.id) == last_id
        if not is_same_log:
            log.append(self.erasures())
            records = log.scan(COMMANDS, {})
        last, new = None, []
        for last in records:
            if isinstance(event := last.event, Event) and holds(event, Erasure):
                # Its own key may name a conversation, and so a person.
                new.append((event.id, Event(event.id, event.time, "erasures", event.data)))
        if last is None:
            return
        with self.database.write() as db:
            rows = [(event_id, event.as_json()) for event_id, event in new]
            db.executemany("INSERT OR IGNORE INTO erasures (id, event) VALUES (?, ?)", rows)
            db.execute("UPDATE position SET offset = ?, id = ?", (last.offset, last.event.id))
            if new:
                db.execute("UPDATE position SET erased_count = NULL")

    def note_erased(self, store: Store, log: Log) -> None:
        """Add what the home's store has erased, unless that is as it was."""
        count = store.erased_count()
        if self.rows("SELECT erased_count FROM position") != [(count,)] and self.add(store, log):
            with self.database.write() as db:
                db.execute("UPDATE position SET erased_count = ?", (count,))

    def add(self, store: Store, log: Log) -> bool:
        """Add a store's erased ids. False if the log still has some: those stay in copies too."""
        ((listed,),) = store.rows("SELECT json_group_array(id) FROM erased")
        unrecorded = "SELECT value FROM json_each(?) WHERE value NOT IN (SELECT id FROM erased)"
        new = {event_id for (event_id,) in self.rows(unrecorded, listed)}
        kept = {event.id for event in log.find(new)}
        with self.database.write() as db:
            db.execute(
                "INSERT OR IGNORE INTO erased (id) SELECT value FROM json_each(?)",
                (json.dumps(sorted(new - kept)),),
            )
        return not kept

    def mark(self) -> Mark:
        last = "(SELECT ifnull(max(number), 0) FROM {})"
        return Mark(*self.rows(f"SELECT {last.format('erasures')}, {last.format('erased')}")[0])

    def erased_since(self, mark: Mark) -> list[str]:
        rows = self.rows("SELECT id FROM erased WHERE number > ?", mark.erased)
        return [event_id for (event_id,) in rows]

    def cleaned_to(self, path: Path, signature: str) -> Mark:
        """How far a copy is clean. One that has been changed or replaced since starts again."""
        query = "SELECT erasures, erased FROM cleaned WHERE path = ? AND signature = ?"
        rows = self.rows(query, os.fsencode(path), signature)
        return Mark(*rows[0]) if rows else Mark()

    def note_cleaned(self, path: Path, signature: str, mark: Mark) -> None:
        with self.database.write() as db:
            row = (os.fsencode(path), signature, *mark)
            db.execute("INSERT OR REPLACE INTO cleaned VALUES (?, ?, ?, ?)", row)

    def rows(self, query: str, *parameters: object) -> list[Any]:
        with self.database.read() as db:
            return db.execute(query, parameters).fetchall()


@contextmanager
def opened_record(home: Home, key: bytes) -> Iterator[ErasureRecord]:
    """A damaged one is removed, and the next use fills a new one from the log and the store."""
    try:
        database = Database(home.erasures, key, _FORMAT)
    except Damaged:
        remove_database(home.erasures)
        database = Database(home.erasures, key, _FORMAT)
    with closing(database):
        try:
            yield ErasureRecord(database)
        except Damaged:
            _remove_if_damaged(database)
            raise


def recorded_erasures(home: Home, key: bytes) -> list[Event[Erasure]] | None:
    """None if there is no record that this key opens. Such a one is left as it is."""
    if home.erasures.exists():
        with suppress(Damaged), closing(Database(home.erasures, key, _FORMAT)) as database:
            return ErasureRecord(database).erasures()
    return None


def _remove_if_damaged(database: Database) -> None:
    try:
        database.check()
    except Damaged:
        database.close()
        remove_database(database.path)
