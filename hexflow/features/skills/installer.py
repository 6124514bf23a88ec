"""The one path by which code becomes a skill. Every method blocks, and is safe in any thread."""

import difflib
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from hexflow.character.inner.relationships import as_one
from hexflow.errors import HexflowError, UsageError
from hexflow.features.skills.catalog import SkillCatalog, hash_of
from hexflow.features.skills.checking import MODULES, Shape, shape_of
from hexflow.features.skills.host_functions import RunContext
from hexflow.features.skills.runner import Runner
from hexflow.features.skills.sandbox import Sandbox, SkillFailed
from hexflow.home.folder import Home
from hexflow.home.repository import Repository
from hexflow.home.settings import Settings
from hexflow.log.interface import Log
from hexflow.memory.inner import mind_of
from hexflow.memory.store import Store
from hexflow.schemas.inner import Bond
from hexflow.schemas.skills import SkillChange
from hexflow.schemas.talk import OWNER

GUIDE = f'''A skill is one short Python file, like this:

"""Counts the words in a text."""

def run(text: str) -> str:
    return f"{{len(text.split())}} words"

def test_two_words():
    assert run("hello there") == "2 words"

`run` gets what the person typed, and returns the answer as text. It must not crash on odd or \
empty text: return a hint instead. Tests are functions named test_* that use assert.
It can import only {", ".join(MODULES)}.
It has no files, network, input(), yield, del or properties.
Without an import it can call recall(query) -> list[str] for memories, asker_name(), \
store_get(key, default) and store_set(key, value).'''

UNLOCKED_AT = (0, 10, 20, 40, 60, 80)
"""The owner's relationship score at which each of the levels 1 to 6 opens."""

_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,39}")
_MOST_TESTS = 30


@dataclass(frozen=True)
class Proposal:
    name: str
    hash: str
    level: int
    diff: str
    passed: bool
    problems: list[str]
    results: list[str]
    author: str = "owner"


class SkillInstaller:
    def __init__(
        self, home: Home, settings: Settings, store: Store, log: Log, say: Callable[[str], None]
    ) -> None:
        self.catalog = SkillCatalog(home.skills, store, log)
        self.runner = Runner(self.catalog, settings, say)
        self._home = home
        self._settings = settings
        self._store = store

    def examine(self, name: str, source: str) -> Proposal:
        """Check it and run its tests. Nothing is stored."""
        source, snapshot = _plain(source), self.catalog.current()
        shape = shape_of(source)
        problems, results = list(shape.problems), list[str]()
        if not _NAME.fullmatch(name):
            problems.append(f"{name!r} is no name for a skill. Use up to 40 of a-z, 0-9, _ and -.")
        for other in {*snapshot.skills, *snapshot.pending} - {name}:
            if other.lower() == name.lower():
                problems.append(f"There is a skill {other} already. Spell it the same.")
        if len(shape.tests) > _MOST_TESTS:
            problems.append(f"It has over {_MOST_TESTS} tests. Join some.")
        if not problems and (failure := self._tried(name, source, shape, "None")):
            problems.append(f"Loading it {failure}.")
        for test in () if problems else shape.tests:
            failure = self._tried(name, source, shape, f"{test}()")
            results.append(f"{test} {failure or 'passed'}.")
            if failure:
                problems.append(results[-1])
        return self._proposal(name, source, problems, results, "owner")

    def propose(
        self, name: str, source: str, author: Literal["owner", "hex"] = "owner"
    ) -> Proposal:
        """It awaits approval if it passes, in place of any earlier proposal of that name."""
        source = _plain(source)
        examined = self.examine(name, source)
        problems = list(examined.problems)
        if author != "owner" and examined.level > (unlocked := self.unlocked()):
            problems.append(f"It needs level {examined.level}, and she has level {unlocked}.")
        proposal = self._proposal(name, source, problems, examined.results, author)
        change = SkillChange(
            action="refused" if problems else "proposed",
            name=name[:100],
            hash=proposal.hash,
            author=author,
            source="" if problems else source,
            results=() if problems else tuple(proposal.results),
        )
        with self.catalog.lock:
            self.catalog.note(change)
        return proposal

    def pending(self) -> list[Proposal]:
        waiting = self.catalog.current().pending.values()
        return [self._proposal(p.name, p.source, [], p.results, p.author) for p in waiting]

    def approve(self, name: str, hash: str) -> None:
        """Only the code with this hash. It is in use from the next message on."""
        with self.catalog.lock:
            snapshot = self.catalog.current()
            in_use = snapshot.skills.get(name)
            if name not in snapshot.pending and in_use and in_use.hash == hash:
                return
            proposed = self._proposed(name)
            if proposed.hash != hash:
                raise HexflowError(f"{name} has changed since you saw it. Review it again.")
            if in_use and in_use.hash == hash:
                # The same code again is no new version, or a rollback would undo nothing.
                self.catalog.write(name, proposed.source)
                self.reject(name)
                self.switch(name, on=True)
                return
            self._install(name, proposed.source, f"Approve the skill {name} ({hash[:12]})")
            self.audit("approved", name, hash, "owner")

    def reject(self, name: str) -> None:
        with self.catalog.lock:
            self.audit("rejected", name, self._proposed(name).hash, "owner")

    def rollback(self, name: str) -> str | None:
        """Gives the hash of the version now in use, or None if that removed the skill."""
        with self.catalog.lock:
            skill = self.catalog.skill(name)
            before = skill.versions[-2] if len(skill.versions) > 1 else None
            message = f"{'Roll back' if before else 'Remove'} the skill {name}"
            self._install(name, before.source if before else None, message)
            self.audit("rolled back", name, skill.hash, "owner")
        return before.hash if before else None

    def switch(self, name: str, *, on: bool) -> None:
        with self.catalog.lock:
            action = "switched on" if on else "switched off"
            self.audit(action, name, self.catalog.skill(name).hash, "owner")

    def unlocked(self) -> int:
        """The highest level at which she may write. It does not limit the owner."""
        if self._settings.skills.level is not None:
            return self._settings.skills.level
        people = self._store.people()
        mind = mind_of(self._store, self._store.default_character())
        bonds = [b for b in mind.all(Bond) if people.person(b.account) == OWNER]
        return sum(as_one(bonds).score >= needed for needed in UNLOCKED_AT) if bonds else 0

    def audit(self, action: str, name: str, hash: str, author: str) -> None:
        """Add a line to the trail. For a change that is no skill, use a name no skill can have."""
        self.catalog.note(SkillChange(action=action, name=name, hash=hash, author=author))

    def _proposed(self, name: str) -> SkillChange:
        if (proposed := self.catalog.current().pending.get(name)) is None:
            raise UsageError(f"No proposal {name!r} is waiting. See `hexflow skills list`.")
        return proposed

    def _install(self, name: str, source: str | None, message: str) -> None:
        content = None if source is None else source.encode()
        Repository(self._home).commit(f"skills/{name}.py", content, message)
        self.catalog.write(name, source)

    def _tried(self, name: str, source: str, shape: Shape, expression: str) -> str:
        sandbox = Sandbox(self._settings)
        try:
            sandbox.evaluate(
                source, expression, self.runner.host_functions(name, shape, RunContext(), sandbox)
            )
        except SkillFailed as error:
            return str(error)
        return ""

    def _proposal(
        self, name: str, source: str, problems: list[str], results: Sequence[str], author: str
    ) -> Proposal:
        skill, file = self.catalog.snapshot.skills.get(name), f"skills/{name}.py"
        old, old_file = (skill.source, file) if skill else ("", "/dev/null")
        lines = difflib.unified_diff(
            old.splitlines(), source.splitlines(), old_file, file, lineterm=""
        )
        level, diff = shape_of(source).level, "\n".join(lines)
        return Proposal(
            name, hash_of(source), level, diff, not problems, problems, list(results), author
        )


def _plain(source: str) -> str:
    return source.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
