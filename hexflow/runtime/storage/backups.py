"""A backup is one encrypted file: a copy of the log, with the settings and personas inside it."""

import os
from contextlib import closing, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, cast

from filelock import FileLock

from hexflow.errors import StorageError, UsageError
from hexflow.home.database import remove_database
from hexflow.home.files import put_in_place
from hexflow.home.folder import Home
from hexflow.home.key import fingerprint, load_key
from hexflow.home.settings import BackupSettings
from hexflow.log.embedded import EmbeddedLog
from hexflow.log.interface import Log
from hexflow.runtime.storage.character_files import character_files, histories, name_in_backup
from hexflow.runtime.storage.clock import trusted_time
from hexflow.runtime.storage.copies.copy import MADE_IN, Copy, draft_of
from hexflow.runtime.storage.copies.places import CopyKind, is_there, note_copy, note_place, places
from hexflow.runtime.storage.copies.record import opened_record
from hexflow.schemas.topics import HISTORY, MESSAGES

if TYPE_CHECKING:
    from hexflow.log.kafka.log import KafkaLog

SUFFIX = ".hexbackup"
_DAY = timedelta(days=1)


def backup_folder(home: Home, settings: BackupSettings) -> Path:
    return home.path / Path(settings.folder).expanduser()


def ready_folder(home: Home, settings: BackupSettings) -> Path:
    """The folder is made once. One that has gone since is on a disk that is not plugged in."""
    folder = backup_folder(home, settings)
    with opened_record(home, load_key(home)) as record:
        known = (p for p in places(home, record) if p.path == folder.resolve() and p.mount)
        if any(place.is_away() or not is_there(folder) for place in known):
            raise StorageError(
                f"{folder} is not there. Plug its disk in, create it, or change backup.folder."
            )
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        note_place(home, record, folder, CopyKind.FOLDER)
    return folder


def backup_times(home: Home, settings: BackupSettings) -> list[float]:
    with suppress(OSError):
        return [file.stat().st_mtime for file in backup_folder(home, settings).glob(f"*{SUFFIX}")]
    return []


def daily_prefix(key_id: str) -> str:
    return f"daily-{key_id[:8]}-"


def write_backup(home: Home, log: Log, target: Path) -> Path:
    """Safe while she runs. Given a folder, it names the file by the time."""
    if target.is_dir():
        target /= f"hex-{datetime.now(UTC):%Y%m%d-%H%M%S-%f}{SUFFIX}"
    if target.exists():
        raise UsageError(f"{target} already exists. Choose another name.")
    note_copy(home, target, CopyKind.BACKUP)
    draft, key = draft_of(target), load_key(home)
    small = (home.config, home.pin, *character_files(home))
    with FileLock(home.copies_lock):
        remove_database(draft)
        try:
            with closing(EmbeddedLog(draft, key)) as copy:
                _copy(log, copy)
                with copy.database.write() as db:
                    db.execute("CREATE TABLE files (name TEXT PRIMARY KEY, content BLOB NOT NULL)")
                    files = filter(Path.exists, small)
                    rows = [(name_in_backup(home, file), file.read_bytes()) for file in files]
                    rows += [*histories(home), (MADE_IN, os.fsencode(home.path.resolve()))]
                    db.executemany("INSERT INTO files VALUES (?, ?)", rows)
                copy.database.flush()
                copy.database.check()
            put_in_place(draft, target)
        finally:
            remove_database(draft)
    return target


def _copy(log: Log, copy: EmbeddedLog) -> None:
    if isinstance(log, EmbeddedLog):
        log.database.copy_into(copy.database)
    else:
        from hexflow.runtime.storage.kafka import copy_to_embedded

        copy_to_embedded(cast("KafkaLog", log), copy)


def back_up_daily(home: Home, log: Log, settings: BackupSettings, now: datetime) -> None:
    """Only the files that this writes are rotated, and only once a new one is whole."""
    if not any(log.ends([MESSAGES, HISTORY]).values()):
        return
    key = load_key(home)
    folder, prefix = ready_folder(home, settings), daily_prefix(fingerprint(key))

    def named(at: datetime) -> Path:
        return folder / f"{prefix}{at.astimezone(UTC):%Y%m%d-%H%M%S}{SUFFIX}"

    def is_own(file: Path) -> bool:
        with suppress(StorageError):
            return not Copy(file, key).other_home(home.path)
        return True

    kept = sorted(filter(is_own, folder.glob(f"{prefix}*{SUFFIX}")))
    if any(abs(now.timestamp() - file.stat().st_mtime) < _DAY.total_seconds() for file in kept):
        return
    is_believed = trusted_time(home, now, lambda: backup_times(home, settings)) == now
    # The folder's own disk may go by another clock.
    os.utime(write_backup(home, log, named(now)), (now.timestamp(), now.timestamp()))
    if is_believed:
        # Those dated later are left alone: either they or the present have the wrong time.
        earlier = [file for file in kept if file < named(now)]
        with FileLock(home.copies_lock):
            for old in earlier[: max(0, len(earlier) + 1 - settings.keep)]:
                old.unlink()
