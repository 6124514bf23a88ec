"""The tools by which she writes a change to herself. None of them can put one into effect."""

import asyncio
import hashlib
from collections.abc import Awaitable, Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from hexflow.character.persona import Turn
from hexflow.errors import UsageError
from hexflow.features.skills.growing import patches, persona_edits
from hexflow.features.skills.growing.drafts import PERSONA, Draft
from hexflow.features.skills.growing.review import (
    Review,
    card,
    fenced,
    in_her_voice,
    of_persona,
    short,
)
from hexflow.features.skills.growing.skill_names import name_for
from hexflow.features.skills.growing.writing import SKILL_TOKENS, Attempt, attempts
from hexflow.features.skills.installer import Proposal
from hexflow.home.files import write_private
from hexflow.language.english.self_change import Kind, wish_in
from hexflow.models.llm import Llm
from hexflow.reply.tool import Arguments, Asker, Result, Tool, Use, texts
from hexflow.schemas.control import describe

NOT_THE_OWNER = "Only my owner can have me change myself. Ask them to ask me."
KID_MODE = "I don't change myself in kid mode. My owner can ask me in a chat with no child in it."
_LEVELS: dict[Kind, int] = {"persona": 1, "skill": 2, "patch": 6}
_OFFERS: dict[Kind, str] = {
    "skill": 'I\'d write and test a skill: "{what}". It stays off until you approve the code.',
    "persona": 'I\'d draft an edit of my persona: "{what}". It waits until you approve it.',
    "patch": 'I\'d write a patch for you to read: "{what}". I never apply or run it.',
}
_COMMAND_LEVEL = 4
_LONGEST_CARD = 7000


class SelfEditTools:
    def __init__(self, review: Review, llm: Llm, patch_folder: Path, seconds: float) -> None:
        self._review = review
        self._installer = review.installer
        self._llm = llm
        self._patch_folder = patch_folder
        self._seconds = seconds
        self.tools = [
            self._tool("skill", "Writing a skill", self._skill),
            self._tool("persona", "Editing her persona", self._persona),
            self._tool("patch", "Writing a patch", self._patch),
        ]

    def _tool(self, kind: Kind, doing: str, work: Callable[[Use], Awaitable[str]]) -> Tool:
        def command(text: str) -> Arguments | None:
            wish = wish_in(text)
            return {"what": wish.what} if wish and wish.kind == kind else None

        def asks(arguments: Arguments) -> str:
            offer = self._says("offer", arguments["what"])
            return f"{offer} {_OFFERS[kind].format(**arguments)} Shall I? Say yes or no."

        async def run(use: Use) -> Result:
            """A failure is told in fixed words too, or a model might say that it worked."""
            try:
                async with asyncio.timeout_at(use.deadline):
                    return Result(await work(use), verbatim=True)
            except TimeoutError:
                why = "I ran out of time. `agency.growing_seconds` gives me longer."
            except Exception as error:
                why = describe(error)
            return Result(f"{self._says('stumped', use.id)} {why}", verbatim=True)

        return Tool(
            f"write_{kind}",
            doing,
            texts(what="What the owner asked for"),
            run,
            is_cued=lambda text: False,
            doing=doing,
            asks=asks,
            command=command,
            is_offered=False,
            seconds=self._seconds,
            refuses=partial(self._refusal, _LEVELS[kind]),
        )

    def _refusal(self, level: int, asker: Asker, arguments: Arguments) -> str:
        if asker.for_child:
            return KID_MODE
        return self._locked(level) if asker.is_owner else NOT_THE_OWNER

    def _locked(self, level: int) -> str:
        if level <= (unlocked := self._installer.unlocked()):
            return ""
        return (
            f"That takes level {level}, and I'm at level {unlocked}. Levels unlock as you and I "
            f"grow closer, or you can set `skills.level` to {level}."
        )

    async def _skill(self, use: Use) -> str:
        what = use.arguments["what"]
        name, tries = name_for(what), list[Attempt]()
        async for attempt in attempts(name, what, partial(self._ask, use), self._installer.examine):
            tries.append(attempt)
            if attempt.problems:
                use.progress(f"Mending the skill, round {len(tries)}")
        last = tries[-1]
        if last.problems:
            raise UsageError(f"I kept nothing. What was still wrong: {last.problems[0][:300]}")
        if locked := await asyncio.to_thread(self._locked, last.level):
            raise UsageError(locked)
        source = last.source
        if "COMMAND" not in source and not await asyncio.to_thread(self._locked, _COMMAND_LEVEL):
            source += "\nCOMMAND = True\n"
        proposal = await asyncio.to_thread(self._installer.propose, name, source, author="hex")
        if not proposal.passed:
            raise UsageError("Its tests passed once and then failed, so it cannot be approved.")
        return self._for_review(proposal, use)

    async def _persona(self, use: Use) -> str:
        what, drafts = use.arguments["what"], self._review.drafts
        if "core values" in what.lower():
            raise UsageError(persona_edits.ONLY_HERS)
        prompt = persona_edits.prompt(self._review.persona(), what)
        edit = persona_edits.edit_in(await self._ask(use, prompt, persona_edits.SCHEMA))

        def drafted() -> Draft:
            before = drafts.persona()
            drafts.put(draft := Draft(before=before, after=persona_edits.edited(before, edit)))
            self._installer.audit("proposed", PERSONA, draft.hash, "hex")
            return draft

        return self._for_review(of_persona(await asyncio.to_thread(drafted)), use)

    async def _patch(self, use: Use) -> str:
        what = use.arguments["what"]
        path, source = await asyncio.to_thread(patches.file_for, what)
        answer = await self._ask(use, patches.prompt(path, source, what), patches.SCHEMA)
        patch = patches.patch_in(answer, path, source)
        digest = hashlib.sha256(patch.encode()).hexdigest()
        file = self._patch_folder / f"{digest[:12]}.patch"

        def keep() -> None:
            self._patch_folder.mkdir(mode=0o700, exist_ok=True)
            write_private(file, patch.encode())
            self._installer.audit("wrote a patch", path, digest, "hex")

        await asyncio.to_thread(keep)
        return (
            f"{self._says('review', digest)} It is {file.parent.name}/{file.name} in my home. It "
            f"has not been applied, run or tested.\n{fenced(patch[:_LONGEST_CARD])}"
        )

    def _for_review(self, change: Proposal, use: Use) -> str:
        opening = self._says("review", change.hash)
        if len(card(change)) > _LONGEST_CARD:
            return f"{opening} It is too long for here: /approve alone shows it in `hexflow chat`."
        how = {
            "discord": "Press Approve or Reject below",
            "telegram": f"Send /approve {short(change)} or /reject {short(change)}",
            "terminal": f"Type /approve {short(change)} or /reject {short(change)}",
        }.get(
            use.asker.message.data.source,
            f"Run `hexflow skills approve {change.name} --hash {short(change)}`",
        )
        return f"{opening}\n{card(change)}\n{how}. A plain yes does nothing."

    def _says(self, occasion: str, seed: str) -> str:
        return in_her_voice(self._review.persona(), occasion, seed)

    async def _ask(
        self, use: Use, prompt: list[Turn], schema: Mapping[str, Any] | None = None
    ) -> str:
        key = use.asker.message.key
        return await self._llm.consult(
            prompt, conversation=key, schema=schema, max_tokens=SKILL_TOKENS
        )
