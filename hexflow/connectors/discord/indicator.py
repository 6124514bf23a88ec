"""A channel's "Hex is typing…"."""

from contextlib import suppress

import discord

from hexflow.connectors.bots.indicator import Indicator
from hexflow.connectors.discord.failures import REQUEST_FAILURES
from hexflow.connectors.discord.tasks import Tasks

# Discord shows it for ten seconds, or until she posts.
RENEWAL = 8.0


class TypingIndicator(Indicator):
    def __init__(self, channel: discord.PartialMessageable, tasks: Tasks) -> None:
        async def show() -> None:
            with suppress(*REQUEST_FAILURES):
                await channel.typing()

        super().__init__(show, tasks, renewal=RENEWAL)
