"""`/moderation`: the rules by which she flags messages, and the moderators' other tools."""

import re
from functools import partial
from typing import Any, Literal

import discord
from discord import app_commands

from hexflow.connectors.discord.account import invite_link
from hexflow.connectors.discord.admin import as_admin, check_writable, intent_needed
from hexflow.connectors.discord.forgetting import add_forgetting
from hexflow.connectors.discord.ignore_command import add_ignoring
from hexflow.connectors.discord.moderators_log import keep_log
from hexflow.connectors.discord.names import user_of
from hexflow.connectors.discord.session import BotSession
from hexflow.errors import UsageError
from hexflow.language.word_list import spelling_of
from hexflow.schemas.servers import LONGEST_TIMEOUT_MINUTES, HouseRules

_MOST_WORDS = 300
_LONGEST_WORD = 60
_COMMA = re.compile("[,\uff0c\u3001\u060c]")


def add_moderation_commands(session: BotSession) -> None:
    group = app_commands.Group(
        name="moderation", description="Tools for the moderators.", guild_only=True
    )
    session.tree.add_command(group)
    for add_tool in (add_ignoring, add_forgetting, keep_log):
        add_tool(session, group)
    rulebook, admin = session.rulebook, partial(as_admin, session)

    async def change(guild: discord.Guild, **changes: Any) -> str:
        given = {name: value for name, value in changes.items() if value is not None}
        rules = await rulebook.change(guild.id, **given) if given else rulebook.of(guild.id)
        return _summary(session, guild, rules)

    async def mark(guild: discord.Guild, field: str, words: str, listed: bool) -> str:
        given = [" ".join(w.lower().split()) for w in _COMMA.split(words) if w.strip()]
        if not given or not all(spelling_of(w) and len(w) <= _LONGEST_WORD for w in given):
            raise UsageError(
                f"Give words or phrases of up to {_LONGEST_WORD} characters, with commas between "
                "them. Markdown alone is no word."
            )
        if listed and len({*given, *getattr(rulebook.of(guild.id), field)}) > _MOST_WORDS:
            raise UsageError(f"The list holds {_MOST_WORDS} words. Take some off first.")
        return _summary(session, guild, await rulebook.mark(guild.id, field, given, present=listed))

    @group.command(description="Show what she flags, never says, and whom she ignores.")
    async def show(interaction: discord.Interaction) -> None:
        await admin(interaction, change)

    @group.command(description="Choose the moderators' channel, for her flags and their log.")
    @app_commands.describe(channel="Leave it out to stop flagging.")
    async def channel(
        interaction: discord.Interaction, channel: discord.TextChannel | None = None
    ) -> None:
        async def work(guild: discord.Guild) -> str:
            if channel:
                check_writable(channel)
            return await change(guild, flags_in=str(channel.id) if channel else "")

        await admin(interaction, work)

    @group.command(description="List words or phrases to flag.")
    @app_commands.describe(
        words="With commas between them. scam* also finds scammer.",
        listed="False takes them off the list.",
    )
    async def words(interaction: discord.Interaction, words: str, listed: bool = True) -> None:
        await admin(interaction, lambda guild: mark(guild, "words", words, listed))

    @group.command(name="never-say", description="List words or phrases that she never says here.")
    @app_commands.describe(
        words="With commas between them. scam* also covers scammer.",
        listed="False takes them off the list.",
    )
    async def never_say(interaction: discord.Interaction, words: str, listed: bool = True) -> None:
        await admin(interaction, lambda guild: mark(guild, "never_says", words, listed))

    @group.command(description="Choose what else she flags.")
    @app_commands.describe(
        links="Which links to flag.",
        mentions="Flag a message that mentions this many. 0 is off.",
        repeats="Flag someone who says the same thing this often in a minute. 0 is off.",
        timeout_minutes="How long the Time out button silences someone.",
    )
    async def rules(
        interaction: discord.Interaction,
        links: Literal["none", "invites", "all"] | None = None,
        mentions: app_commands.Range[int, 0, 100] | None = None,
        repeats: app_commands.Range[int, 0, 100] | None = None,
        timeout_minutes: app_commands.Range[int, 1, LONGEST_TIMEOUT_MINUTES] | None = None,
    ) -> None:
        async def work(guild: discord.Guild) -> str:
            if repeats == 1:
                raise UsageError("That would flag every message. Give 2 or more, or 0 for off.")
            limits = {"mentions": mentions, "repeats": repeats, "timeout_minutes": timeout_minutes}
            return await change(guild, links=links, **limits)

        await admin(interaction, work)


def _summary(session: BotSession, guild: discord.Guild, rules: HouseRules) -> str:
    now = discord.utils.utcnow()
    ignored = (
        f"<@{user_of(account)}>" + (f" until {discord.utils.format_dt(until)}" if until else "")
        for account, until in rules.ignored.items()
        if rules.ignores(account, now)
    )
    lines = [
        f"Never says: {discord.utils.escape_markdown(', '.join(rules.never_says)) or 'no list'}",
        f"Ignores: {', '.join(ignored) or 'nobody'}",
        f"Flags and the log go to: <#{rules.flags_in}>"
        if rules.flags_in
        else "Nothing is flagged until you choose a channel with `/moderation channel`.",
        f"Words: {discord.utils.escape_markdown(', '.join(rules.words)) or 'none'}",
        f"Links: {rules.links}",
        f"Mentions: {f'{rules.mentions} or more in a message' if rules.mentions else 'off'}",
        f"Repeats: {f'{rules.repeats} or more in a minute' if rules.repeats else 'off'}",
        f"A time-out lasts: {rules.timeout_minutes} min",
    ]
    if not rules.flags_in:
        return "\n".join(lines)
    if not session.client.intents.message_content:
        lines.append(intent_needed("Reading every message", "Message Content"))
    if not (channel := guild.get_channel(int(rules.flags_in))):
        lines.append("**That channel is gone.** Choose another.")
    elif channel.permissions_for(guild.default_role).view_channel:
        lines.append("**Everyone can read that channel**, and so her flags.")
    hers = guild.me.guild_permissions
    if not (hers.manage_messages and hers.moderate_members):
        link = invite_link(session.client.application_id or 0, moderates=True)
        lines.append(f"The buttons need Manage Messages and Timeout Members. Grant them: <{link}>")
    return "\n".join(lines)
