"""What the bot's parts share while it is logged in."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass

import discord
from discord import app_commands

from hexflow.connectors.bots.consent import Consents
from hexflow.connectors.bots.context import BotContext
from hexflow.connectors.bots.delivery import DeliveryLoop
from hexflow.connectors.bots.retry import UNTIL_STORED, retry
from hexflow.connectors.discord.cast import Cast
from hexflow.connectors.discord.client import DiscordClient
from hexflow.connectors.discord.rules import Rulebook
from hexflow.connectors.discord.transport import DiscordTransport
from hexflow.connectors.tasks import Background
from hexflow.home.settings import DiscordSettings


@dataclass(frozen=True)
class BotSession:
    context: BotContext
    settings: DiscordSettings
    client: DiscordClient
    her_id: int
    tasks: Background
    consents: Consents
    transport: DiscordTransport
    delivery: DeliveryLoop[int]
    rulebook: Rulebook
    tree: app_commands.CommandTree[discord.Client]
    cast: Cast

    def run_after(self, events: Iterable[str], work: Callable[[], Awaitable[None]]) -> None:
        """Gateway events that come during a run share the next one. It waits out a full disk."""
        is_due = asyncio.Event()

        async def keep_running() -> None:
            while await is_due.wait():
                is_due.clear()
                await retry(work, UNTIL_STORED)

        for event in events:
            self.client.on(event, lambda *_: is_due.set())
        self.tasks.start(keep_running())
