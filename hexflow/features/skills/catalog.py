"""Which skills there are: a fold of the audit trail, kept in step with the store.

The trail is in the encrypted log, so no edit to a file can make code count as approved.
"""

import hashlib
import threading
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from uuid import uuid4

from hexflow.errors import StorageError, UsageError
from hexflow.features.skills.checking import Shape, shape_of
from hexflow.home.files import write_private
from hexflow.log.interface import Log
from hexflow.memory.store import Store
from hexflow.schemas.event import Event, derive_id
from hexflow.schemas.skills import KEY, SkillChange
from hexflow.schemas.topics import COMMANDS


@dataclass(frozen=True)
class Skill:
    name: str
    versions: tuple[SkillChange, ...]
    """The proposals that were approved and not rolled back. The last is in use."""
    is_on: bool = True
    failures: int = 0
    """In a row."""

    @property
    def source(self) -> str:
        return self.versions[-1].source

    @property
    def hash(self) -> str:
        return self.versions[-1].hash

    @cached_property
    def shape(self) -> Shape:
        return shape_of(self.source)


@dataclass(frozen=True)
class Snapshot:
    skills: dict[str, Skill] = field(default_factory=dict)
    pending: dict[str, SkillChange] = field(default_factory=dict)


def hash_of(source: str) -> str:
    return hashlib.sha256(source.encode(errors="replace")).hexdigest()


def snapshot_after(changes: Iterable[SkillChange]) -> Snapshot:
    snapshot = Snapshot()
    skills, pending = snapshot.skills, snapshot.pending
    for change in changes:
        name, action, skill = change.name, change.action, skills.get(change.name)
        is_of_pending = name in pending and pending[name].hash == change.hash
        if action == "proposed" and change.source and hash_of(change.source) == change.hash:
            pending[name] = change
        elif action == "rejected" and is_of_pending:
            del pending[name]
        elif action == "approved" and is_of_pending:
            skills[name] = Skill(name, (*(skill.versions if skill else ()), pending.pop(name)))
        elif skill is None or skill.hash != change.hash:
            continue
        elif action == "rolled back" and len(skill.versions) == 1:
            del skills[name]
        elif action == "rolled back":
            skills[name] = Skill(name, skill.versions[:-1])
        elif action in ("switched on", "switched off"):
            skills[name] = Skill(name, skill.versions, is_on=action == "switched on")
        elif action in ("failed", "recovered"):
            skills[name] = replace(skill, failures=skill.failures + 1 if action == "failed" else 0)
    return snapshot


class SkillCatalog:
    def __init__(self, folder: Path, store: Store, log: Log) -> None:
        self.snapshot = Snapshot()
        """As far as the store has come. Reading it never blocks."""
        self.lock = threading.RLock()
        """Held from looking at the snapshot until the change is noted."""
        self._folder = folder
        self._store = store
        self._log = log
        self._refreshing = threading.Lock()
        self._count = 0
        self._refresh()
        store.follow(self._refresh)

    def current(self) -> Snapshot:
        self._store.wait_for(lambda: self._log.ends([COMMANDS]))
        self._refresh()
        return self.snapshot

    def skill(self, name: str) -> Skill:
        snapshot = self.current()
        if name in snapshot.skills:
            return snapshot.skills[name]
        if name in snapshot.pending:
            raise UsageError(f"{name} is not approved yet. Run `hexflow skills approve {name}`.")
        raise UsageError(f"There is no skill {name!r}. See `hexflow skills list`.")

    def trail(self) -> list[Event[SkillChange]]:
        query = "SELECT value FROM commands WHERE type = ? ORDER BY rowid"
        return self._store.events(SkillChange, query, (SkillChange.TYPE,))

    def note(self, change: SkillChange) -> None:
        event_id = derive_id(change.TYPE, uuid4().hex)
        self._log.append([Event(event_id, datetime.now(UTC), KEY, change)])
        self.current()

    def file(self, name: str) -> Path:
        return self._folder / f"{name}.py"

    def write(self, name: str, source: str | None) -> None:
        if source is None:
            self.file(name).unlink(missing_ok=True)
        else:
            self._folder.mkdir(mode=0o700, exist_ok=True)
            write_private(self.file(name), source.encode())

    def is_intact(self, skill: Skill) -> bool:
        """A missing file, as after a restore, is written again."""
        try:
            return self.file(skill.name).read_text("utf-8", errors="replace") == skill.source
        except FileNotFoundError:
            self.write(skill.name, skill.source)
            return True

    def _refresh(self) -> None:
        query = "SELECT count(*) FROM commands WHERE type = ?"
        with self._refreshing, suppress(StorageError):
            ((count,),) = self._store.rows(query, (SkillChange.TYPE,))
            if count != self._count:
                self.snapshot = snapshot_after(event.data for event in self.trail())
                self._count = count
