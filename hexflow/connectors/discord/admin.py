"""`/server`: how she behaves in a server."""

from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from functools import partial
from typing import Any

import discord
from discord import app_commands

from hexflow.connectors.discord import character_command
from hexflow.connectors.discord.channel_option import CHANNEL, CHANNEL_OR_THREAD
from hexflow.connectors.discord.failures import REQUEST_FAILURES, explain
from hexflow.connectors.discord.interactions import answer_privately
from hexflow.connectors.discord.rules import ADMIN
from hexflow.connectors.discord.session import BotSession
from hexflow.errors import UsageError
from hexflow.schemas.servers import HouseRules

NOT_ADMIN = "Only someone with Manage Server, or my owner, can do that."
LISTENING = (
    "I am an AI, and an admin has asked me to listen here. From now on all that is said in this "
    "channel is stored on my owner's machine. I remember it if you have agreed with `/consent`; "
    "otherwise it is deleted after 24 hours."
)
NOT_LISTENING = "I no longer store talk in this channel, unless it is addressed to me."

Talkable = discord.TextChannel | discord.VoiceChannel | discord.Thread

Work = Callable[[discord.Guild], Awaitable[str]]


async def as_admin(session: BotSession, interaction: discord.Interaction, work: Work) -> None:
    """The commands are visible to all: Discord would hide them from her owner too."""

    async def checked() -> str:
        user = interaction.user
        if not isinstance(user, discord.Member):
            raise UsageError("Give that command in a server.")
        if not _is_admin(session, interaction):
            raise UsageError(NOT_ADMIN)
        ADMIN.set(user.id)
        return await work(user.guild)

    await answer_privately(interaction, checked())


def _is_admin(session: BotSession, interaction: discord.Interaction) -> bool:
    user = interaction.user
    may_manage = isinstance(user, discord.Member) and user.guild_permissions.manage_guild
    return (
        may_manage or interaction.permissions.manage_guild or user.id == session.settings.owner_id
    )


def check_writable(channel: discord.TextChannel) -> None:
    hers = channel.permissions_for(channel.guild.me)
    if not (hers.view_channel and hers.send_messages):
        raise UsageError(f"Give me View Channel and Send Messages in {channel.mention} first.")


def add_server_commands(session: BotSession) -> None:
    group = app_commands.Group(name="server", description="How she behaves here.", guild_only=True)
    session.tree.add_command(group)
    rulebook, admin = session.rulebook, partial(as_admin, session)

    async def change(guild: discord.Guild, **changes: Any) -> str:
        rules = await rulebook.change(guild.id, **changes) if changes else rulebook.of(guild.id)
        return _summary(session, guild, rules)

    async def mark(guild: discord.Guild, field: str, number: int, present: bool) -> str:
        rules = await rulebook.mark(guild.id, field, [str(number)], present=present)
        return _summary(session, guild, rules)

    @group.command(description="Show how she behaves in this server.")
    async def show(interaction: discord.Interaction) -> None:
        await admin(interaction, change)

    @group.command(description="Choose where she talks. With none chosen, she talks everywhere.")
    @app_commands.describe(channel="Its threads go with it.", chosen="False takes it off the list.")
    async def channel(
        interaction: discord.Interaction,
        channel: app_commands.Transform[int, CHANNEL_OR_THREAD],
        chosen: bool = True,
    ) -> None:
        await admin(interaction, lambda guild: mark(guild, "channels", channel, chosen))

    @group.command(description="Choose which character answers, here or in one channel.")
    @app_commands.describe(
        name="Leave it out to take the choice back.",
        channel="Its threads and posts go with it. Leave it out for the whole server.",
    )
    async def character(
        interaction: discord.Interaction,
        name: str = "",
        channel: app_commands.Transform[int | None, CHANNEL] = None,
    ) -> None:
        async def work(guild: discord.Guild) -> str:
            rules = await character_command.choose_character(
                session, interaction, guild, name, channel
            )
            return "\n".join(character_command.described(session, guild, rules))

        await admin(interaction, work)

    @character.autocomplete("name")
    async def names(interaction: discord.Interaction, typed: str) -> list[app_commands.Choice[str]]:
        if not _is_admin(session, interaction):
            return []
        return await character_command.suggestions(session, interaction, typed)

    @group.command(description="Choose who may talk to her. With none chosen, everyone may.")
    @app_commands.describe(role="Whoever has it may.", chosen="False takes it off the list.")
    async def role(
        interaction: discord.Interaction, role: discord.Role, chosen: bool = True
    ) -> None:
        await admin(interaction, lambda guild: mark(guild, "roles", role.id, chosen))

    @group.command(description="Have her store all talk in a channel. She tells the channel.")
    @app_commands.describe(channel="A thread counts as its own.", on="False stops it.")
    async def listen(interaction: discord.Interaction, channel: Talkable, on: bool = True) -> None:
        async def work(guild: discord.Guild) -> str:
            if not on and channel.id in session.settings.channels:
                raise UsageError("My owner's settings name that channel, in discord.channels.")
            is_news = on != (str(channel.id) in rulebook.of(guild.id).listens)
            if on and is_news:
                try:
                    await channel.send(LISTENING)
                except REQUEST_FAILURES as error:
                    raise UsageError(
                        f"I could not tell {channel.mention} ({explain(error)}), so I do not "
                        "listen there. Let me write there, and try again."
                    ) from None
            summary = await mark(guild, "listens", channel.id, on)
            if is_news and not on:
                with suppress(*REQUEST_FAILURES):
                    await channel.send(NOT_LISTENING)
            return summary

        await admin(interaction, work)

    @group.command(description="Limit how much one person may ask of her.")
    @app_commands.describe(per_minute="Messages a minute.")
    async def rate(
        interaction: discord.Interaction, per_minute: app_commands.Range[int, 1, 600]
    ) -> None:
        await admin(interaction, partial(change, per_minute=per_minute))

    @group.command(description="Choose how freely she joins in unasked.")
    @app_commands.describe(percent="0 is never.")
    async def chime(
        interaction: discord.Interaction, percent: app_commands.Range[int, 0, 100]
    ) -> None:
        await admin(interaction, partial(change, chime=percent))

    @group.command(description="Choose whether she reacts with emoji.")
    @app_commands.describe(on="False stops it.")
    async def reactions(interaction: discord.Interaction, on: bool) -> None:
        await admin(interaction, partial(change, reacts=on))

    @group.command(description="Have her greet new members.")
    @app_commands.describe(
        channel="Leave it out to stop the greetings.",
        text="Your own words. {member} and {server} are filled in.",
    )
    async def greet(
        interaction: discord.Interaction,
        channel: discord.TextChannel | None = None,
        text: app_commands.Range[str, 0, 500] = "",
    ) -> None:
        async def work(guild: discord.Guild) -> str:
            if channel:
                check_writable(channel)
            elif text:
                raise UsageError("Name the channel for the greeting too.")
            where = str(channel.id) if channel else ""
            return await change(guild, greets_in=where, greeting=text.strip())

        await admin(interaction, work)


def _summary(session: BotSession, guild: discord.Guild, rules: HouseRules) -> str:
    def named(sign: str, ids: Iterable[object], otherwise: str) -> str:
        return ", ".join(f"<{sign}{number}>" for number in ids if number) or otherwise

    by_owner = [str(n) for n in session.settings.channels if guild.get_channel_or_thread(n)]
    listens, intents = dict.fromkeys([*rules.listens, *by_owner]), session.client.intents
    lines = [
        f"Talks in: {named('#', rules.channels, 'every channel that she can see')}",
        f"Talks to: {named('@&', rules.roles, 'everyone')}",
        f"Stores all talk in: {named('#', listens, 'no channel')}",
        f"Rate limit: {rules.per_minute} a minute for one person",
        f"Chimes in: {f'{rules.chime}%' if rules.chime else 'never'}",
        f"Reacts with emoji: {'now and then' if rules.reacts else 'never'}",
        f"Greets in: {named('#', [rules.greets_in], 'no channel')}",
    ]
    if rules.greeting:
        lines.append(f"Greeting: {rules.greeting}")
    lines += character_command.described(session, guild, rules)
    if rules.greets_in and not intents.members:
        lines.append(intent_needed("Greeting", "Server Members"))
    if (listens or rules.chime) and not intents.message_content:
        lines.append(intent_needed("Following the talk", "Message Content"))
    return "\n".join(lines)


def intent_needed(feature: str, intent: str) -> str:
    return (
        f"**{feature} needs the {intent} intent, which is off.** Her owner can switch it on in "
        "the Developer Portal, and restart her."
    )
