"""The slash commands about oneself and her. Only the person who asks sees the answer."""

import asyncio
import io
import zipfile
from collections.abc import Awaitable
from typing import Any

import discord
from discord import app_commands

from hexflow.connectors.bots.personal import Personal
from hexflow.connectors.discord.failures import REQUEST_FAILURES, explain
from hexflow.connectors.discord.interactions import answer_privately
from hexflow.connectors.discord.names import SOURCE, account_of, conversation_of
from hexflow.connectors.discord.stage import Stage
from hexflow.errors import UsageError

_NAME = "hexflow-export"


def add_personal_commands(stage: Stage) -> None:
    tree = stage.tree

    def of(interaction: discord.Interaction) -> Personal:
        reception = stage.reception
        return Personal(reception.hub, reception.nature, account_of(interaction.user.id))

    @tree.command(description="Her age, her counts and her favourite topics.")
    async def stats(interaction: discord.Interaction) -> None:
        await _answer(interaction, of(interaction).stats())

    @tree.command(description="How she feels now.")
    async def mood(interaction: discord.Interaction) -> None:
        await _answer(interaction, of(interaction).mood())

    @tree.command(description="How close she is to you.")
    async def relationship(interaction: discord.Interaction) -> None:
        await _answer(interaction, of(interaction).relationship())

    @tree.command(description="Have her keep one thing, in private.")
    @app_commands.describe(text="Such as: My cat is called Miso.")
    async def remember(interaction: discord.Interaction, text: str) -> None:
        await _answer(interaction, of(interaction).remember(interaction.user.display_name, text))

    @tree.command(description="Get a file of all that she keeps of you.")
    async def export(interaction: discord.Interaction) -> None:
        await answer_privately(interaction, _exported(interaction, of(interaction)))

    @tree.command(description="Set a reminder, which comes as a direct message.")
    @app_commands.describe(when="Such as: in 20 minutes, or tomorrow at 9.", to="Such as: stretch.")
    async def remind(interaction: discord.Interaction, when: str, to: str) -> None:
        async def set_it() -> str:
            user = interaction.user
            if not await stage.consents.of(account_of(user.id)):
                raise UsageError("A reminder has to be kept. Allow that first, with /consent.")
            # `create_dm` sends the id as a number, and Discord specifies a string.
            channel = await stage.client.http.start_private_message(str(user.id))
            direct = conversation_of(int(channel["id"]))
            return await of(interaction).remind(
                when, to, user=user.display_name, source=SOURCE, conversation=direct
            )

        await _answer(interaction, set_it())

    @tree.command(description="List your reminders, or cancel one.")
    @app_commands.describe(cancel="A reminder's #tag from the list.")
    async def reminders(interaction: discord.Interaction, cancel: str = "") -> None:
        await _answer(interaction, of(interaction).reminders(cancel))

    @tree.command(description="Show or set your time zone.")
    @app_commands.describe(name="Such as: Europe/Berlin.")
    async def timezone(interaction: discord.Interaction, name: str = "") -> None:
        await _answer(interaction, of(interaction).timezone(name))

    @tree.command(description="Be the same person to her here and in another chat.")
    @app_commands.describe(code="From /link in the other chat. Leave it out to get one.")
    async def link(interaction: discord.Interaction, code: str = "") -> None:
        await _answer(interaction, of(interaction).link(code))


async def _answer(interaction: discord.Interaction, work: Awaitable[str]) -> None:
    async def plain() -> str:
        return discord.utils.escape_markdown(await work)

    await answer_privately(interaction, plain())


class _File(discord.File):
    def to_dict(self, index: int) -> dict[str, Any]:
        """Discord specifies the id as a string."""
        return super().to_dict(index) | {"id": str(index)}


async def _exported(interaction: discord.Interaction, personal: Personal) -> str:
    files = await asyncio.to_thread(_packed, await personal.export(), interaction.filesize_limit)
    try:
        for name, content in files.items():
            file = _File(io.BytesIO(content), name)
            await interaction.followup.send(f"`{name}`", file=file, ephemeral=True)
    except REQUEST_FAILURES as error:
        return f"The file was not sent: {explain(error)}. Try /export in a direct message to me."
    if len(files) > 1:
        return f"That is one zip file in {len(files)} parts. Join them, or open the first in 7-Zip."
    return "That is what I keep of you. Save it now: Discord does not keep this message."


def _packed(content: bytes, limit: int) -> dict[str, bytes]:
    if len(content) <= limit:
        return {f"{_NAME}.json": content}
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(f"{_NAME}.json", content)
    zipped = buffer.getvalue()
    if len(zipped) <= limit:
        return {f"{_NAME}.zip": zipped}
    starts = enumerate(range(0, len(zipped), limit), start=1)
    return {f"{_NAME}.zip.{number:03}": zipped[at : at + limit] for number, at in starts}
