"""Her private narrator. After some exchanges it scores their arguments, and reflects on them."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from concurrent.futures import Future
from datetime import timedelta
from typing import Any

from hexflow.character.inner import beliefs, narration
from hexflow.character.inner.heard import gist
from hexflow.character.persona import Turn
from hexflow.errors import StorageError
from hexflow.log.interface import Log
from hexflow.memory.inner import ledger_of
from hexflow.memory.people import Scope
from hexflow.memory.store import Store
from hexflow.models.answers import json_in
from hexflow.models.llm import Llm, ModelDown, ModelRefused
from hexflow.schemas.control import Erasure, dead_letter
from hexflow.schemas.event import Event, Payload, derive_id, holds
from hexflow.schemas.inner import Appraisal, Belief, Nature, Reflection
from hexflow.schemas.talk import OWNER, Message, Reply
from hexflow.schemas.topics import COMMANDS, MESSAGES, MIND, REPLIES, THOUGHTS
from hexflow.stream.pool import Pool

BACKLOG = 50

_GATHER_SECONDS = 2
_RETRY_SECONDS = 30
_AT_ONCE = 4
_DEBATE_LASTS = timedelta(hours=1)
_ANSWER_TOKENS = 200
# She thinks once about an exchange, and only about the take that counts.
_UNCONSIDERED = (
    "SELECT body FROM (SELECT rowid, id, body FROM replies WHERE origin = 'live' "
    "ORDER BY rowid DESC LIMIT ?) WHERE body ->> '$.data.keep' "
    "AND body ->> '$.data.outcome' = 'answered' AND body ->> '$.data.trace.model' != '' "
    "AND id IN (SELECT reply_id FROM answers) AND NOT EXISTS (SELECT 1 FROM takes "
    "JOIN mind_sources ON source_id = reply_id WHERE message_id = body ->> '$.caused_by[0]') "
    "ORDER BY rowid"
)


class Narrator:
    def __init__(
        self,
        llm: Llm,
        store: Store,
        log: Log,
        pool: Pool,
        who: Callable[[], tuple[str, Nature]],
        afterwards: Callable[[], Awaitable[None]],
    ) -> None:
        self._llm = llm
        self._store = store
        self._log = log
        self._pool = pool
        self._who = who
        self._afterwards = afterwards
        self._has_news = False
        self._is_trusted: bool | None = None
        self._running: Future[list[Event[Payload]]] | None = pool.start(self._next())

    def on_events(self, events: Iterable[Event[Payload]]) -> list[Event[Payload]]:
        for event in events:
            self._has_news |= holds(event, Reply)
            if holds(event, Erasure) and self._running:
                self._running.cancel()
                self._running, self._has_news = None, True
        self._go_on()
        return []

    def on_result(self, result: Future[list[Event[Payload]]]) -> list[Event[Payload]]:
        if result is not self._running:
            return []
        thoughts = result.result()
        self._running = self._pool.start(self._next(has_asked=True)) if thoughts else None
        self._go_on()
        return thoughts

    def _go_on(self) -> None:
        if self._has_news and self._running is None:
            self._running, self._has_news = self._pool.start(self._next()), False

    async def _next(self, *, has_asked: bool = False) -> list[Event[Payload]]:
        await self._llm.started()
        while True:
            await asyncio.sleep(_GATHER_SECONDS)
            await self._llm.quiet()
            try:
                if replies := await asyncio.to_thread(self._unconsidered):
                    return await self._consider(replies)
                if has_asked:
                    await self._afterwards()
                return []
            except (ModelDown, StorageError):
                await asyncio.sleep(_RETRY_SECONDS)

    def _unconsidered(self) -> list[Event[Reply]]:
        """The oldest few of one conversation, so that a thought has one audience."""
        self._store.wait_for(lambda: self._log.ends([MESSAGES, REPLIES, COMMANDS, THOUGHTS, MIND]))
        replies = self._store.events(Reply, _UNCONSIDERED, (BACKLOG,))
        place = [(reply.key, reply.data.audience) for reply in replies]
        return [r for r, at in zip(replies, place, strict=True) if at == place[0]][:_AT_ONCE]

    async def _consider(self, replies: Sequence[Event[Reply]]) -> list[Event[Payload]]:
        (name, nature), last = self._who(), replies[-1]
        causes = [cause for reply in replies for cause in reply.caused_by]
        messages = await asyncio.to_thread(self._store.by_id, Message, "messages", causes)
        thoughts: list[Event[Payload]] = []
        reflection = Reflection(audience=last.data.audience)
        try:
            for message in messages if "beliefs" in nature.systems else ():
                if appraisal := await self._appraise(message, nature):
                    thoughts.append(message.causes(appraisal))
            if "monologue" in nature.systems:
                prompt = narration.reflection_prompt(name, _lines(name, messages, replies))
                answer = await self._ask(prompt, narration.reflection_schema(nature))
                reflection = narration.reflection_in(answer, last.data.audience, nature)
        except (ModelDown, StorageError):
            raise
        except Exception as error:
            thoughts.append(dead_letter("narrate", last.id, error))
        # Even an empty one marks these exchanges as considered. An erased id never comes back.
        erasures = self._store.erased_count()
        sources = (*(reply.id for reply in replies), *causes)
        event_id = derive_id(Reflection.TYPE, str(erasures), *sources)
        return [*thoughts, Event(event_id, last.time, last.key, reflection, sources)]

    async def _appraise(self, message: Event[Message], nature: Nature) -> Appraisal | None:
        if not (argument := beliefs.reasons_in(message.data.text)):
            return None
        claim, is_new = await asyncio.to_thread(self._at_issue, message, argument, nature)
        if not (claim and beliefs.says_more_than(claim, argument)):
            return None
        prompt = narration.appraisal_prompt(claim, argument)
        answer = await self._ask(prompt, narration.APPRAISAL_SCHEMA)
        return narration.appraisal_in(
            answer,
            audience=message.data.audience,
            claim=claim,
            argument=argument,
            is_new=is_new,
            is_trusted=not is_new and await self._passes_the_trial(),
        )

    async def _passes_the_trial(self) -> bool:
        if self._is_trusted is None:
            passes = True
            for claim, argument, direction in narration.TRIAL:
                prompt = narration.appraisal_prompt(claim, argument)
                answer = await self._ask(prompt, narration.APPRAISAL_SCHEMA)
                if not (passes := narration.is_supported(answer) is direction):
                    break
            self._is_trusted = passes
        return self._is_trusted

    def _at_issue(self, message: Event[Message], argument: str, nature: Nature) -> tuple[str, bool]:
        """The belief that it names, or that the talk before it did, or else its own claim."""
        ledger = ledger_of(self._store, Scope(frozenset([message.data.audience])))
        known = beliefs.held(ledger.all(Belief), nature, message.time)
        if belief := beliefs.touched(known, message.data.text):
            return belief.subject, False
        for earlier in reversed(self._store.recent(message.key, BACKLOG, live=True)):
            is_recent = timedelta() < message.time - earlier.time < _DEBATE_LASTS
            belief = beliefs.touched(known, earlier.data.text) if is_recent else None
            if belief and gist(belief.subject) & gist(argument):
                return belief.subject, False
        return beliefs.claim_in(argument), True

    async def _ask(self, prompt: list[Turn], schema: Mapping[str, Any]) -> object:
        """None for an answer that is no use. She can do without any one thought."""
        try:
            return json_in(await self._llm.ask(prompt, schema=schema, max_tokens=_ANSWER_TOKENS))
        except (ValueError, ModelRefused):
            return None
        except ModelDown as error:
            if error.is_refusal or error.status == 500:
                return None
            raise


def _lines(
    name: str, messages: Sequence[Event[Message]], replies: Sequence[Event[Reply]]
) -> list[tuple[str, str]]:
    lines = []
    for reply in replies:
        for said in [m.data for m in messages if m.id in reply.caused_by][-2:]:
            lines.append(("User" if said.user == OWNER else said.user, said.text))
        lines.append((name, reply.data.text))
    return lines
