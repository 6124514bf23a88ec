"""`/moderation ignore`: she stops answering someone in one server."""

from datetime import timedelta
from typing import Literal

import discord
from discord import app_commands

from hexflow.connectors.discord.interactions import answer_privately
from hexflow.connectors.discord.moderator_rights import moderator_over
from hexflow.connectors.discord.names import account_of, server_of
from hexflow.connectors.discord.reply_rules import stop_replies
from hexflow.connectors.discord.session import BotSession
from hexflow.errors import UsageError

Duration = Literal["10 minutes", "1 hour", "1 day", "1 week", "30 days"]

_DURATIONS = {
    "10 minutes": timedelta(minutes=10),
    "1 hour": timedelta(hours=1),
    "1 day": timedelta(days=1),
    "1 week": timedelta(weeks=1),
    "30 days": timedelta(days=30),
}


def add_ignoring(session: BotSession, group: app_commands.Group) -> None:
    rulebook, hub = session.rulebook, session.context.hub

    @group.command(description="Stop her answering someone in this server.")
    @app_commands.describe(person="Or their id.", duration="Leave it out for until it is undone.")
    async def ignore(
        interaction: discord.Interaction, person: discord.User, duration: Duration | None = None
    ) -> None:
        async def work() -> str:
            moderator = await moderator_over(session, interaction, person.id, "moderate_members")
            if person.id == session.settings.owner_id:
                raise UsageError("Nothing was done: I always answer my owner.")
            if person.bot:
                raise UsageError("Nothing was done: I answer no bots as it is.")
            until = hub.now() + _DURATIONS[duration] if duration else None
            await rulebook.ignore(moderator, person.id, until)
            await stop_replies(hub, server_of(moderator.guild.id), account_of(person.id))
            end = discord.utils.format_dt(until) if until else "`/moderation unignore`"
            return f"I ignore {person.mention} in this server until {end}."

        await answer_privately(interaction, work())

    @group.command(description="Have her answer someone again.")
    @app_commands.describe(person="Or their id.")
    async def unignore(interaction: discord.Interaction, person: discord.User) -> None:
        async def work() -> str:
            moderator = await moderator_over(session, interaction, person.id, "moderate_members")
            await rulebook.unignore(moderator, person.id)
            return f"I answer {person.mention} again."

        await answer_privately(interaction, work())
