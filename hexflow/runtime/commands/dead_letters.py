"""Listing dead letters, and running their steps again."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import aclosing
from dataclasses import replace

from typing_extensions import TypedDict

from hexflow.background.fact_review import review
from hexflow.commands.declaration import Who, command
from hexflow.errors import HexflowError, UsageError
from hexflow.flows.understand import sentiment
from hexflow.log.interface import Log, Tombstone
from hexflow.memory.forgetting import plan_messages
from hexflow.memory.learning import Learning
from hexflow.runtime.engine import Engine
from hexflow.schemas.control import DeadLetter, describe
from hexflow.schemas.event import Event, derive_id, holds
from hexflow.schemas.talk import PATIENCE_SECONDS, Message
from hexflow.schemas.topics import DEAD_LETTERS

_ELSEWHERE = {
    "mind": "Her mind takes its inputs in one order, so it cannot go back to this one.",
    "narrate": "She has gone on without that thought.",
    "memory": "`hexflow rebuild` projects it again.",
    "summarise": "It is tried again at her next start.",
}


class Retried(TypedDict):
    id: str
    failure: str | None


@command("dead_letters", who=Who.OWNER_WITH_PIN)
async def dead_letters(engine: Engine, /) -> list[Event[DeadLetter]]:
    """List each event that a step failed on."""
    await engine.settle()
    return await asyncio.to_thread(letters_in, engine.log)


@command("retry", who=Who.OWNER_WITH_PIN)
async def retry(engine: Engine, /, ids: list[str] | None) -> AsyncIterator[Retried]:
    """Run the events of these letters, or of all, through their step again."""
    letters = {letter.id: letter for letter in await dead_letters(engine)}
    if unknown := set(ids or ()) - letters.keys():
        raise UsageError(f"There is no dead letter {', '.join(sorted(unknown))}.")
    afresh: dict[str, dict[str, str]] = {}
    for letter in [letters[id_] for id_ in ids or letters]:
        try:
            if plugin := engine.plugins.behind(letter):
                await engine.plugins.run_again(plugin, letter, engine.hub, afresh)
            else:
                await _run_again(engine, letter)
        except Exception as error:
            yield {"id": letter.id, "failure": describe(error)}
        else:
            await asyncio.to_thread(engine.log.erase, [Tombstone(letter.id, DEAD_LETTERS.name)])
            yield {"id": letter.id, "failure": None}
    await engine.settle()


def letters_in(log: Log) -> list[Event[DeadLetter]]:
    events = (record.event for record in log.scan(DEAD_LETTERS, {}))
    return [e for e in events if isinstance(e, Event) and holds(e, DeadLetter)]


async def _run_again(engine: Engine, letter: Event[DeadLetter]) -> None:
    step, learning = letter.data.step, Learning(engine.readings)
    if engine.store.erased_among(letter.caused_by):
        return
    messages = engine.store.by_id(Message, "messages", letter.caused_by)
    if step in _ELSEWHERE or not messages:
        raise HexflowError(_ELSEWHERE.get(step, "Its event cannot be read."))
    was_for_her = messages[0].data.addressed and messages[0].data.origin != "import"
    if step == "respond" or (step == "read" and was_for_her):
        await _ask_again(engine, messages[0])
    elif step in ("read", "read_emotion", "read_facts"):
        understood = await asyncio.to_thread(learning.of, messages[0])
        learned = (
            await asyncio.to_thread(learning.facts, understood) if step == "read_facts" else []
        )
        await engine.hub.submit(sentiment(understood), *learned)
    elif step == "review_facts":
        engine.wake_models()
        await engine.llm.info()
        await engine.hub.submit(*await review(engine.llm, learning, messages))
    else:
        raise HexflowError(f"The step {step} cannot be run again.")


async def _ask_again(engine: Engine, message: Event[Message]) -> None:
    """A message has one reply for good. So it goes in under a new id, and the old one goes."""
    engine.wake_models()
    await engine.llm.info()
    again = replace(message, id=derive_id(message.id, "retry"))
    erasure = plan_messages(engine.store, [message.id]).erasure()
    await engine.hub.erase(erasure, again)
    async with aclosing(engine.hub.converse(again, patience=PATIENCE_SECONDS)) as answers:
        async for _ in answers:
            pass
