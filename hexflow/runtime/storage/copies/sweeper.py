"""Carries each erasure on to the copies that she keeps, and names those that she cannot reach.

It works beside the dataflow. The record says how far each copy is clean, so work that a kill or
an unplugged disk has held up is taken up again, and a copy is searched only for what is new.
"""

import asyncio
import os
import threading
import time
from collections.abc import Callable
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

from filelock import FileLock

from hexflow.errors import HexflowError, StorageError
from hexflow.home.database import remove_database
from hexflow.home.folder import Home
from hexflow.home.key import fingerprint, load_key
from hexflow.log.embedded import EmbeddedLog
from hexflow.log.interface import Log
from hexflow.log.kafka.outbox import Outbox
from hexflow.log.kafka.replica import Replica
from hexflow.memory.store import Store
from hexflow.memory.successors import successors_owed
from hexflow.runtime.storage.backups import backup_folder
from hexflow.runtime.storage.copies.copy import Copy, draft_of
from hexflow.runtime.storage.copies.finding import CopyFinder, FoundCopies
from hexflow.runtime.storage.copies.orphans import OrphanedEvents
from hexflow.runtime.storage.copies.places import MANIFEST, CopyKind, is_there, note_place, places
from hexflow.runtime.storage.copies.record import ErasureRecord, opened_record
from hexflow.schemas.control import Erasure
from hexflow.schemas.event import Event, Payload, holds
from hexflow.schemas.topics import COMMANDS
from hexflow.sinks.memory import MemorySink

_EVERY_SECONDS = 60
_REST_FOR_EACH_SECOND_OF_WORK = 5

_Drop = Callable[[list[str]], None]


class Sweeper:
    def __init__(self, home: Home, store: Store, log: Log, say: Callable[[str], None]) -> None:
        self.trouble: str | None = None
        self._home, self._store, self._log, self._say = home, store, log, say
        self._key = load_key(home)
        self._finder = CopyFinder(home, self._key)
        self._orphans = OrphanedEvents(store, log)
        self._failures: dict[Path, str] = {}
        self._lock = threading.Lock()
        self._is_closed = False

    async def keep_sweeping(self) -> None:
        loop, erased = asyncio.get_running_loop(), asyncio.Event()

        def notice(event: Event[Payload]) -> None:
            if holds(event, Erasure):
                loop.call_soon_threadsafe(erased.set)

        with self._log.watch(notice):
            while True:
                erased.clear()
                with suppress(StorageError):
                    await asyncio.to_thread(
                        self._store.wait_for, lambda: self._log.ends([COMMANDS])
                    )
                began = time.monotonic()
                with suppress(StorageError):
                    await asyncio.to_thread(self.sweep)
                # Erasures that come meanwhile share one rewrite of each backup.
                work = time.monotonic() - began
                await asyncio.sleep(min(work * _REST_FOR_EACH_SECOND_OF_WORK, _EVERY_SECONDS))
                with suppress(TimeoutError):
                    async with asyncio.timeout(_EVERY_SECONDS):
                        await erased.wait()

    def sweep(self) -> None:
        """Return once all that the store has erased is out of each copy that can be written."""
        with self._lock:
            if self._is_closed:
                return
            try:
                with opened_record(self._home, self._key) as record:
                    self._sweep(record)
            except (HexflowError, OSError) as error:
                self.trouble = f"Her backups may still hold what was erased. {error}"
                raise StorageError(self.trouble) from error

    def orphans(self) -> Store | None:
        with self._lock, opened_record(self._home, self._key) as record:
            return self._orphans.store_of(self._settled(self._find(record)), record)

    def unreached(self) -> list[str]:
        from hexflow.runtime.replay.recording import is_recording

        with opened_record(self._home, self._key) as record:
            found, known = self._find(record), places(self._home, record)
        reached = {*(copy.path for copy in found.copies), *found.archives}
        named = {path: CopyKind.RECORDING.value for path in found.others if is_recording(path)}
        unlisted = ["the Kafka topics that this home has left"] if self._has_left_kafka() else []
        for place in known:
            if place.kind is CopyKind.FOLDER:
                if place.is_away():
                    named[place.path] = f"{place.kind}, cleaned when it is back"
            elif place.kind is CopyKind.UNLISTED:
                unlisted.append(place.kind.value)
            elif place.path not in reached and (is_there(place.path) or place.is_away()):
                named[place.path] = place.kind
        folder = backup_folder(self._home, self._store.settings.backup).resolve()
        if not (is_there(folder) or folder.is_relative_to(self._home.path.resolve())):
            named[folder] = f"{CopyKind.FOLDER}, cleaned when it is back"
        named |= dict.fromkeys(found.unopened, "damaged, or under a key that she lacks")
        named |= {path: f"a backup of the home {home}" for path, home in found.foreign.items()}
        named |= {path: "read-only" for path in reached if not os.access(path.parent, os.W_OK)}
        lines = [f"{path} ({what})" for path, what in sorted((named | self._failures).items())]
        return lines + unlisted

    def close(self) -> None:
        """Call it once the flows have stopped: an erasure may have been their last event."""
        with suppress(StorageError):
            unstored = (record.event for record in self._log.scan(COMMANDS, self._store.offsets))
            if any(isinstance(event, Event) and holds(event, Erasure) for event in unstored):
                MemorySink(self._store, self._log).catch_up()
            self.sweep()
        with self._lock:
            self._is_closed = True
            self._orphans.close()

    def _sweep(self, record: ErasureRecord) -> None:
        before = record.mark()
        record.sync_with(self._log)
        record.note_erased(self._store, self._log)
        if not record.mark().erased:
            self.trouble = None
            return
        # A backup that is being written may have read the log before the erasure.
        with FileLock(self._home.copies_lock):
            self._failures = self._clean(record, self._find(record))
        lines = (f"{p} may still hold what was erased: {why}." for p, why in self._failures.items())
        trouble = next(lines, None)
        if trouble and trouble != self.trouble and record.mark() != before:
            self._say(trouble)
        self.trouble = trouble

    def _clean(self, record: ErasureRecord, found: FoundCopies) -> dict[Path, str]:
        """Gives the copies that it failed on, with the cause."""
        failures: dict[Path, str] = {}

        def attempt(path: Path, work: Callable[[], None]) -> None:
            try:
                work()
            except (HexflowError, OSError) as error:
                cause = error.strerror if isinstance(error, OSError) else str(error)
                failures[path] = str(cause).removeprefix(f"Cannot use {path}: ").rstrip(".")

        def bring_up(path: Path, signature: Callable[[], str], drop: _Drop) -> None:
            if (cleaned := record.cleaned_to(path, signature())) != mark:
                drop(record.erased_since(cleaned))
                record.note_cleaned(path, signature(), mark)

        def gains(lost: set[str]) -> list[Event[Payload]]:
            erasures = record.erasures()
            owed = successors_owed((event.data for event in erasures), lost.__contains__)
            return [*erasures, *self._log.find(owed)]

        for path in found.leftovers:
            attempt(path, partial(remove_database, path))
        copies, mark = self._settled(found), record.mark()
        is_behind = any(record.cleaned_to(c.path, c.signature()) != mark for c in copies)
        if is_behind and (orphans := self._orphans.store_of(copies, record)):
            record.add(orphans, self._log)
            mark = record.mark()
        for copy in copies:
            drop = partial(copy.drop, gains=gains)
            attempt(copy.path, partial(bring_up, copy.path, copy.signature, drop))
        for folder in found.archives:
            attempt(folder, partial(bring_up, folder, str, partial(self._export, folder)))
        if self._has_left_kafka():
            replica = self._home.kafka_replica
            attempt(replica, partial(bring_up, replica, str, self._drop_from_replica))
        return failures

    def _find(self, record: ErasureRecord) -> FoundCopies:
        home, settings = self._home, self._store.settings
        folder = backup_folder(home, settings.backup).resolve()
        known = places(home, record)
        if is_there(folder) and not any(p.path == folder and p.is_away() for p in known):
            note_place(home, record, folder, CopyKind.FOLDER)
        folders = [folder, *(place.path for place in known if place.kind is CopyKind.FOLDER)]
        backups = [place.path for place in known if place.kind is CopyKind.BACKUP]
        files = [path for path in backups if any(map(path.is_relative_to, folders))]
        files += filter(is_there, map(draft_of, backups))
        if archive := settings.analytics.archive:
            manifest = home.path / Path(archive).expanduser() / MANIFEST
            files += filter(is_there, [manifest])
        return self._finder.find(folders, files)

    def _settled(self, found: FoundCopies) -> list[Copy]:
        for copy in found.copies:
            with suppress(StorageError):
                copy.absorb_write_ahead_log()
        return found.copies

    def _export(self, folder: Path, ids: list[str]) -> None:
        from hexflow.features.analytics.archive import export

        export(self._store, folder, home=fingerprint(self._key))

    def _has_left_kafka(self) -> bool:
        """A move to Kafka was given up, or undone by a restore."""
        return isinstance(self._log, EmbeddedLog) and self._home.kafka_replica.exists()

    def _drop_from_replica(self, ids: list[str]) -> None:
        """The tombstones wait in the outbox, for the day that the home goes back to the brokers."""
        with (
            closing((replica := Replica(self._home.kafka_replica, self._key)).database),
            closing((outbox := Outbox(self._home.kafka_outbox, self._key)).database),
        ):
            outbox.withdraw(ids)
            replica.erase(ids, outbox.add)
