"""The parts of sight that last as long as the engine."""

import asyncio
import socket
from collections.abc import Callable
from contextlib import ExitStack

from hexflow.connectors.hub import Hub
from hexflow.connectors.sight.keeper import Keeper
from hexflow.connectors.sight.ports import Ports
from hexflow.features.vision.switchboard import SENSES, Switchboard
from hexflow.features.vision.workers import SightModels
from hexflow.home.folder import Home
from hexflow.home.settings import Settings
from hexflow.schemas.control import command_event
from hexflow.schemas.event import Event, Payload, derive_id, holds
from hexflow.schemas.sight import KEY, Sense, Switch
from hexflow.schemas.topics import COMMANDS


class Sight:
    def __init__(self, home: Home, settings: Settings, hub: Hub, say: Callable[[str], None]):
        self._hub = hub
        self._loop = asyncio.get_running_loop()
        # A switch reaches every machine on Kafka, and every copy of the log. It opens one camera.
        self.here = derive_id(socket.gethostname(), str(home.path.resolve()))
        self.board = Switchboard(say)
        self.models = SightModels(home, settings, say)
        self.ports = Ports(hub, self.board)
        self._keepers = {
            sense: Keeper(sense, self.here, settings.sight, self.board, self.ports)
            for sense in SENSES
        }
        self._attended = asyncio.Event()
        self._watching = ExitStack()
        self._watching.enter_context(hub.watch(self._note))

    def attend(self) -> None:
        """For `run` and a chat. No other command opens a camera."""
        self._attended.set()

    async def keep_capturing(self) -> None:
        await self._attended.wait()
        await asyncio.gather(*(keeper.run() for keeper in self._keepers.values()))

    def load(self) -> None:
        """From any thread, once the store has caught up."""
        self.board.load(self._hub.store)
        for keeper in self._keepers.values():
            self._loop.call_soon_threadsafe(keeper.reconsider)

    async def switch(self, *senses: Sense, on: bool, here: bool = False) -> None:
        keeper = self.here if on and here else ""
        events = [
            command_event(Switch(sense=sense, on=on, keeper=keeper), key=KEY, at=self._hub.now())
            for sense in senses
        ]
        # Off must hold even if the disk is full, or the brokers are away.
        for event in () if on else events:
            self._note(event)
            self.ports.cut(event.data.sense)
        await self._hub.submit(*events)
        if on:
            await self._hub.caught_up(COMMANDS)

    def close(self) -> None:
        self._watching.close()
        self.models.close()

    def _note(self, event: Event[Payload]) -> None:
        self.board.note(event)
        if holds(event, Switch):
            self._loop.call_soon_threadsafe(self._keepers[event.data.sense].reconsider)
