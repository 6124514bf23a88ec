"""The moderators' log: each entry is an event, is posted to their channel, and can be listed."""

import asyncio
from functools import partial

import discord
from discord import app_commands

from hexflow.connectors.bots.retry import retry
from hexflow.connectors.discord.failures import REQUEST_FAILURES, RETRIES, explain
from hexflow.connectors.discord.interactions import answer_privately
from hexflow.connectors.discord.moderator_rights import moderator_in
from hexflow.connectors.discord.names import account_of, server_of, user_of
from hexflow.connectors.discord.session import BotSession
from hexflow.memory.servers import house_rules, moderator_actions
from hexflow.schemas.event import Event, holds
from hexflow.schemas.servers import ModeratorAction
from hexflow.schemas.topics import COMMANDS

_WORDING = {
    "ignore": "had her ignore {about} until {until}",
    "unignore": "had her answer {about} again",
    "forget": "erased what she remembered of {about} here: {detail}",
    "delete": "deleted a flagged message by {about}",
    "timeout": "timed out {about} until {until}",
    "dismiss": "dismissed a flag on {about}",
    "rules": "changed her rules: {detail}",
}


def keep_log(session: BotSession, group: app_commands.Group) -> None:
    session.tasks.start(_post_entries(session))

    @group.command(description="List what moderators and admins have done with her here.")
    @app_commands.describe(person="Only what was done to them.", entries="How many; 20 at first.")
    async def log(
        interaction: discord.Interaction,
        person: discord.User | None = None,
        entries: app_commands.Range[int, 1, 100] = 20,
    ) -> None:
        async def work() -> str:
            rights = "view_audit_log", "moderate_members", "manage_messages"
            server = server_of(moderator_in(session, interaction, *rights).guild.id)
            hub, about = session.context.hub, account_of(person.id) if person else ""
            await hub.caught_up(COMMANDS)
            found = await asyncio.to_thread(
                moderator_actions, hub.store, server, about=about, most=entries
            )
            return "\n".join(map(_line, found)) or "Nothing is logged."

        await answer_privately(interaction, work())


def _line(entry: Event[ModeratorAction]) -> str:
    done = entry.data
    until = discord.utils.format_dt(done.until) if done.until else "that is undone"
    words = _WORDING[done.action].format(
        about=f"<@{user_of(done.about)}>", until=until, detail=done.detail
    )
    return f"{discord.utils.format_dt(entry.time)} <@{user_of(done.by)}> {words}."


async def _post_entries(session: BotSession) -> None:
    with session.context.hub.following(lambda event: holds(event, ModeratorAction)) as entries:
        async for entry in entries:
            if holds(entry, ModeratorAction):
                session.tasks.start(_post(session, entry))


async def _post(session: BotSession, entry: Event[ModeratorAction]) -> None:
    hub = session.context.hub
    await hub.caught_up(COMMANDS)
    if not (channel_id := house_rules(hub.store, entry.key).flags_in):
        return
    channel = session.client.get_partial_messageable(int(channel_id))
    try:
        await retry(partial(channel.send, _line(entry), nonce=entry.id), RETRIES)
    except REQUEST_FAILURES as error:
        session.context.say(
            f"Discord: she could not log to channel {channel_id}: {explain(error)}."
        )
