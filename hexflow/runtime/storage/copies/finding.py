"""Finds the copies in the home and in its folders of backups, by what they are and not by name."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from hexflow.errors import StorageError
from hexflow.home.folder import Home
from hexflow.home.key import fingerprint, former_keys
from hexflow.runtime.storage.backups import SUFFIX, daily_prefix
from hexflow.runtime.storage.copies.copy import Copy
from hexflow.runtime.storage.copies.places import MANIFEST, is_a_home

_PAGE_BYTES = 4096
_SIDE_FILE = re.compile(r"-(wal|shm)$")
_DRAFT = re.compile(rf"(\..+|.+\{SUFFIX})\.partial|(log|store)\.(restoring|rebuilding)")
_DAILY = re.compile(r"\.?(daily-[0-9a-f]{8}-)")


@dataclass
class FoundCopies:
    copies: list[Copy] = field(default_factory=list)
    archives: list[Path] = field(default_factory=list)
    leftovers: list[Path] = field(default_factory=list)
    """Databases that are of no use: drafts, and those of which only side files are left."""
    unopened: list[Path] = field(default_factory=list)
    """They are named like copies, but are damaged or under another key."""
    others: list[Path] = field(default_factory=list)
    foreign: dict[Path, Path] = field(default_factory=dict)
    """Backups under her key that are another home's, with that home."""


class CopyFinder:
    def __init__(self, home: Home, key: bytes) -> None:
        self._home = home = Home(home.path.resolve())
        self._key = key
        live = (home.log, home.store, home.kafka_replica, home.kafka_outbox, home.erasures)
        self._live = {path.resolve() for path in live}

    def find(self, folders: Sequence[Path], files: Sequence[Path]) -> FoundCopies:
        """Look through the home, some folders with their subfolders, and some files."""
        inside = {*_files_in(self._home.path, depth=20)}
        outside = {*files, *(file for folder in folders for file in _files_in(folder, depth=1))}
        bare = {file.with_name(_SIDE_FILE.sub("", file.name)): file for file in inside | outside}
        is_inside = {Path(os.path.realpath(path)): file in inside for path, file in bare.items()}
        found = FoundCopies()
        for path in sorted(is_inside.keys() - self._live):
            try:
                self._sort(path, found, is_inside=is_inside[path])
            except OSError as error:
                # A daily backup may be rotated out meanwhile.
                if self._is_named_like_a_copy(path) and not isinstance(error, FileNotFoundError):
                    found.unopened.append(path)
        return found

    def _sort(self, path: Path, found: FoundCopies, *, is_inside: bool) -> None:
        daily = _DAILY.match(path.name)
        if daily and not is_inside and daily[1] != daily_prefix(fingerprint(self._key)):
            # Homes may share a folder. This one may also have had another key before a restore.
            if copy := self._opened(path):
                self._add(copy, found, is_inside=False)
        elif _DRAFT.fullmatch(path.name):
            if is_inside or SUFFIX in path.name or self._opened(path):
                found.leftovers.append(path)
        elif path.name == MANIFEST:
            found.archives.append(path.parent)
        elif is_inside and path.suffix == ".db" and not path.exists():
            found.leftovers.append(path)
        # Outside the home, a database that is no backup may be another home's, and in use.
        elif (copy := self._opened(path)) and (is_inside or "files" in copy.tables()):
            self._add(copy, found, is_inside=is_inside)
        elif path.stat().st_size and self._is_named_like_a_copy(path):
            found.unopened.append(path)
        elif is_inside:
            found.others.append(path)

    def _add(self, copy: Copy, found: FoundCopies, *, is_inside: bool) -> None:
        # A home that was restored from another's backup has its key and its `backup.folder`.
        with suppress(StorageError):
            if not is_inside and (home := copy.other_home(self._home.path)):
                found.foreign[copy.path] = home
                return
        found.copies.append(copy)

    def _opened(self, path: Path) -> Copy | None:
        size = path.stat().st_size
        if size and not size % _PAGE_BYTES and path.is_file():
            for key in self._keys:
                with suppress(StorageError):
                    (copy := Copy(path, key)).tables()
                    return copy
        return None

    def _is_named_like_a_copy(self, path: Path) -> bool:
        is_set_aside = any(
            each.parent == self._home.path and each.name.startswith("before-")
            for each in (path, path.parent)
        )
        return SUFFIX in path.suffixes or (is_set_aside and path.suffix == ".db")

    @cached_property
    def _keys(self) -> list[bytes]:
        """A restore changes the home's key to the backup's, and sets the old one aside."""
        homes = (self._home, *map(Home, self._home.path.glob("before-restore-*")))
        return [self._key, *{key for home in homes for key in former_keys(home, self._key)}]


def _files_in(folder: Path, *, depth: int) -> Iterator[Path]:
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            path = Path(entry.path)
            if not entry.is_dir():
                yield path
            elif depth and not (entry.is_symlink() or entry.name == ".git" or is_a_home(path)):
                yield from _files_in(path, depth=depth - 1)
