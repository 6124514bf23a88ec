"""Events that copies hold and the log does not, such as the talk that a restore took back.

They are projected into a scratch store. There a person's words can find them, and an erasure
takes what came of them, just as in her memory.
"""

import itertools
import secrets
import tempfile
from collections.abc import Sequence
from contextlib import ExitStack, closing, suppress
from datetime import UTC, datetime
from pathlib import Path

from hexflow.errors import StorageError
from hexflow.home.database import AMONG, json_array
from hexflow.home.key import KEY_BYTES
from hexflow.log.interface import Log
from hexflow.memory.store import Store
from hexflow.runtime.storage.copies.copy import Copy
from hexflow.runtime.storage.copies.record import ErasureRecord
from hexflow.schemas.control import Erasure, command_event
from hexflow.schemas.event import Event, Payload
from hexflow.schemas.inner import Entry
from hexflow.schemas.servers import Bookmark
from hexflow.sinks.memory import MemorySink

_BATCH = 2000


class OrphanedEvents:
    def __init__(self, store: Store, log: Log) -> None:
        self._store = store
        self._log = log
        self._scratch: Store | None = None
        self._stack = ExitStack()
        self._read: set[tuple[Path, int]] = set()
        self._named: set[str] = set()
        """The ids of the orphans and of their causes."""
        self._applied: dict[str, set[str]] = {"expired": set(), "outlived": set(), "gone": set()}

    def store_of(self, copies: Sequence[Copy], record: ErasureRecord) -> Store | None:
        """Each copy is read once, and the home's erasures are applied each time."""
        seen: set[str] = set()
        for copy in copies:
            # A copy that cannot be read is named when it cannot be cleaned either.
            with suppress(StorageError, OSError):
                if (version := (copy.path, copy.path.stat().st_mtime_ns)) not in self._read:
                    new = copy.ids() - seen
                    self._take(copy, new - self._log.known(new))
                    seen |= new
                    self._read.add(version)
        if self._scratch:
            self._follow_erasures(record.outlived())
        return self._scratch

    def close(self) -> None:
        self._stack.close()

    def _take(self, copy: Copy, ids: set[str]) -> None:
        # The log drops its old bookmarks, and they hold no words.
        events = (e for e in copy.events(ids) if not isinstance(e.data, Erasure | Bookmark))
        while batch := list(itertools.islice(events, _BATCH)):
            for event in batch:
                sources = event.data.sources if isinstance(event.data, Entry) else ()
                self._named.update((event.id, *event.caused_by, *sources))
            self._project(batch)

    def _follow_erasures(self, outlived: set[str]) -> None:
        rows = self._store.rows(
            f"SELECT id, expired FROM erased WHERE id {AMONG}",
            (json_array(self._named),),
        )
        expired = {event_id for event_id, is_expired in rows if is_expired}
        gone = {event_id for event_id, is_expired in rows if not is_expired}
        for how, erased in (("expired", expired), ("outlived", expired & outlived), ("gone", gone)):
            if ids := tuple(erased - self._applied[how]):
                erasure = Erasure(
                    ids=ids, expired=how == "expired", outlived=ids if how == "outlived" else ()
                )
                self._project([command_event(erasure, key="", at=datetime.now(UTC))])
                self._applied[how].update(ids)

    def _project(self, events: Sequence[Event[Payload]]) -> None:
        if self._scratch is None:
            folder = self._stack.enter_context(tempfile.TemporaryDirectory(prefix="hexflow-"))
            # Its key is kept nowhere, so what a crash leaves of it cannot be read.
            key = secrets.token_bytes(KEY_BYTES)
            scratch = Store(Path(folder, "strays.db"), key, self._store.settings)
            self._scratch = self._stack.enter_context(closing(scratch))
        try:
            MemorySink(self._scratch, self._log).write_ahead(events)
        except StorageError:
            raise
        except Exception:
            # One that was a dead letter in its own log must not hide the others.
            if len(events) > 1:
                for event in events:
                    self._project([event])
