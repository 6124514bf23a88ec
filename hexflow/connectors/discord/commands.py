"""The slash commands. A new one is a function in `command_tree` that calls `answer_privately`."""

from collections.abc import Callable
from contextlib import suppress

import discord
from discord import app_commands

from hexflow.connectors.bots.consent import Consents
from hexflow.connectors.discord.failures import REQUEST_FAILURES, explain
from hexflow.connectors.discord.interactions import answer_privately
from hexflow.connectors.discord.memories import add_memory_commands
from hexflow.connectors.discord.names import account_of
from hexflow.connectors.hub import Hub

Tree = app_commands.CommandTree[discord.Client]


def command_tree(client: discord.Client, consents: Consents, hub: Hub) -> Tree:
    tree = Tree(client)

    @tree.command(description="Choose whether she remembers what you say to her.")
    @app_commands.describe(remember="Leave it out to see your present answer.")
    async def consent(interaction: discord.Interaction, remember: bool | None = None) -> None:
        account = account_of(interaction.user.id)
        await answer_privately(interaction, consents.answer(account, remember))

    add_memory_commands(tree, hub)
    return tree


async def publish(tree: Tree, say: Callable[[str], None]) -> None:
    @tree.error
    async def failed(interaction: discord.Interaction, error: app_commands.AppCommandError) -> None:
        """Otherwise she would show as thinking for good."""
        if isinstance(error, app_commands.CommandInvokeError):
            say(f"Discord: /{error.command.qualified_name} failed: {explain(error.original)}.")
        with suppress(*REQUEST_FAILURES):
            if not interaction.response.is_done():
                await interaction.response.defer(ephemeral=True, thinking=True)
            await interaction.followup.send("That did not work. Please try again.", ephemeral=True)

    try:
        await tree.sync()
    except REQUEST_FAILURES as error:
        say(f"Discord: the slash commands were not updated: {explain(error)}. She runs on.")
