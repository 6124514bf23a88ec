"""The operations on the camera and the screen."""

import asyncio
from typing import Any, cast

from hexflow.connectors.control import Items
from hexflow.connectors.sight.line import new_line
from hexflow.connectors.sight.ports import Port
from hexflow.errors import UsageError
from hexflow.features.vision.switchboard import SENSES
from hexflow.runtime.engine import Engine
from hexflow.schemas.event import Event
from hexflow.schemas.sight import Sense, Shot
from hexflow.schemas.topics import COMMANDS, event_from_dict


class Sensing:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._sight = engine.sight
        self._sources: dict[str, Port] = {}

    async def senses(self) -> Items:
        """For each sense: whether it is on, is captured by this home, is live, and its trouble."""
        await self._engine.stored(COMMANDS)
        await asyncio.to_thread(self._sight.board.load, self._engine.store)
        board = self._sight.board
        for sense in SENSES:
            switch = board.switch_of(sense)
            trouble = board.troubles.get(sense) or board.troubles.get(f"{sense} reading")
            yield {
                "sense": sense,
                "on": switch.on,
                "here": switch.keeper == self._sight.here,
                "live": sense in board.live(),
                "trouble": trouble if switch.on else None,
            }

    async def live_senses(self) -> Items:
        yield self._sight.board.live()

    async def switch_sense(self, sense: str | None, on: bool, here: bool = True) -> Items:
        """Without `here`, it waits for a WebSocket or another machine. Off may name no sense."""
        senses = SENSES if sense is None and not on else (_named(sense),)
        await self._sight.switch(*senses, on=on, here=here)
        yield True

    async def capture(self, sense: str) -> Items:
        """A name to `shoot` under, each look, and why it ends. The sense is on meanwhile."""
        sight, named, source = self._sight, _named(sense), new_line()
        states = {state["sense"]: state async for state in self.senses()}
        if is_borrowed := not states[named]["on"]:
            await sight.switch(named, on=True)
        switch = sight.board.switch_of(named)
        try:
            with sight.ports.opened(named) as port:
                self._sources[source] = port
                yield {"source": source}
                async for look in port.looks():
                    yield {"look": look}
                yield {"ending": port.ending}
        finally:
            self._sources.pop(source, None)
            is_unchanged = sight.board.switch_of(named) == switch and named not in sight.ports.open
            if is_borrowed and is_unchanged:
                await sight.switch(named, on=False)

    async def shoot(self, source: str, shot: dict[str, Any]) -> Items:
        if port := self._sources.get(source):
            port.put(cast(Event[Shot], event_from_dict(shot)))
        yield bool(port)


def _named(name: str | None) -> Sense:
    for sense in SENSES:
        if sense == name:
            return sense
    raise UsageError(f"The senses are {' and '.join(SENSES)}; not {name!r}.")
