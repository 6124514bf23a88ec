"""One copy of a log or a store: reading it, and writing it again without some events.

A backup must open in the version that made it, so its tables are used as they are found.
"""

import json
import os
import shutil
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

import sqlcipher3

from hexflow.errors import StorageError
from hexflow.home.database import (
    AMONG,
    Connection,
    NewerFormat,
    connect,
    json_array,
    remove_database,
)
from hexflow.home.files import put_in_place
from hexflow.home.settings import Settings
from hexflow.memory.store import Store
from hexflow.runtime.storage.copies.places import is_a_home
from hexflow.schemas.control import Erasure, command_event, removal_mark
from hexflow.schemas.event import Event, Payload
from hexflow.schemas.topics import UnreadableEvent, event_from_json, topic_of
from hexflow.sinks.erasure import apply_erasure

MADE_IN = "home"
"""Among a backup's files, the one that holds the path of the home that made it."""
_TABLES_OF_EVENTS = (
    "SELECT t.name FROM sqlite_schema AS t WHERE t.type = 'table' AND t.rootpage AND 2 = "
    "(SELECT count(*) FROM pragma_table_info(t.name) WHERE name IN ('id', 'body')) ORDER BY rowid"
)


def draft_of(path: Path) -> Path:
    return path.with_name(f".{path.name}.partial")


@dataclass(frozen=True)
class Copy:
    path: Path
    key: bytes

    def signature(self) -> str:
        found = self.path.stat()
        return f"{found.st_size} {found.st_mtime_ns} {found.st_ctime_ns}"

    def tables(self) -> set[str]:
        with self._opened(self.path, frozen=True) as db:
            return {name for (name,) in db.execute("SELECT name FROM sqlite_schema")}

    def other_home(self, own: Path) -> Path | None:
        """The home that made this backup, if that is another and still there."""
        if "files" not in self.tables():
            return None
        with self._opened(self.path, frozen=True) as db:
            row = db.execute("SELECT content FROM files WHERE name = ?", (MADE_IN,)).fetchone()
        home = Path(os.fsdecode(row[0])) if row else own
        return home if is_a_home(home) and not home.samefile(own) else None

    def absorb_write_ahead_log(self) -> None:
        """What a crash left beside a file has its last events, and old pages too."""
        if self.path.with_name(f"{self.path.name}-wal").exists():
            with self._opened(self.path) as db:
                db.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def ids(self) -> set[str]:
        with self._opened(self.path, frozen=True) as db:
            lists = (
                db.execute(f"SELECT json_group_array(id) FROM {table}").fetchone()[0]
                for table in _tables_of_events(db)
            )
            return {event_id for listed in lists for event_id in json.loads(listed)}

    def events(self, ids: Collection[str]) -> Iterator[Event[Payload]]:
        """Those of them that it holds and that can be read, in the order in which they came."""
        with self._opened(self.path, frozen=True) as db:
            for table in _tables_of_events(db):
                query = f"SELECT body FROM {table} WHERE id {AMONG} AND body NOT NULL"
                for (body,) in db.execute(f"{query} ORDER BY rowid", (json_array(ids),)):
                    with suppress(UnreadableEvent):
                        yield event_from_json(body)

    def drop(
        self, ids: Collection[str], gains: Callable[[set[str]], Sequence[Event[Payload]]]
    ) -> None:
        """Take events out, if it holds any. A log `gains` some events for those that it loses."""
        with self._opened(self.path, frozen=True) as db:
            query = "SELECT id FROM {} WHERE id " + AMONG + " AND body NOT NULL"
            held = {
                table: [
                    event_id for (event_id,) in db.execute(query.format(table), (json_array(ids),))
                ]
                for table in _tables_of_events(db)
            }
        removed = self._files_of_removed(ids)
        if not (removed or any(held.values())):
            return
        try:
            with self._rewritten() as draft:
                if removed:
                    with self._opened(draft) as db:
                        db.execute(f"DELETE FROM files WHERE name {AMONG}", (json_array(removed),))
                if "messages" in held:
                    self._drop_from_store(draft, held, ids)
                else:
                    self._drop_from_log(draft, held, gains(set(held.get("events", ()))))
        except NewerFormat:
            # Only going back leaves such a store, and its log makes it again.
            remove_database(self.path)

    def _files_of_removed(self, erased: Collection[str]) -> list[str]:
        if "files" not in self.tables():
            return []
        with self._opened(self.path, frozen=True) as db:
            rows = db.execute("SELECT name FROM files WHERE name GLOB 'characters/*'").fetchall()
        marks = set(erased)
        return [name for (name,) in rows if removal_mark(Path(Path(name).parts[1]).stem) in marks]

    def _drop_from_log(
        self, draft: Path, held: dict[str, list[str]], gains: Sequence[Event[Payload]]
    ) -> None:
        is_embedded = "events" in held and "positions" not in self.tables()
        with self._opened(draft) as db:
            db.execute("BEGIN")
            for table, ids in held.items():
                db.execute(f"UPDATE {table} SET body = NULL WHERE id {AMONG}", (json_array(ids),))
            if is_embedded:
                db.executemany(
                    "INSERT OR IGNORE INTO events (id, topic, body) VALUES (?, ?, ?)",
                    [(event.id, topic_of(event).name, event.as_json()) for event in gains],
                )
            db.execute("COMMIT")
            # Closing would do the same, but keep quiet about a full disk.
            db.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def _drop_from_store(
        self, draft: Path, held: dict[str, list[str]], ids: Collection[str]
    ) -> None:
        # The ids name all that must go, so talk takes nothing along that was learned from it.
        talk = (*held.pop("messages"), *held.pop("replies"))
        with closing(Store(draft, self.key, Settings())) as store:
            commands = store.rows(f"SELECT id FROM commands WHERE id {AMONG}", (json_array(ids),))
            rest = [event_id for some in (*held.values(), *commands) for event_id in some]
            with store.database.write() as db:
                for erasure in (Erasure(ids=talk, expired=True), Erasure(ids=tuple(rest))):
                    apply_erasure(db, command_event(erasure, key="", at=datetime.now(UTC)))
            store.database.flush()

    @contextmanager
    def _rewritten(self) -> Iterator[Path]:
        """A draft that takes the file's place in one step, so that a kill leaves either whole."""
        draft, before = draft_of(self.path), self.path.stat()
        remove_database(draft)
        try:
            draft.touch(mode=0o600)
            shutil.copyfile(self.path, draft)
            yield draft
            # Its date says when the backup was made.
            os.utime(draft, ns=(before.st_atime_ns, before.st_mtime_ns))
            put_in_place(draft, self.path)
        finally:
            remove_database(draft)

    @contextmanager
    def _opened(self, path: Path, *, frozen: bool = False) -> Iterator[Connection]:
        try:
            with closing(connect(path, self.key, frozen=frozen)) as db:
                yield db
        except sqlcipher3.DatabaseError as error:
            raise StorageError(f"Cannot use {self.path}: {error}.") from error


def _tables_of_events(db: Connection) -> list[str]:
    return [name for (name,) in db.execute(_TABLES_OF_EVENTS)]
