"""How a character other than the bot's own appears: through a webhook, or else with a byline."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache

import discord

from hexflow.connectors.discord.webhooks import Home, WebhookProfile, may_post, takes_name
from hexflow.memory.persona.characters import Characters, NoSuchCharacter


class WebhookProfiles:
    def __init__(
        self, client: discord.Client, characters: Characters, picture: Callable[[str], bytes | None]
    ) -> None:
        self._client = client
        self._characters = characters
        self._picture = lru_cache(maxsize=32)(lambda character, card: picture(character))

    def is_the_bot(self, character: str) -> bool:
        return character == self._characters.default()

    async def of(self, character: str) -> WebhookProfile:
        return await asyncio.to_thread(self._profile, character)

    async def home_for(self, chat: int, profile: WebhookProfile) -> Home | None:
        """The channel whose webhook may post for her in that chat, if any may."""
        # Without the intent, a reply to a webhook's post would reach her with no words.
        if not (self._client.intents.message_content and takes_name(profile.name)):
            return None
        place = await self._place(chat)
        home = place.parent if isinstance(place, discord.Thread) else place
        if not (isinstance(home, Home) and home.guild.me):
            return None
        in_thread = isinstance(place, discord.Thread)
        return home if may_post(home.permissions_for(home.guild.me), in_thread=in_thread) else None

    async def _place(self, chat: int) -> object:
        client = self._client
        # The outbox is sent before the gateway has told of the servers.
        if client.get_channel(chat) is None:
            await client.wait_until_ready()
        with suppress(discord.NotFound, discord.Forbidden, discord.InvalidData):
            # The gateway does not list an archived thread.
            return client.get_channel(chat) or await client.fetch_channel(chat)
        return None

    def _profile(self, character: str) -> WebhookProfile:
        with suppress(NoSuchCharacter):
            persona = self._characters.persona(character)
            return WebhookProfile(persona.name, self._picture(character, persona.card))
        return WebhookProfile("", None)
