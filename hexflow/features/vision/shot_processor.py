"""Turns shots into observations: one at a time for each sense, and always the newest."""

import asyncio
import time
from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from hexflow.features.vision.context import SILENT_AFTER
from hexflow.features.vision.states import SenseStates
from hexflow.features.vision.workers import BadFrame, SightWorkers
from hexflow.schemas.control import describe
from hexflow.schemas.event import Event, Payload, derive_id, holds
from hexflow.schemas.sight import KEY, Observation, Seen, Shot, Switch, sense_of
from hexflow.schemas.talk import Message
from hexflow.stream.keyed import KeyedState, Tasks

# Her prompt is built in this interpreter, and is done by then.
_MAKE_WAY_SECONDS = 0.25
_RETRY_SECONDS = 60


@dataclass
class _Lane:
    """The one line that she follows for a sense."""

    latest: Event[Shot]
    waiting: bool = False
    running: Future[list[Event[Payload]]] | None = None
    is_new: bool = True
    activity: Observation | None = None


def sense_for(event: Event[Payload]) -> str | None:
    """None for a message, which every sense makes way for."""
    if holds(event, Switch):
        return event.data.sense
    return sense_of(event.data) if holds(event, Shot) else None


class ShotProcessor(KeyedState[Event[Payload], Event[Payload]]):
    """Follows one sense."""

    def __init__(self, models: SightWorkers, states: SenseStates, sense: str, tasks: Tasks) -> None:
        self._models, self._states, self._tasks = models, states, tasks
        self._lane: _Lane | None = None
        self._looks: dict[Future[Seen], Event[Shot]] = {}
        self._clear_at = 0.0

    def on_items(self, items: Sequence[Event[Payload]]) -> list[Event[Payload]]:
        for event in items:
            if holds(event, Message):
                self._clear_at = time.monotonic() + _MAKE_WAY_SECONDS
            elif holds(event, Switch) and not event.data.on:
                self._end()
            elif holds(event, Shot) and self._is_on(event):
                self._take(event)
        self._go_on()
        return []

    def on_result(self, result: Future[Any]) -> list[Event[Payload]]:
        if shot := self._looks.pop(result, None):
            off = Seen(problem="that sense is switched off")
            seen, look = result.result() if self._is_on(shot) else off, shot.data.for_look
            return [Event(derive_id(Seen.TYPE, shot.id), shot.time, KEY, seen, (look,))]
        news: list[Event[Payload]] = []
        if (lane := self._lane) and lane.running is result:
            lane.running = None
            if self._is_on(lane.latest):
                news = [event for event in result.result() if _is_news(lane, event.data)]
        self._go_on()
        return news

    def _is_on(self, shot: Event[Shot]) -> bool:
        return self._states.is_on(sense_of(shot.data))

    def _take(self, shot: Event[Shot]) -> None:
        lane = self._lane
        if shot.data.last:
            self._end()
            return
        if datetime.now(UTC) - shot.time > SILENT_AFTER:
            return
        if lane is None or lane.latest.data.line != shot.data.line:
            # With two machines on Kafka, the source that began last has the sense.
            if lane and shot.data.number and shot.time - lane.latest.time < SILENT_AFTER:
                return
            self._end()
            lane = self._lane = _Lane(shot)
        if shot.data.for_look:
            self._looks[self._tasks.start(self._models.look(shot.data))] = shot
        lane.latest, lane.waiting = shot, True

    def _end(self) -> None:
        if self._lane and self._lane.running:
            self._lane.running.cancel()
        self._lane = None

    def _go_on(self) -> None:
        if (lane := self._lane) and lane.waiting and not lane.running:
            pause = max(0, self._clear_at - time.monotonic())
            lane.running = self._tasks.start(self._perceive(lane.latest, lane.is_new, pause))
            lane.waiting = lane.is_new = False

    async def _perceive(
        self, shot: Event[Shot], afresh: bool, pause: float
    ) -> list[Event[Payload]]:
        await asyncio.sleep(pause)
        sense = sense_of(shot.data)
        try:
            found = await self._models.perceive(shot, afresh=afresh)
        except BadFrame as error:
            self._states.report(f"{sense} reading", str(error))
            return []
        except Exception as error:
            trouble = f"She can make nothing of the {sense}. {describe(error)}"
            self._states.report(f"{sense} reading", trouble)
            await asyncio.sleep(_RETRY_SECONDS)
            return []
        self._states.report(f"{sense} reading", None)
        # No cause is named, since the shot is gone within moments.
        return [
            Event(derive_id(data.TYPE, shot.id, str(place)), shot.time, KEY, data)
            for place, data in enumerate(found)
        ]


def _is_news(lane: _Lane, data: Payload) -> bool:
    if not (isinstance(data, Observation) and data.kind == "activity"):
        return True
    before, lane.activity = lane.activity, data.model_copy(update={"confidence": 1})
    return lane.activity != before
