"""Where a person sees, corrects and erases what she knows of them, and of nobody else."""

import asyncio
import re

from hexflow.commands.hub import Hub
from hexflow.errors import UsageError
from hexflow.language.ages import states_minority
from hexflow.language.english.facts.slots import AGE
from hexflow.language.matching import whole_words
from hexflow.memory.fact_edits import correction
from hexflow.memory.facts import facts_of
from hexflow.memory.folding import Fact
from hexflow.memory.forgetting import (
    ForgetPlan,
    plan_fact,
    plan_person,
    plan_words,
    unreached_note,
)
from hexflow.schemas.control import command_event
from hexflow.schemas.household import HOUSEHOLD, Minor
from hexflow.schemas.topics import COMMANDS, FACTS, HISTORY, MESSAGES, MIND, REPLIES, SUMMARIES

_READ = (MESSAGES, HISTORY, REPLIES, FACTS, SUMMARIES, MIND, COMMANDS)
_MINORS_AGES = frozenset(map(str, range(3, 18)))
_NAMED = 10
_LONGEST_NAME = 100
EVERYTHING = "everything"


class OwnMemory:
    def __init__(self, hub: Hub, account: str) -> None:
        self._hub = hub
        self._store = hub.store
        self._account = account

    async def listing(self, character: str) -> list[str]:
        """Each fact has a tag, which unlike a number cannot come to mean another."""
        return [f"{_tag(fact)} {fact.text}" for fact in await self._facts(character)]

    async def plan(self, what: str) -> ForgetPlan:
        """What would go for a fact's tag; for some words; or for `everything`."""
        await self._hub.caught_up(*_READ)
        if what.strip().lower() == EVERYTHING:
            return await asyncio.to_thread(plan_person, self._store, self._account)
        if re.fullmatch(r"#[0-9a-f]+", what.strip()):
            return await asyncio.to_thread(plan_fact, self._store, await self._fact(what))
        return await asyncio.to_thread(plan_words, self._store, whole_words(what), of=self._account)

    async def forget(self, what: str) -> str:
        """It is planned afresh, since more may have been said while the question stood."""
        await self._hub.forgetter.carry_out(await self.plan(what))
        return "Gone." + await asyncio.to_thread(unreached_note, self._store, self._account)

    async def correct(self, tag: str, text: str) -> str:
        """Give a fact its right value. The old one was never true, so it does not become past."""
        await self._hub.caught_up(*_READ)
        fact = await self._fact(tag)
        done = await asyncio.to_thread(
            correction, self._store, self._account, fact, text, self._hub.now()
        )
        ages = (c.value for c in done.claims if c.slot == AGE.name)
        is_minor = states_minority(text) or any(age in _MINORS_AGES for age in ages)
        minor = command_event(Minor(account=self._account), key=HOUSEHOLD, at=self._hub.now())
        stated = [minor] if is_minor else []
        await self._hub.erase(done.erasure, *done.events, *stated)
        told = (f"no longer {c.text}" if c.retracts else c.text for c in done.claims)
        return f"Was: {fact.text}. Now: {'; '.join(told)}."

    async def _facts(self, character: str | None = None) -> list[Fact]:
        await self._hub.caught_up(FACTS, COMMANDS)
        facts = await asyncio.to_thread(facts_of, self._store, self._account, character)
        return [fact for fact in facts if fact.current]

    async def _fact(self, tag: str) -> Fact:
        for fact in await self._facts():
            if tag == fact.id or _tag(fact) == f"#{tag.strip().removeprefix('#')}":
                return fact
        raise UsageError("Give the tag that /facts shows beside the fact, such as #3fa9c1.")


def _tag(fact: Fact) -> str:
    return f"#{fact.id[:6]}"


def question_about(plan: ForgetPlan, service: str) -> str:
    lost = _going("facts", plan.lost()) + _going("reminders", plan.lost_reminders(), _NAMED // 2)
    return f"Erase {plan.summary()} for good?{lost} {service} keeps its own copies."


def _going(kind: str, texts: list[str], most: int = _NAMED) -> str:
    named = [text[:_LONGEST_NAME] for text in texts[:most]]
    if len(texts) > most:
        named.append(f"{len(texts) - most} more")
    return f" These {kind} go: {'; '.join(named)}." if named else ""
