"""`hexflow import --deep`: the model reads imported conversations."""

import asyncio
import time
from collections.abc import AsyncIterator

from hexflow.background.summaries import due_summaries
from hexflow.commands.declaration import Who, command
from hexflow.errors import HexflowError
from hexflow.models.llm import OverBudget
from hexflow.runtime.commands.dead_letters import letters_in
from hexflow.runtime.engine import Engine
from hexflow.schemas.control import Study


@command("study", who=Who.OWNER_WITH_PIN)
async def study(engine: Engine, /, conversations: list[str]) -> AsyncIterator[tuple[int, int]]:
    """Have the model read imported conversations, giving what is done and the total."""
    engine.wake_models()
    await engine.llm.info()
    for conversation in conversations:
        await engine.hub.submit_command(Study(conversation=conversation), key=conversation)
    await engine.settle()
    total = 0
    while left := await asyncio.to_thread(_left_to_study, engine):
        total = max(total, left)
        yield total - left, total
        await asyncio.sleep(1)
        try:
            engine.llm.budget.check(None)
        except OverBudget as over:
            raise HexflowError(f"{over} She reads the rest then, if she is running.") from None
        await engine.llm.info()


def _left_to_study(engine: Engine) -> int:
    failed = {cause for letter in letters_in(engine.log) for cause in letter.caused_by}
    is_on = engine.settings.facts.enabled
    is_reading = is_on and engine.store.unstudied(1, besides=failed)
    unread = engine.store.unstudied_count() if is_reading else 0
    summaries = engine.flows.summaries
    if summaries is None:
        return unread
    return unread + len(set(due_summaries(engine.store, time.time())) - summaries.given_up)
