"""messages, replies, thoughts, commands -> mind, and the replies that timers call for"""

import asyncio
from collections.abc import Callable

from hexflow.flows.background.clock import Clock
from hexflow.flows.background.narrating import Narrator
from hexflow.memory.store import Store
from hexflow.schemas.inner import Plan
from hexflow.schemas.topics import COMMANDS, MIND, MIND_INPUTS, REPLIES
from hexflow.sinks.mind import MindKeeper
from hexflow.stream.steps import Wiring, stateful

NAME = "mind"


def mind_flow(wiring: Wiring, keeper: MindKeeper) -> None:
    wiring.sink(
        "keep_mind",
        wiring.read(NAME, *MIND_INPUTS),
        lambda batch: keeper.consume(batch.flow, batch.records),
    )


def clock_flow(
    wiring: Wiring, store: Store, awake: asyncio.Event, reaches: Callable[[Plan], bool]
) -> None:
    clock = Clock(store, wiring.pool("clock"), awake, reaches)
    plans = wiring.read("clock", MIND, start=store.offsets)
    wiring.write("write_timers", stateful("watch_clock", plans, clock))


def narrator_flow(wiring: Wiring, store: Store, narrator: Narrator) -> None:
    replies = wiring.read("narrator", REPLIES, COMMANDS, start=store.offsets)
    wiring.write("write_thoughts", stateful("narrate", replies, narrator))
