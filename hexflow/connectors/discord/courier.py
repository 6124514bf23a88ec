"""Takes replies from the outbox and the log to their channels."""

from collections.abc import Callable

import discord

from hexflow.connectors.bots.outbox import follow_outbox
from hexflow.connectors.discord.consent import Consents
from hexflow.connectors.discord.failures import delays
from hexflow.connectors.discord.names import SOURCE, channel_of
from hexflow.connectors.discord.outlet import Outlet, Postscript
from hexflow.connectors.discord.tasks import Tasks
from hexflow.connectors.hub import Hub, Outbound
from hexflow.schemas.event import Event, holds
from hexflow.schemas.talk import Notice, Partial, Reply


class Courier:
    def __init__(
        self,
        client: discord.Client,
        *,
        her_id: int,
        hub: Hub,
        consents: Consents,
        tasks: Tasks,
        say: Callable[[str], None],
    ) -> None:
        self._client = client
        self._her_id = her_id
        self._hub = hub
        self.postscripts: list[Postscript] = [consents.welcome]
        """What may be posted after a reply."""
        self._tasks = tasks
        self._say = say
        self._outlets: dict[int, Outlet] = {}

    def outlet(self, channel_id: int) -> Outlet:
        if channel_id not in self._outlets:
            channel = self._client.get_partial_messageable(channel_id)
            self._outlets[channel_id] = Outlet(
                channel,
                her_id=self._her_id,
                hub=self._hub,
                postscripts=self.postscripts,
                tasks=self._tasks,
                say=self._say,
            )
        return self._outlets[channel_id]

    async def run(self) -> None:
        await follow_outbox(self._hub, SOURCE, self._route, say=self._say, waits=delays())

    def _route(self, event: Outbound) -> None:
        if holds(event, Reply):
            if event.data.origin == "live":
                self._deliver(event)
        elif (channel_id := channel_of(event.key)) is None:
            return
        elif holds(event, Partial):
            self.outlet(channel_id).stream(event)
        elif holds(event, Notice):
            self.outlet(channel_id).notify(event)

    def _deliver(self, reply: Event[Reply]) -> None:
        if (channel_id := channel_of(reply.data.conversation)) is None:
            self._tasks.start(self._hub.delivered(reply, failure="it names no channel"))
        else:
            self.outlet(channel_id).deliver(reply)
