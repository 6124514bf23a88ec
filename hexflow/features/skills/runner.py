"""Runs approved skills, and switches off those that keep failing. All of it blocks."""

from collections.abc import Callable
from typing import Literal

from hexflow.errors import HexflowError
from hexflow.features.skills.catalog import Skill, SkillCatalog
from hexflow.features.skills.checking import Shape
from hexflow.features.skills.host_functions import RunContext
from hexflow.features.skills.sandbox import HostFunctions, Sandbox, SkillFailed
from hexflow.home.settings import Settings
from hexflow.schemas.skills import SkillChange

MOST_FAILURES = 5
"""In a row."""

_DEEPEST = 3
_PLAIN = "Hello there."

Chooser = Literal["owner", "guest", "anyone"]
"""Who chose the text: the owner, someone else who ran the skill, or whoever happened to talk."""


class Runner:
    def __init__(
        self, catalog: SkillCatalog, settings: Settings, say: Callable[[str], None]
    ) -> None:
        self._catalog = catalog
        self._settings = settings
        self._say = say

    def run(
        self, name: str, entry: str, text: str, run_context: RunContext, by: Chooser = "owner"
    ) -> str:
        skill, sandbox = self._runnable(name), Sandbox(self._settings)
        if entry not in skill.shape.entries:
            raise HexflowError(f"The skill {name} has no {entry}().")
        host_functions = self.host_functions(name, skill.shape, run_context, sandbox)
        try:
            output = sandbox.text_from(skill.source, entry, text, host_functions)
        except SkillFailed as error:
            # Or anyone could switch a skill off, by sending it odd text five times.
            counts = by == "owner" or (by == "anyone" and self._is_broken(skill, entry))
            sequel = self._failed(skill) if counts else ""
            raise SkillFailed(f"The skill {name} {error}.{sequel}") from None
        if skill.failures:
            self._note("recovered", skill)
        return output

    def _is_broken(self, skill: Skill, entry: str) -> bool:
        sandbox = Sandbox(self._settings)
        host_functions = self.host_functions(skill.name, skill.shape, RunContext(), sandbox)
        try:
            sandbox.text_from(skill.source, entry, _PLAIN, host_functions)
        except SkillFailed:
            return True
        return False

    def host_functions(
        self, name: str, shape: Shape, run_context: RunContext, sandbox: Sandbox, depth: int = 0
    ) -> HostFunctions:
        def use_skill(helper: object, text: object = "") -> str:
            try:
                skill = self._runnable(str(helper))
            except HexflowError as error:
                raise ValueError(str(error)) from None
            if not skill.shape.is_helper:
                raise ValueError(f"{helper} is no helper. It needs `HELPER = True`.")
            if skill.shape.level > shape.level:
                raise ValueError(f"{helper} is of a higher level than {name}.")
            if depth == _DEEPEST:
                raise ValueError(f"Helpers can call helpers only {_DEEPEST} deep.")
            host_functions = self.host_functions(
                skill.name, skill.shape, run_context, sandbox, depth + 1
            )
            try:
                return sandbox.text_from(skill.source, "run", str(text), host_functions)
            except SkillFailed as error:
                raise RuntimeError(f"The helper {helper} {error}.") from None

        return run_context.host_functions(name, shape.host_functions, use_skill)

    def _runnable(self, name: str) -> Skill:
        # Under the lock, a file that an approval is just replacing does not look tampered with.
        with self._catalog.lock:
            skill = self._catalog.skill(name)
            if not skill.is_on:
                raise HexflowError(f"The skill {name} is switched off. {_way_back(name)}")
            if not self._catalog.is_intact(skill):
                raise HexflowError(
                    f"The skill {name} was changed on disk after its approval, so it does not "
                    f"run. Propose skills/{name}.py, or delete it to get the approved code back."
                )
        return skill

    def _failed(self, skill: Skill) -> str:
        with self._catalog.lock:
            self._note("failed", skill)
            now = self._catalog.snapshot.skills.get(skill.name)
            if not (now and now.is_on and now.failures >= MOST_FAILURES):
                return ""
            self._note("switched off", skill)
        why = f"has failed {MOST_FAILURES} times in a row, and is switched off."
        self._say(f"The skill {skill.name} {why} {_way_back(skill.name)}")
        return f" It {why}"

    def _note(self, action: str, skill: Skill) -> None:
        change = SkillChange(action=action, name=skill.name, hash=skill.hash, author="engine")
        self._catalog.note(change)


def _way_back(name: str) -> str:
    return f"`hexflow skills on {name}` switches it on."
