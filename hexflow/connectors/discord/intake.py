"""Puts Discord's messages on the log, each channel's in the order in which they came."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import replace

import discord

from hexflow.connectors.discord.consent import Consents
from hexflow.connectors.discord.courier import Courier
from hexflow.connectors.discord.reading import read_message
from hexflow.connectors.discord.stage import Stage
from hexflow.connectors.hub import Hub
from hexflow.errors import StorageError
from hexflow.schemas.talk import message_event

NOT_TAKEN = "I could not store that message, so it was not taken. Please send it again later."


def take_messages(stage: Stage) -> None:
    intake = Intake(
        her_id=stage.her_id,
        opted_in=stage.settings.channels,
        hub=stage.reception.hub,
        courier=stage.courier,
        consents=stage.consents,
        say=stage.reception.say,
    )
    stage.client.on("message", lambda message: stage.tasks.start(intake.take(message)))


class Intake:
    def __init__(
        self,
        *,
        her_id: int,
        opted_in: Collection[int],
        hub: Hub,
        courier: Courier,
        consents: Consents,
        say: Callable[[str], None],
    ) -> None:
        self._her_id = her_id
        self._opted_in = opted_in
        self._hub = hub
        self._courier = courier
        self._consents = consents
        self._say = say
        self._turns: defaultdict[int, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._failing = False

    async def take(self, message: discord.Message) -> None:
        said = read_message(message, self._her_id)
        if said is None:
            return
        event = message_event(said, at=self._hub.localised(message.created_at))
        if not (said.addressed or message.channel.id in self._opted_in):
            async with self._turns[message.channel.id]:
                with suppress(StorageError):
                    await self._hub.notice_presence(event)
            return
        outlet = self._courier.outlet(message.channel.id)
        if said.addressed:
            outlet.expect(event)
        # Nothing is awaited above, and the lock is fair: that keeps the order.
        async with self._turns[message.channel.id]:
            try:
                agreed = await self._consents.of(message.author.id)
                decided = said.model_copy(update={"keep": bool(agreed)})
                await self._hub.submit(replace(event, data=decided))
            except StorageError as error:
                if not self._failing:
                    self._say(f"Discord: a message was not taken. {error}")
                self._failing = True
                if said.addressed:
                    outlet.turn_away(event.id, NOT_TAKEN)
            else:
                self._failing = False
