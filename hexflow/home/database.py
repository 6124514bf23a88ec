"""An encrypted SQLite file with a format version: what the log and the store are made of."""

import json
import os
import threading
import weakref
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, cast
from urllib.parse import quote

import sqlcipher3

from hexflow.errors import HexflowError, StorageError

if TYPE_CHECKING:
    from sqlite3 import Connection
else:
    Connection = sqlcipher3.Connection

__all__ = [
    "AMONG",
    "Connection",
    "Damaged",
    "Database",
    "Format",
    "NewerFormat",
    "Undecryptable",
    "connect",
    "json_array",
    "release_page_caches",
    "remove_database",
]


AMONG = "IN (SELECT value FROM json_each(?))"
"""Its parameter is a `json_array`, so SQLite's limit on parameters does not apply."""


_IDLE_READERS_KEPT = 4


def json_array(values: Iterable[object]) -> str:
    return json.dumps(list(values))


class NewerFormat(HexflowError):
    pass


class Damaged(StorageError):
    pass


class Undecryptable(Damaged):
    """A wrong key and a damaged first page look alike, so the file is never written to."""


@dataclass(frozen=True)
class Format:
    """Migration n, a script or a function, takes a file from version n to n + 1."""

    migrations: Sequence[str | Callable[[Connection], None]]
    durable: bool
    when_damaged: str

    @property
    def version(self) -> int:
        return len(self.migrations)


class Database:
    """One writer at a time and any number of readers, from any thread."""

    def __init__(self, path: Path, key: bytes, form: Format) -> None:
        self.path = path
        self._key = key
        self._format = form
        self._write_lock = threading.RLock()
        self._readers: list[Connection] = []
        self._closed = False
        with self._explained():
            if not path.exists():
                path.touch(mode=0o600)
            self._writer = connect(self.path, self._key)
        try:
            self._migrate()
        except BaseException:
            self._writer.close()
            raise
        with _OPEN_LOCK:
            _OPEN.add(self)

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """One transaction: all of it is kept, or none."""
        with self._write_lock, self._explained():
            self._writer.execute("BEGIN IMMEDIATE")
            try:
                yield self._writer
                self._writer.execute("COMMIT")
            finally:
                if self._writer.in_transaction:
                    self._writer.execute("ROLLBACK")

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """A consistent view, which never waits for the writer."""
        if self._closed:
            raise StorageError(f"{self.path} is closed.")
        with self._explained():
            try:
                connection = self._readers.pop()
            except IndexError:
                connection = connect(self.path, self._key)
            connection.execute("BEGIN")
            try:
                yield connection
            finally:
                if connection.in_transaction:
                    connection.execute("ROLLBACK")
                connection.close() if self._closed else self._readers.append(connection)

    def check(self) -> None:
        """Read every page, and raise `Damaged` at the first that is wrong."""
        with self.read() as db:
            (verdict,) = db.execute("PRAGMA quick_check(1)").fetchone()
        if verdict != "ok":
            raise Damaged(f"{self.path} is damaged. {self._format.when_damaged}")

    def copy_into(self, other: "Database") -> None:
        """Replace another file's pages with those of one moment, while writing goes on here."""
        with self.read() as db, other._write_lock, other._explained():
            db.backup(other._writer)

    def flush(self) -> bool:
        """Empty the write-ahead log, which holds old copies of pages. False if a reader is on."""
        with self._write_lock, self._explained():
            self._writer.execute("PRAGMA busy_timeout = 200")
            busy, _, _ = self._writer.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
            self._writer.execute("PRAGMA busy_timeout = 10000")
        return not busy

    def release_page_caches(self) -> None:
        with self._write_lock:
            if self._closed:
                return
            self._writer.execute("PRAGMA shrink_memory")
            # A reader that one large query has filled may not be wanted again for days. They go
            # one at a time, or reads would meanwhile open more.
            with suppress(IndexError):
                while len(self._readers) > _IDLE_READERS_KEPT:
                    self._readers.pop(0).close()
                for _ in range(len(self._readers)):
                    reader = self._readers.pop(0)
                    reader.execute("PRAGMA shrink_memory")
                    self._readers.append(reader)

    def close(self) -> None:
        with self._write_lock:
            self._closed = True
            while self._readers:
                self._readers.pop().close()
            self._writer.close()

    def _migrate(self) -> None:
        with self._explained():
            version = self._version(self._writer)
            self._writer.execute("PRAGMA journal_mode = WAL")
            sync = "FULL" if self._format.durable else "NORMAL"
            self._writer.execute(f"PRAGMA synchronous = {sync}")
            # On macOS a plain fsync stops at the drive's cache.
            self._writer.execute(f"PRAGMA fullfsync = {int(self._format.durable)}")
        if version == self._format.version:
            return
        with self.write() as db:
            # Another process may have migrated it since the first look.
            for migration in self._format.migrations[self._version(db) :]:
                if isinstance(migration, str):
                    for statement in _statements(migration):
                        db.execute(statement)
                else:
                    migration(db)
            db.execute(f"PRAGMA user_version = {self._format.version}")

    def _version(self, db: Connection) -> int:
        version: int = db.execute("PRAGMA user_version").fetchone()[0]
        if version > self._format.version:
            raise NewerFormat(
                f"{self.path} has format {version}, and this Hexflow reads up to "
                f"{self._format.version}. It was left untouched; upgrade Hexflow."
            )
        return version

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise StorageError(f"Cannot use {self.path}: {error.strerror}.") from error
        except (sqlcipher3.IntegrityError, sqlcipher3.ProgrammingError):
            raise
        except sqlcipher3.DatabaseError as error:
            raise self._explanation(str(error)) from error

    def _explanation(self, cause: str) -> StorageError:
        mend = self._format.when_damaged
        if "not a database" in cause:
            return Undecryptable(
                f"{self.path} does not open with this home's key, and was left untouched. For a "
                f"wrong key, run `hexflow setup --recover`. If the file is damaged: {mend}"
            )
        # SQLCipher reports a page that fails its checksum as a logic error.
        if "malformed" in cause or cause == "SQL logic error":
            return Damaged(f"{self.path} is damaged. {mend}")
        if "full" in cause:
            return StorageError(f"The disk that holds {self.path} is full. Free some space.")
        hint = " Is the disk full?" if "I/O" in cause else ""
        return StorageError(f"Cannot use {self.path}: {cause}.{hint}")


_OPEN: weakref.WeakSet[Database] = weakref.WeakSet()
_OPEN_LOCK = threading.Lock()


def release_page_caches() -> None:
    with _OPEN_LOCK:
        databases = list(_OPEN)
    for database in databases:
        database.release_page_caches()


def remove_database(path: Path) -> None:
    for ending in ("-wal", "-shm", ""):
        path.with_name(path.name + ending).unlink(missing_ok=True)


def connect(path: Path, key: bytes, *, frozen: bool = False) -> Connection:
    """`frozen` is for reading a file that nobody writes: it puts no side files beside it."""
    name = f"file:{quote(os.fsencode(path))}?immutable=1&mode=ro" if frozen else str(path)
    connection = sqlcipher3.connect(
        name, timeout=10, isolation_level=None, check_same_thread=False, uri=frozen
    )
    connection.execute("PRAGMA cipher_log_level = NONE")
    connection.execute(f"PRAGMA key = \"x'{key.hex()}'\"")
    connection.execute("PRAGMA temp_store = MEMORY")
    connection.execute("PRAGMA secure_delete = ON")
    connection.execute("PRAGMA cache_size = -16000")
    return cast(Connection, connection)


def _statements(script: str) -> Iterator[str]:
    # `executescript` would commit first, and so leave a failed migration half done.
    statement = ""
    for line in script.splitlines(keepends=True):
        statement += line
        if sqlcipher3.complete_statement(statement):
            yield statement
            statement = ""
