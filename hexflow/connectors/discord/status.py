"""Her mood, as the line under her name."""

import asyncio
from contextlib import suppress

import discord

from hexflow.connectors.discord.failures import REQUEST_FAILURES
from hexflow.connectors.discord.stage import Stage
from hexflow.errors import HexflowError
from hexflow.memory.inner import mood_at

# Discord allows five changes in 20 seconds.
INTERVAL = 60.0


def show_mood(stage: Stage) -> None:
    showing: list[asyncio.Task[None]] = []

    def start_over() -> None:
        """A new session starts without a status."""
        while showing:
            showing.pop().cancel()
        showing.append(stage.tasks.start(_keep_showing(stage)))

    stage.client.on("connect", start_over)


async def _keep_showing(stage: Stage) -> None:
    shown = None
    while True:
        with suppress(HexflowError, discord.ConnectionClosed, *REQUEST_FAILURES):
            if (line := await asyncio.to_thread(_line, stage)) != shown:
                activity = discord.CustomActivity(line) if line else None
                await stage.client.change_presence(activity=activity)
                shown = line
        await asyncio.sleep(INTERVAL)


def _line(stage: Stage) -> str | None:
    nature = stage.reception.nature()
    hub = stage.reception.hub
    return f"Feeling {mood_at(hub.store, nature, hub.now())}" if "mood" in nature.systems else None
