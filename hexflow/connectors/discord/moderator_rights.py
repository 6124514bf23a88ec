"""Who may use a moderator's tool, and on whom."""

import discord

from hexflow.connectors.discord.session import BotSession
from hexflow.errors import UsageError

_LABELS = {
    "moderate_members": "Timeout Members",
    "manage_messages": "Manage Messages",
    "view_audit_log": "View Audit Log",
}


def moderator_in(
    session: BotSession, interaction: discord.Interaction, *permissions: str
) -> discord.Member:
    """With one of these in the whole server: a right in one channel does not reach that far."""
    user = interaction.user
    if not isinstance(user, discord.Member):
        raise UsageError("Give that command in a server.")
    theirs = (getattr(user.guild_permissions, each) for each in (*permissions, "manage_guild"))
    if not (any(theirs) or user.id == session.settings.owner_id):
        needed = ", ".join(_LABELS[each] for each in permissions)
        raise UsageError(f"Nothing was done: you need {needed} or Manage Server.")
    return user


async def moderator_over(
    session: BotSession, interaction: discord.Interaction, user_id: int, permission: str
) -> discord.Member:
    moderator = moderator_in(session, interaction, permission)
    if moderator.id != session.settings.owner_id:
        await outranked(moderator, user_id)
    return moderator


async def outranked(moderator: discord.Member, user_id: int) -> discord.Member | None:
    """The member as they are now, unless they left. Discord would check only her own rank."""
    guild = moderator.guild
    try:
        member = await guild.fetch_member(user_id)
    except discord.NotFound:
        return None
    if moderator.id != guild.owner_id and (
        member.id == guild.owner_id or member.top_role >= moderator.top_role
    ):
        raise UsageError("Nothing was done: your highest role must be above theirs.")
    return member
