"""Approved skills at work: as tools and commands, as reply filters and as moderation rules."""

import asyncio
import re
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import partial

from hexflow.errors import HexflowError, StorageError
from hexflow.features.skills.catalog import Skill
from hexflow.features.skills.host_functions import DiscordAction, RunContext, StoredValue
from hexflow.features.skills.installer import SkillInstaller
from hexflow.features.skills.runner import Chooser
from hexflow.log.interface import Log
from hexflow.memory.recall.search import Recall
from hexflow.memory.store import Store
from hexflow.reply.call import Emit
from hexflow.reply.tool import Arguments, Asker, Result, Tool, Use, texts
from hexflow.safety.output_filter import Situation, passes_filter
from hexflow.schemas.actions import SkillValue
from hexflow.schemas.event import Event, Payload, derive_id
from hexflow.schemas.talk import Message
from hexflow.schemas.topics import ACTIONS

_RECALLED = 6
_MOST_SOURCES = 500
MOST_WAITING = 50
"""Messages that may wait for the moderation rules."""
_COMMAND = re.compile(r"\s*(?:@\S+\s+)?!([\w-]+)(?:\s+(.*))?", re.S)
_VALUES = (
    "SELECT body FROM actions WHERE rowid IN (SELECT max(rowid) FROM actions WHERE type = ? "
    "AND audience = ? AND body ->> '$.data.skill' = ? GROUP BY body ->> '$.data.key')"
)


@dataclass
class Skills:
    installer: SkillInstaller
    store: Store
    log: Log
    recall: Recall
    on_discord: Callable[[Message, Sequence[DiscordAction]], Awaitable[None]] | None = None
    """The bot sets it once it has connected."""

    def __post_init__(self) -> None:
        # Endless skills must leave threads free, and two runs must not both add 1 to one counter.
        self._turns = {entry: asyncio.Lock() for entry in ("run", "filter_reply", "flag")}
        self._waiting = asyncio.Semaphore(MOST_WAITING)

    def tools(self) -> Iterator[Tool]:
        """One that is switched off stays a command, so that it can say why nothing happens."""
        for skill in self.installer.catalog.snapshot.skills.values():
            if "run" in skill.shape.entries:
                yield self._tool(skill)

    def is_command(self, text: str) -> bool:
        return any(_arguments(s, text) for s in self.installer.catalog.snapshot.skills.values())

    def having(self, entry: str) -> list[str]:
        skills = self.installer.catalog.snapshot.skills.values()
        return sorted(s.name for s in skills if s.is_on and entry in s.shape.entries)

    async def filtered(self, text: str) -> str:
        """A filter that fails, or leaves nothing, is passed over."""
        for name in self.having("filter_reply"):
            text = (await self._quietly(name, "filter_reply", text)).strip() or text
        return text

    async def flags(self, text: str) -> list[str]:
        """While the rules are far behind, a message passes unread."""
        if self._waiting.locked():
            return []
        async with self._waiting:
            reasons = {n: await self._quietly(n, "flag", text) for n in self.having("flag")}
        return [f"{' '.join(why.split())[:100]} ({name})" for name, why in reasons.items() if why]

    async def run(
        self, name: str, text: str, asker: Asker, emit: Emit, entry: str = "run"
    ) -> Result:
        said = asker.message.data
        search = partial(asker.recalled, self.recall, most=_RECALLED)
        run_context = RunContext(said.user, search, partial(self._load, said.audience))
        by: Chooser = "owner" if asker.is_owner else "guest"
        async with self._turns["run"]:
            output = await asyncio.to_thread(
                self.installer.runner.run, name, entry, text, run_context, by
            )
            # The next run must find these values, so they cannot wait for the outcome.
            if values := _values_written(asker, run_context):
                await asyncio.to_thread(emit, values)
        if run_context.actions:
            if not (self.on_discord and said.source == "discord"):
                raise HexflowError(f"The skill {name} acts on Discord, so use it there.")
            if not all(_is_fit(action, asker) for action in run_context.actions):
                raise HexflowError(f"The safety rules stopped what the skill {name} would post.")
            await self.on_discord(said, run_context.actions)
        return Result(output, sources=list(run_context.sources), verbatim=True)

    async def _quietly(self, name: str, entry: str, text: str) -> str:
        async with self._turns[entry]:
            with suppress(HexflowError, OSError):
                run = self.installer.runner.run
                return await asyncio.to_thread(run, name, entry, text, RunContext(), "anyone")
        return ""

    def _tool(self, skill: Skill) -> Tool:
        shape = skill.shape

        async def run(use: Use) -> Result:
            try:
                result = await self.run(skill.name, use.arguments["text"], use.asker, use.emit)
            except StorageError:
                raise
            except HexflowError as error:
                return Result(str(error), verbatim=True)
            return result if result.text.strip() else replace(result, text="Done.")

        words = "|".join(map(re.escape, (re.sub("[_-]", " ", skill.name), skill.name, *shape.cues)))
        is_offered = skill.is_on and (shape.is_command or not shape.is_helper)
        return Tool(
            f"skill_{skill.name}",
            shape.description or f"runs your skill {skill.name}",
            texts(text="What the skill should work on"),
            run,
            lambda text: is_offered and re.search(rf"(?<!\w)(?:{words})s?(?!\w)", text, re.I),
            doing=f"Using {skill.name}",
            is_for=lambda asker: is_offered,
            acts_outside=bool(shape.host_functions - {"recall", "store_get", "asker_name"}),
            command=partial(_arguments, skill),
        )

    def _load(self, audience: str, skill: str) -> dict[str, StoredValue]:
        self.store.wait_for(lambda: self.log.ends([ACTIONS]))
        values = self.store.events(SkillValue, _VALUES, (SkillValue.TYPE, audience, skill))
        return {each.data.key: StoredValue(each.data.value, each.caused_by) for each in values}


def _values_written(asker: Asker, run_context: RunContext) -> list[Event[Payload]]:
    message, now = asker.message, datetime.now(UTC)
    if run_context.written and not message.data.keep:
        raise HexflowError("Nothing was saved, since you have not agreed to be remembered.")
    causes = (message.id, *list(run_context.sources)[:_MOST_SOURCES])
    return [
        Event(
            derive_id(SkillValue.TYPE, message.id, skill, key, value),
            now,
            message.key,
            SkillValue(**asker.place, skill=skill, key=key, value=value),
            causes,
        )
        for (skill, key), value in run_context.written.items()
    ]


def _arguments(skill: Skill, text: str) -> Arguments | None:
    found = _COMMAND.fullmatch(text)
    if found and found[1].lower() == skill.name.lower() and skill.shape.is_command:
        return {"text": (found[2] or "").strip()}
    return None


def _is_fit(action: DiscordAction, asker: Asker) -> bool:
    words = "\n".join([action.text, *action.answers])
    return passes_filter(words, Situation(for_child=asker.for_child))
