"""Where she has written copies, so that an erasure can find them again, or name them."""

import os
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from hexflow.home.folder import Home
from hexflow.home.key import load_key
from hexflow.runtime.storage.copies.record import ErasureRecord, opened_record

MANIFEST = "hexflow-archive.json"
"""The file that makes a folder an archive."""


class CopyKind(StrEnum):
    FOLDER = "a folder of backups"
    BACKUP = "a backup"
    RECORDING = "a recording"
    EXPORT = "an export"
    REPORT = "a report"
    UNLISTED = "any backup or recording that version 0.1.0 wrote outside the home"


@dataclass(frozen=True)
class CopyLocation:
    path: Path
    kind: CopyKind
    mount: Path | None
    """Where its disk was mounted. None within the home."""

    def is_away(self) -> bool:
        """Whether its disk is unplugged, which may leave an empty folder in its place."""
        if self.mount is None:
            return False
        folder = self.path if self.kind is CopyKind.FOLDER else self.path.parent
        try:
            return not (any(folder.iterdir()) or os.path.ismount(self.mount))
        except FileNotFoundError:
            # On a disk that is there, it was deleted.
            return not (is_there(self.mount) and os.path.ismount(self.mount))
        except OSError:
            return True


def is_there(path: Path) -> bool:
    """Unlike `Path.exists`, it does not raise for a failing disk or a closed folder."""
    return os.access(path, os.F_OK)


def is_a_home(folder: Path) -> bool:
    return is_there(folder / "engine.lock")


def places(home: Home, record: ErasureRecord) -> list[CopyLocation]:
    rows = record.rows("SELECT path, kind, mount FROM places ORDER BY path")
    return [
        CopyLocation(
            home.path.resolve() / os.fsdecode(path),
            CopyKind(kind),
            Path(os.fsdecode(mount)) if mount else None,
        )
        for path, kind, mount in rows
    ]


def note_place(home: Home, record: ErasureRecord, path: Path, kind: CopyKind) -> None:
    path, root = path.resolve(), home.path.resolve()
    if path.is_relative_to(root):
        # The home may be moved.
        name, mount = path.relative_to(root), None
    else:
        name, mount = path, next(filter(os.path.ismount, (path, *path.parents)), path.parent)
    if CopyLocation(path, kind, mount) not in places(home, record):
        with record.database.write() as db:
            row = (os.fsencode(name), kind.value, mount and os.fsencode(mount))
            db.execute("INSERT OR REPLACE INTO places VALUES (?, ?, ?)", row)


def note_unlisted(home: Home, record: ErasureRecord) -> None:
    """For a home that was in use before it had a record, and so a list of its copies."""
    note_place(home, record, home.erasures, CopyKind.UNLISTED)


def note_copy(home: Home, path: Path, kind: CopyKind) -> None:
    """A backup in a folder of backups needs no note, since the folder has one."""
    is_stream = path.exists() and not (path.is_file() or path.is_dir())
    if path.parent.is_dir() and not is_stream:
        is_upgraded = home.store.exists() and not home.erasures.exists()
        with opened_record(home, load_key(home)) as record:
            if is_upgraded:
                note_unlisted(home, record)
            folders = {
                place.path for place in places(home, record) if place.kind is CopyKind.FOLDER
            }
            if not (kind is CopyKind.BACKUP and path.parent.resolve() in folders):
                note_place(home, record, path, kind)
