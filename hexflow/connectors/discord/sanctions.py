"""The buttons under a flag: the only place where she deletes another's message or times out."""

import re
from contextlib import suppress
from datetime import datetime, timedelta

import discord

from hexflow.connectors.discord.failures import (
    REQUEST_FAILURES,
    UNKNOWN_MESSAGE,
    explain,
    is_transient,
)
from hexflow.connectors.discord.interactions import answer_privately, custom_id
from hexflow.connectors.discord.moderator_rights import outranked
from hexflow.connectors.discord.names import account_of
from hexflow.connectors.discord.session import BotSession
from hexflow.errors import StorageError, UsageError
from hexflow.schemas.servers import ModeratorAction

_LABELS = {"delete": "Delete", "timeout": "Time out", "dismiss": "Dismiss"}
_GONE = "The message was already gone."
_BUTTON = re.compile(rf"flag:({'|'.join(_LABELS)}):(\d+):(\d+):(\d+)")


def buttons_for(message: discord.Message) -> discord.ui.View:
    """All that a button needs is in its id, so it outlives a restart."""
    view = discord.ui.View(timeout=None)
    for action, label in _LABELS.items():
        name = f"flag:{action}:{message.channel.id}:{message.id}:{message.author.id}"
        style = discord.ButtonStyle.grey if action == "dismiss" else discord.ButtonStyle.danger
        view.add_item(discord.ui.Button(label=label, custom_id=name, style=style))
    # Otherwise the library would hold every flag's view for good.
    view.stop()
    return view


async def pressed(session: BotSession, press: discord.Interaction) -> None:
    button = _BUTTON.fullmatch(custom_id(press))
    if button and press.message and isinstance(press.user, discord.Member):
        await answer_privately(press, _act(session, press.user, press.message, button))


async def _act(
    session: BotSession, moderator: discord.Member, flag: discord.Message, button: re.Match[str]
) -> str:
    action, (channel_id, message_id, author_id) = button[1], map(int, button.groups()[1:])
    until = None
    try:
        if action == "delete":
            done = await _delete(session.client, moderator, channel_id, message_id, author_id)
        elif action == "timeout":
            minutes = session.rulebook.of(moderator.guild.id).timeout_minutes
            until = discord.utils.utcnow() + timedelta(minutes=minutes)
            await _time_out(moderator, author_id, until)
            done = f"Timed out for {minutes} min by {moderator.mention}."
        else:
            done = _dismiss(moderator)
    except discord.Forbidden:
        needs = "Timeout Members, and a role above theirs"
        needs = "View Channel and Manage Messages there" if action == "delete" else needs
        return f"Nothing was done: Discord refused. I need {needs}."
    except REQUEST_FAILURES as error:
        if is_transient(error):
            return f"I cannot tell whether that worked: {explain(error)}. Press again."
        return f"Nothing was done: {explain(error)}."
    view = discord.ui.View.from_message(flag, timeout=None)
    for item in view.children:
        if isinstance(item, discord.ui.Button):
            item.disabled |= action == "dismiss" or item.custom_id == button[0]
    view.stop()
    with suppress(*REQUEST_FAILURES):
        await flag.edit(
            content=f"{flag.content}\n{done}",
            view=view,
            allowed_mentions=discord.AllowedMentions.none(),
        )
    if done != _GONE:
        people = {"by": account_of(moderator.id), "about": account_of(author_id)}
        entry = ModeratorAction.model_validate({"action": action, "until": until, **people})
        try:
            await session.context.hub.submit(session.rulebook.entry(moderator.guild.id, entry))
        except StorageError:
            return f"{done} I could not log that."
    return done


async def _delete(
    client: discord.Client,
    moderator: discord.Member,
    channel_id: int,
    message_id: int,
    author_id: int,
) -> str:
    guild = moderator.guild
    # An archived thread is not in the cache.
    channel = guild.get_channel_or_thread(channel_id) or await guild.fetch_channel(channel_id)
    if not channel.permissions_for(moderator).manage_messages:
        raise UsageError(f"Nothing was done: you need Manage Messages in {channel.mention}.")
    await outranked(moderator, author_id)
    try:
        await client.http.delete_message(channel_id, message_id, reason=_reason(moderator))
    except discord.NotFound as error:
        if error.code != UNKNOWN_MESSAGE:
            raise
        return _GONE
    return f"Deleted by {moderator.mention}."


async def _time_out(moderator: discord.Member, author_id: int, until: datetime) -> None:
    if not moderator.guild_permissions.moderate_members:
        raise UsageError("Nothing was done: you need Timeout Members.")
    if (author := await outranked(moderator, author_id)) is None:
        raise UsageError("Nothing was done: they have left the server.")
    if author.guild_permissions.administrator:
        raise UsageError("Nothing was done: Discord lets nobody time out an administrator.")
    if author.timed_out_until and author.timed_out_until > until:
        raise UsageError("Nothing was done: they are already timed out for longer.")
    await author.timeout(until, reason=_reason(moderator))


def _dismiss(moderator: discord.Member) -> str:
    theirs = moderator.guild_permissions
    if not (theirs.manage_messages or theirs.moderate_members):
        raise UsageError("Nothing was done: you need Manage Messages or Timeout Members.")
    return f"Dismissed by {moderator.mention}."


def _reason(moderator: discord.Member) -> str:
    return f"Button pressed by {moderator.name} ({moderator.id})"
