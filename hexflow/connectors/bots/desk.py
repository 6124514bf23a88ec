"""Where a person sees, corrects and erases what she knows of them, and of nobody else."""

import asyncio
import re
from functools import partial

from hexflow.connectors.hub import Hub
from hexflow.errors import UsageError
from hexflow.memory.forgetting import (
    Plan,
    plan_messages,
    plan_person,
    plan_words,
    with_echoes,
)
from hexflow.mind.facts import Fact, fold
from hexflow.mind.matching import whole_words
from hexflow.schemas.control import Erasure, command_event
from hexflow.schemas.learned import Claim, asserted
from hexflow.schemas.talk import arrival_id, local_message, message_event
from hexflow.schemas.topics import COMMANDS, FACTS, HISTORY, MESSAGES, REPLIES, SUMMARIES
from hexflow.senses.facts.rules import read_claims

EVERYTHING = "everything"


class Desk:
    def __init__(self, hub: Hub, account: str) -> None:
        self._hub = hub
        self._store = hub.store
        self._account = account

    async def listing(self) -> list[str]:
        """Each fact has a tag, which unlike a number cannot come to mean another."""
        return [f"{_tag(fact)} {fact.text}" for fact in await self._facts()]

    async def plan(self, what: str) -> Plan:
        """What would go for a fact's tag; for some words; or for `everything`."""
        await self._hub.caught_up(MESSAGES, HISTORY, REPLIES, FACTS, SUMMARIES, COMMANDS)
        if what.strip().lower() == EVERYTHING:
            return await asyncio.to_thread(plan_person, self._store, self._account)
        if re.fullmatch(r"#[0-9a-f]+", what.strip()):
            fact = await self._fact(what)
            plan = partial(plan_messages, self._store, fact.message_ids, facts=fact.assertion_ids)
            return await asyncio.to_thread(lambda: with_echoes(self._store, plan()))
        return await asyncio.to_thread(plan_words, self._store, whole_words(what), of=self._account)

    async def correct(self, tag: str, text: str) -> str:
        """Put a statement in a fact's place. The old one was never true, so it goes whole."""
        fact = await self._fact(tag)
        if not text.strip():
            raise UsageError("Say what is true instead, such as: I work at the museum.")
        said = local_message(
            source="correction",
            source_id=arrival_id(),
            user=self._store.names().get(self._store.people().person(self._account), self._account),
            account=self._account,
            text=text,
        )
        now = self._hub.now()
        message = message_event(said.model_copy(update={"addressed": False}), at=now)
        claims = read_claims(said.text, at=now) or [_as_given(fact, said.text)]
        # The messages, and their summaries, would go on saying it. Whatever else they taught stays.
        sources = await asyncio.to_thread(plan_messages, self._store, fact.message_ids)
        wrong_words = sources.expiry()
        await self._hub.submit(
            command_event(
                Erasure(ids=(*fact.assertion_ids, *sources.summaries)), key="erasures", at=now
            ),
            command_event(wrong_words, key="erasures", at=now),
            message,
            *(asserted(message, claim, reader="person") for claim in claims),
        )
        return f"Was: {fact.text}. Now: {'; '.join(claim.text for claim in claims)}."

    async def _facts(self) -> list[Fact]:
        await self._hub.caught_up(FACTS, COMMANDS)
        accounts = self._store.people().accounts(self._account)
        assertions = await asyncio.to_thread(self._store.assertions, accounts)
        return [fact for fact in fold(assertions) if fact.current]

    async def _fact(self, tag: str) -> Fact:
        for fact in await self._facts():
            if tag == fact.id or _tag(fact) == f"#{tag.strip().removeprefix('#')}":
                return fact
        raise UsageError("Give the tag that /facts shows beside the fact, such as #3fa9c1.")


def _tag(fact: Fact) -> str:
    return f"#{fact.id[:6]}"


def _as_given(fact: Fact, text: str) -> Claim:
    return Claim(
        type=fact.type,
        text=f'says "{text}"',
        slot=fact.slot,
        value=text.casefold(),
        confidence=1,
        importance=fact.importance,
        evidence=text,
    )
