"""Who is remembered: asking a newcomer, and taking their answer."""

from contextlib import suppress
from typing import Any, Self

import discord

from hexflow.connectors.discord.interactions import answer_privately
from hexflow.connectors.discord.names import SOURCE, account_of
from hexflow.connectors.hub import Hub
from hexflow.errors import StorageError
from hexflow.schemas.event import Event, derive_id
from hexflow.schemas.talk import Reply

QUESTION = (
    "<@{user_id}>, I am an AI, not a person. May I remember what you say to me? It would be stored "
    "on my owner's machine, where they can read it. I answer you either way; without a yes, your "
    "messages are deleted after 24 hours. `/consent` changes your answer at any time."
)
TOLD = (
    "<@{user_id}>, I am an AI, not a person. I remember what you say to me if you have agreed to "
    "that. `/consent` shows and changes your answer."
)
AGREED = "I remember what you say to me. `/consent remember: False` stops that."
NOT_AGREED = (
    "I do not remember what you say from now on: it is deleted after 24 hours. "
    "`/consent remember: True` changes that."
)
OWNER = "You are my owner, so I always remember you."


class Consents:
    def __init__(self, hub: Hub, owner_id: int | None) -> None:
        self._hub = hub
        self._owner_id = owner_id
        self.buttons = _Buttons(self)

    async def of(self, user_id: int) -> bool | None:
        """None if the person has never answered."""
        return await self._is_owner(user_id) or await self._hub.consent(account_of(user_id))

    async def welcome(self, channel: discord.PartialMessageable, reply: Event[Reply]) -> None:
        """Tell a reply's newcomers what she is, and ask those who have not answered yet."""
        for account in reply.data.newcomers:
            user_id = account.removeprefix(f"{SOURCE}:")
            agreed = None
            with suppress(StorageError):
                agreed = await self._hub.consent(account)
            words = (QUESTION if agreed is None else TOLD).format(user_id=user_id)
            # A crash may have come between this and the reply's delivery.
            if not await _was_posted(channel, words):
                buttons: Any = self.buttons if agreed is None else None
                await channel.send(words, view=buttons, nonce=derive_id(reply.id, account))

    async def answer(self, user_id: int, agreed: bool | None) -> str:
        """Record a person's answer, if they gave one, and say where they stand."""
        if await self._is_owner(user_id):
            return OWNER
        if agreed is None:
            agreed = await self.of(user_id)
        else:
            await self._hub.set_consent(account_of(user_id), agreed=agreed)
        return AGREED if agreed else NOT_AGREED

    async def _is_owner(self, user_id: int) -> bool:
        return user_id == self._owner_id or await self._hub.is_owner(account_of(user_id))


class _Buttons(discord.ui.View):
    """They hold no state and name nobody, so they outlive a restart and serve whoever presses."""

    def __init__(self, consents: Consents) -> None:
        super().__init__(timeout=None)
        self._consents = consents

    @discord.ui.button(
        label="Remember me", custom_id="consent:yes", style=discord.ButtonStyle.primary
    )
    async def agree(self, interaction: discord.Interaction, _: discord.ui.Button[Self]) -> None:
        await answer_privately(interaction, self._consents.answer(interaction.user.id, True))

    @discord.ui.button(label="Don't remember me", custom_id="consent:no")
    async def refuse(self, interaction: discord.Interaction, _: discord.ui.Button[Self]) -> None:
        await answer_privately(interaction, self._consents.answer(interaction.user.id, False))


async def _was_posted(channel: discord.PartialMessageable, words: str) -> bool:
    with suppress(discord.Forbidden):
        async for message in channel.history(limit=100):
            if message.author.bot and message.content == words:
                return True
    return False
