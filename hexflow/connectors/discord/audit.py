"""For `hexflow doctor`: asks Discord what the bot may do, and opens no gateway."""

import asyncio
import logging
from collections.abc import AsyncIterator, Iterator
from contextlib import closing, suppress

import discord

from hexflow.connectors.bots.service import Remark
from hexflow.connectors.discord.account import api_base, invite_link
from hexflow.connectors.discord.cast import OfferedCharacters
from hexflow.connectors.discord.failures import REQUEST_FAILURES, explain
from hexflow.connectors.discord.intents import intents_for
from hexflow.connectors.discord.names import server_of
from hexflow.connectors.discord.permissions import Server, missing_intents, missing_permissions
from hexflow.home.folder import Home
from hexflow.home.key import load_key
from hexflow.home.settings import DiscordSettings
from hexflow.memory.persona.characters import Characters
from hexflow.memory.store import Store
from hexflow.schemas.names import name_key
from hexflow.schemas.servers import HouseRules

_ALL_RULES = (
    "SELECT subject, value FROM commands WHERE rowid IN "
    "(SELECT max(rowid) FROM commands WHERE type = ? GROUP BY subject)"
)
_NEARLY_UNVERIFIED = 75
_USERS_WITHOUT_REVIEW = 10_000


def audit(token: str, home: Home) -> list[Remark]:
    settings = home.settings()
    with closing(Store(home.store, load_key(home), settings)) as store:
        rows = store.rows(_ALL_RULES, (HouseRules.TYPE,))
    rules = {server: HouseRules.model_validate_json(value) for server, value in rows}
    logging.getLogger("discord").setLevel(logging.CRITICAL)
    discord.http.Route.BASE = api_base(settings.discord.api_url)

    async def ask(offered: OfferedCharacters) -> list[Remark]:
        async with discord.Client(intents=discord.Intents.none()) as client:
            await client.login(token)
            return [each async for each in _remarks(client, settings.discord, rules, offered)]

    with closing(Characters(home, lambda line: None)) as characters:
        unknown = list(_unknown(settings.discord, characters))
        try:
            return unknown + asyncio.run(
                ask(OfferedCharacters(characters, settings.discord.characters))
            )
        except REQUEST_FAILURES as error:
            return [*unknown, Remark(False, f"Her servers could not be checked: {explain(error)}.")]


def _unknown(settings: DiscordSettings, characters: Characters) -> Iterator[Remark]:
    names = set(map(name_key, characters.names().values()))
    for name in settings.characters:
        if name_key(name) not in names:
            yield Remark(
                False,
                f"discord.characters offers {name!r}, but no character is called that. Where she "
                "was chosen, another answers. `hexflow characters list` names them.",
            )


async def _remarks(
    client: discord.Client,
    settings: DiscordSettings,
    rules: dict[str, HouseRules],
    offered: OfferedCharacters,
) -> AsyncIterator[Remark]:
    application = await client.application_info()
    guilds = [guild async for guild in client.fetch_guilds(limit=None)]
    servers = []
    for guild in guilds:
        own = rules.get(server_of(guild.id)) or HouseRules(server=server_of(guild.id))
        try:
            servers.append(await _server(client, guild.id, own, settings))
        except discord.HTTPException as error:
            yield Remark(False, f"{guild.name} could not be checked: {explain(error)}.")
    for remark in missing_intents(intents_for(application.flags), servers, settings):
        yield remark
    for server in servers:
        for remark in missing_permissions(server, offered, application.id):
            yield remark
    for remark in _standing(application, guilds):
        yield remark


async def _server(
    client: discord.Client, guild_id: int, rules: HouseRules, settings: DiscordSettings
) -> Server:
    guild = await client.fetch_guild(guild_id, with_counts=False)
    me = await guild.fetch_member(client.user.id if client.user else 0)
    channels = await guild.fetch_channels()
    ids = {str(channel.id) for channel in channels}
    named = {*rules.channels, *rules.listens, rules.greets_in, rules.flags_in} - {""} - ids
    thread_homes = {}
    for number in named:
        with suppress(discord.NotFound, discord.Forbidden):
            thread = await client.http.get_channel(number)
            thread_homes[number] = int(str(thread.get("parent_id") or 0))
    listens = frozenset(rules.listens) | (ids & set(map(str, settings.channels)))
    unseen = sorted(named - thread_homes.keys())
    return Server(guild.name, me, rules, channels, thread_homes, unseen, listens)


def _standing(application: discord.AppInfo, guilds: list[discord.Guild]) -> Iterator[Remark]:
    """What Discord asks of an application."""
    if not guilds:
        yield Remark(True, f"She is in no server. Invite her: {invite_link(application.id)}")
    if not application.privacy_policy_url:
        yield Remark(
            not application.bot_public,
            "The application names no privacy policy, which Discord's terms require. Add its "
            "address under General Information in the Developer Portal; `/privacy` has the facts.",
        )
    if application.bot_public:
        yield Remark(
            True,
            "Public Bot is on, so anyone may add her to a server and use your model. It is under "
            "Bot in the Developer Portal.",
        )
    if len(guilds) >= _NEARLY_UNVERIFIED:
        yield Remark(True, f"She is in {len(guilds)} servers. Past 100, she must be verified.")
    if (members := sum(g.approximate_member_count or 0 for g in guilds)) >= _USERS_WITHOUT_REVIEW:
        yield Remark(
            True,
            f"Her servers have about {members:,} members. From 10,000 people, Discord reviews her "
            "privileged intents each year: look for its notice in the Developer Portal.",
        )
