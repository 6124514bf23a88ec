"""`/server character`: choosing who answers in a server or a channel."""

import asyncio
from collections.abc import Iterator

import discord
from discord import app_commands

from hexflow.connectors.discord.session import BotSession
from hexflow.connectors.discord.webhooks import may_post, takes_name
from hexflow.errors import UsageError
from hexflow.schemas.names import name_key
from hexflow.schemas.servers import Casting, HouseRules

_MOST_CHOICES = 25
_LONGEST_CHOICE = 100


async def suggestions(
    session: BotSession, interaction: discord.Interaction, typed: str
) -> list[app_commands.Choice[str]]:
    names = (await _choices(session, interaction)).values()
    fitting = [name[:_LONGEST_CHOICE] for name in names if name_key(typed) in name_key(name)]
    return [app_commands.Choice(name=name, value=name) for name in fitting[:_MOST_CHOICES]]


async def choose_character(
    session: BotSession,
    interaction: discord.Interaction,
    guild: discord.Guild,
    name: str,
    channel_id: int | None,
) -> HouseRules:
    channel = str(channel_id or "")
    if not name.strip():
        return await session.cast.choose(guild.id, channel, None)
    choices = await _choices(session, interaction)
    ids = {name_key(own[:_LONGEST_CHOICE]): each for each, own in choices.items()}
    # A character who is private and one who does not exist get the same answer.
    if (character := ids.get(name_key(name[:_LONGEST_CHOICE]))) is None:
        listed = ", ".join(map(discord.utils.escape_markdown, choices.values()))
        raise UsageError(
            f"I have no such character for you. Choose one of: {listed}. My owner can offer "
            "more, in the setting discord.characters."
        )
    by_owner = interaction.user.id == session.settings.owner_id
    casting = Casting(channel=channel, character=character, by_owner=by_owner)
    return await session.cast.choose(guild.id, channel, casting)


def described(session: BotSession, guild: discord.Guild, rules: HouseRules) -> Iterator[str]:
    """Who answers where, and what keeps any of them from her own name and picture."""
    offered = session.cast.offered
    characters = offered.characters

    def name_in(channel_id: int | None) -> str:
        name = characters.name(offered.character_in(rules, channel_id))
        return discord.utils.escape_markdown(name)

    channels = [int(each.channel) for each in rules.characters if each.channel]
    yield f"Character: {'; '.join([name_in(None), *(f'{name_in(n)} in <#{n}>' for n in channels)])}"
    if not all(map(offered.holds, rules.characters)):
        yield "**A character that was chosen here is no longer offered,** so another answers."
    places: list[discord.TextChannel | discord.ForumChannel] = [*guild.text_channels, *guild.forums]
    guests = {
        channel: characters.name(character)
        for channel in places
        if (character := offered.character_in(rules, channel.id)) != characters.default()
        and channel.permissions_for(guild.me).view_channel
    }
    plainly = "so she posts as the bot, with her name above her words."
    if guests and not session.client.intents.message_content:
        yield f"**The Message Content intent is off,** {plainly} Her owner can switch it on."
    for name in sorted({name for name in guests.values() if not takes_name(name)}):
        yield f"**Discord refuses the name {discord.utils.escape_markdown(name)},** {plainly}"
    if closed := [each.mention for each in guests if _lacks_permissions(each)]:
        where = ", ".join(closed)
        yield f"**She lacks Manage Webhooks or Read Message History in {where},** {plainly}"


def _lacks_permissions(channel: discord.TextChannel | discord.ForumChannel) -> bool:
    hers = channel.permissions_for(channel.guild.me)
    in_thread = isinstance(channel, discord.ForumChannel)
    may_write = hers.send_messages_in_threads if in_thread else hers.send_messages
    return may_write and not may_post(hers, in_thread=in_thread)


async def _choices(session: BotSession, interaction: discord.Interaction) -> dict[str, str]:
    for_owner = interaction.user.id == session.settings.owner_id
    return await asyncio.to_thread(session.cast.offered.choices, for_owner=for_owner)
