"""Answering a slash command or a button."""

from collections.abc import Awaitable
from contextlib import suppress

import discord

from hexflow.connectors.bots.splitting import split
from hexflow.connectors.discord.client import MESSAGE_LIMIT
from hexflow.connectors.discord.failures import REQUEST_FAILURES
from hexflow.errors import HexflowError, UsageError

FAILED = "That did not work, and nothing has changed. Please try again later."


async def answer_privately(interaction: discord.Interaction, work: Awaitable[str]) -> None:
    """Do the work, and show its text to the person who asked and to nobody else."""
    # Discord waits three seconds for a first response. The person's wish holds even without one.
    with suppress(*REQUEST_FAILURES):
        await interaction.response.defer(ephemeral=True, thinking=True)
    try:
        text = await work
    except HexflowError as error:
        text = shown(error)
    with suppress(*REQUEST_FAILURES):
        for part in split(text, limit=MESSAGE_LIMIT):
            await interaction.followup.send(part, ephemeral=True)


def button(label: str, data: str) -> discord.ui.View:
    """For what cannot be undone. All that it needs is in its id, so it outlives a restart."""
    view = discord.ui.View(timeout=None)
    style = discord.ButtonStyle.danger
    view.add_item(discord.ui.Button(label=label, custom_id=data, style=style))
    # Or the library would keep it for ever, to route presses that a listener takes.
    view.stop()
    return view


def shown(error: HexflowError) -> str:
    """Other errors name paths and servers, which are the owner's business."""
    return str(error) if isinstance(error, UsageError) else FAILED


def custom_id(interaction: discord.Interaction) -> str:
    """Of the button or the form that was used."""
    return str(dict(interaction.data or {}).get("custom_id"))
