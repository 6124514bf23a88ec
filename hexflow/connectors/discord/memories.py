"""`/facts`, `/correct` and `/forget`. Only the person who asks sees the answer."""

from contextlib import suppress
from typing import Self

import discord
from discord import app_commands

from hexflow.connectors.bots.desk import Desk, question_about
from hexflow.connectors.discord.failures import REQUEST_FAILURES
from hexflow.connectors.discord.interactions import answer_privately, shown
from hexflow.connectors.discord.names import account_of
from hexflow.connectors.hub import Hub
from hexflow.errors import HexflowError


def add_memory_commands(tree: app_commands.CommandTree[discord.Client], hub: Hub) -> None:
    def desk(interaction: discord.Interaction) -> Desk:
        return Desk(hub, account_of(interaction.user.id))

    @tree.command(description="See what she knows about you.")
    async def facts(interaction: discord.Interaction) -> None:
        await answer_privately(interaction, _listed(desk(interaction)))

    @tree.command(description="Replace a fact that she has wrong.")
    @app_commands.describe(tag="From /facts.", truth="Such as: I work at the museum.")
    async def correct(interaction: discord.Interaction, tag: str, truth: str) -> None:
        await answer_privately(interaction, _corrected(desk(interaction), tag, truth))

    @tree.command(description="Erase things that you said.")
    @app_commands.describe(what="Some words, a fact's #tag from /facts, or `everything`.")
    async def forget(interaction: discord.Interaction, what: str) -> None:
        with suppress(*REQUEST_FAILURES):
            await interaction.response.defer(ephemeral=True, thinking=True)
            try:
                plan = await desk(interaction).plan(what)
            except HexflowError as error:
                await interaction.followup.send(shown(error), ephemeral=True)
                return
            if not plan.erasure().ids:
                await interaction.followup.send("Nothing of yours matches.", ephemeral=True)
                return
            question = discord.utils.escape_markdown(question_about(plan, "Discord"))
            await interaction.followup.send(
                question, view=_Confirm(desk(interaction), what), ephemeral=True
            )


class _Confirm(discord.ui.View):
    def __init__(self, desk: Desk, what: str) -> None:
        super().__init__(timeout=600)
        self._desk = desk
        self._what = what

    @discord.ui.button(label="Erase", style=discord.ButtonStyle.danger)
    async def erase(self, interaction: discord.Interaction, _: discord.ui.Button[Self]) -> None:
        await answer_privately(interaction, self._erased())

    async def _erased(self) -> str:
        return discord.utils.escape_markdown(await self._desk.forget(self._what))


async def _listed(desk: Desk) -> str:
    lines = (
        f"`{line[:7]}`{discord.utils.escape_markdown(line[7:])}" for line in await desk.listing()
    )
    return "\n".join(lines) or "I know nothing about you yet."


async def _corrected(desk: Desk, tag: str, truth: str) -> str:
    return discord.utils.escape_markdown(await desk.correct(tag, truth))
