"""Has the language model read a share of the messages for facts, in the background."""

import asyncio
import itertools
from collections import deque
from collections.abc import Callable, Coroutine, Iterable, Sequence
from concurrent.futures import Future
from typing import Any

from hexflow.errors import HexflowError
from hexflow.language.english.facts.review import (
    REVIEW_SCHEMA,
    claims_in_review,
    review_prompt,
    worth_reviewing,
)
from hexflow.memory.store import Store
from hexflow.models.answers import json_in
from hexflow.models.llm import Llm, ModelDown, ModelRefused, backoff
from hexflow.schemas.control import DeadLetter, Erasure, Study, dead_letter
from hexflow.schemas.event import Event, Payload, draw, holds
from hexflow.schemas.learned import Reviewed, asserted
from hexflow.schemas.talk import Message
from hexflow.stream.pool import Pool

BACKLOG = 500
_AT_ONCE = 4
_GATHER_SECONDS = 1
_ANSWER_TOKENS = 400
# The key, the credit or the model's name: faults of the setup, not of what was sent.
_SETUP_FAULTS = (401, 402, 403, 404)


class _NotRead(HexflowError):
    """The model did not read the messages, so it is given them again at the next start."""


class Reviews:
    def __init__(
        self,
        llm: Llm,
        pool: Pool,
        share: float,
        store: Store,
        afterwards: Callable[[], Coroutine[Any, Any, None]],
    ) -> None:
        self._llm = llm
        self._pool = pool
        self._share = share
        self._afterwards = afterwards
        self._waiting: deque[Event[Message]] = deque(maxlen=BACKLOG)
        self._reading: list[Event[Message]] = []
        self._running: Future[list[Event[Payload]]] | None = None
        self._store = store
        self._studying = True
        self._studied: deque[str] = deque(maxlen=BACKLOG)
        self._failed: set[str] = set()
        self.on_events(store.unreviewed(BACKLOG))

    def on_events(self, events: Iterable[Event[Payload]]) -> list[Event[Payload]]:
        for event in events:
            if holds(event, Message) and self._chosen(event):
                self._waiting.append(event)
            elif holds(event, Erasure):
                self._drop(frozenset(event.data.ids))
            elif holds(event, Study):
                self._studying = True
        if (self._waiting or self._studying) and self._running is None:
            self._running = self._pool.start(self._gather())
        return []

    def on_result(self, result: Future[list[Event[Payload]]]) -> list[Event[Payload]]:
        if result is not self._running:
            return []
        failures = (event for event in result.result() if holds(event, DeadLetter))
        self._failed.update(cause for letter in failures for cause in letter.caused_by)
        was_reading, self._running, self._reading = bool(self._reading), None, []
        passed_over = self._take_up_imports() if self._studying and not self._waiting else []
        if self._waiting:
            # One person in one audience, so that a fact can never land with the wrong one.
            first = self._waiting[0].data
            alike = (
                message
                for message in self._waiting
                if (message.data.account, message.data.audience) == (first.account, first.audience)
            )
            self._reading = list(itertools.islice(alike, _AT_ONCE))
            for message in self._reading:
                self._waiting.remove(message)
            self._running = self._pool.start(review(self._llm, self._reading))
        elif self._studying:
            self._running = self._pool.start(self._gather())
        elif was_reading:
            self._pool.start(self._afterwards())
        return result.result() + passed_over

    def _take_up_imports(self) -> list[Event[Payload]]:
        """Queue the next imported messages, and mark as read those that say nothing personal."""
        # The store may not have the last marks yet, so it is told which those are.
        messages = self._store.unstudied(BACKLOG // 2, besides={*self._studied, *self._failed})
        self._studying = bool(messages)
        self._studied.extend(message.id for message in messages)
        self._waiting.extend(m for m in messages if not m.data.bot and worth_reviewing(m.data.text))
        return [message.causes(Reviewed()) for message in messages if message not in self._waiting]

    async def _gather(self) -> list[Event[Payload]]:
        await self._llm.started()
        await asyncio.sleep(_GATHER_SECONDS)
        return []

    def _chosen(self, message: Event[Message]) -> bool:
        return (
            message.data.keep
            and not message.data.bot
            and message.data.origin == "live"
            and draw(message.id, "review") < self._share
            and worth_reviewing(message.data.text)
        )

    def _drop(self, gone: frozenset[str]) -> None:
        if self._running:
            self._running.cancel()
        kept = [message for message in (*self._reading, *self._waiting) if message.id not in gone]
        self._running, self._reading, self._waiting = None, [], deque(kept, maxlen=BACKLOG)


async def review(llm: Llm, messages: Sequence[Event[Message]]) -> list[Event[Payload]]:
    events: list[Event[Payload]] = []
    try:
        answer = json_in(await _ask_until_answered(llm, messages))
        for message, claim in claims_in_review(answer, messages):
            events.append(asserted(message, claim, reader="llm"))
    except _NotRead as error:
        return [dead_letter("review_facts", message.id, error) for message in messages]
    except Exception as error:
        events = [dead_letter("review_facts", message.id, error) for message in messages]
    return events + [message.causes(Reviewed()) for message in messages]


async def _ask_until_answered(llm: Llm, messages: Sequence[Event[Message]]) -> str:
    attempt = 0
    while True:
        try:
            prompt = review_prompt(messages)
            answer = await llm.ask(prompt, schema=REVIEW_SCHEMA, max_tokens=_ANSWER_TOKENS)
        except ModelRefused as error:
            if error.status in _SETUP_FAULTS:
                raise _NotRead(str(error)) from None
            raise
        except ModelDown as error:
            attempt += 1
            if error.is_refusal or (error.status == 500 and attempt > 3):
                raise _NotRead(str(error)) from None
            await asyncio.sleep(attempt + backoff(attempt, retry_after=error.retry_after))
        else:
            if not answer.strip():
                raise _NotRead("The model's answer was empty.")
            return answer
