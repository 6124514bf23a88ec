"""Takes replies to their chats."""

from collections.abc import Collection

from aiogram import Bot

from hexflow.connectors.bots.outbox import follow_outbox
from hexflow.connectors.bots.reception import Reception
from hexflow.connectors.hub import Outbound
from hexflow.connectors.tasks import Background
from hexflow.connectors.telegram.failures import delays
from hexflow.connectors.telegram.line import Line, Pace
from hexflow.connectors.telegram.names import SOURCE, Place, place_named
from hexflow.connectors.telegram.outlet import Outlet
from hexflow.schemas.event import holds
from hexflow.schemas.talk import Notice, Partial, Reply


class Courier:
    def __init__(
        self, reception: Reception, bot: Bot, tasks: Background, allowed: Collection[int]
    ) -> None:
        self._reception = reception
        self._bot = bot
        self._tasks = tasks
        self._allowed = allowed
        self._pace = Pace()
        self._lines: dict[int, Line] = {}
        self._outlets: dict[Place, Outlet] = {}

    def outlet(self, place: Place) -> Outlet:
        if place not in self._outlets:
            line = self._lines.setdefault(place.chat, Line(self._bot, place.chat, self._pace))
            self._outlets[place] = Outlet(self._reception, self._bot, line, place, self._tasks)
        return self._outlets[place]

    async def run(self) -> None:
        hub, say = self._reception.hub, self._reception.say
        await follow_outbox(hub, SOURCE, self._route, say=say, waits=delays())

    def _route(self, event: Outbound) -> None:
        place = place_named(event.data.conversation if holds(event, Reply) else event.key)
        if place is None or not (place.is_group or place.chat in self._allowed):
            if holds(event, Reply) and event.data.origin == "live":
                failure = "it is for no chat that is allowed"
                self._tasks.start(self._reception.hub.delivered(event, failure=failure))
        elif holds(event, Reply) and event.data.origin == "live":
            self.outlet(place).deliver(event)
        elif holds(event, Partial):
            self.outlet(place).stream(event)
        elif holds(event, Notice):
            self.outlet(place).notify(event)
