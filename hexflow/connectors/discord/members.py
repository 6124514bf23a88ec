"""Greeting those who join, and noticing a new role or a game."""

from contextlib import suppress
from dataclasses import dataclass, field

import discord
from cachetools import FIFOCache

from hexflow.connectors.discord.failures import REQUEST_FAILURES, explain
from hexflow.connectors.discord.names import account_of, conversation_of, event_id_of
from hexflow.connectors.discord.rate_limit import RateLimit
from hexflow.connectors.discord.session import BotSession
from hexflow.schemas.event import Event, derive_id, holds
from hexflow.schemas.talk import Reply
from hexflow.schemas.transient import Noticed

GREETING = "Welcome to {server}, {member}. I'm {her}, an AI. Mention me if you want to talk."
MOST_GREETINGS = 5
"""In a minute, so that a raid does not make her flood the channel."""

_NEWS_SECONDS = 24 * 3600
_MOST_OFFERS = 1000


def watch_members(session: BotSession) -> None:
    client, greeter, noticer = session.client, _Greeter(session), _Noticer(session)
    client.on("member_join", greeter.joined)
    client.on("member_update", greeter.changed)
    client.on("member_update", noticer.roles_changed)
    client.on("presence_update", lambda _, now: noticer.is_doing(now.id, now.activities))
    client.on("raw_presence_update", lambda now: noticer.is_doing(now.user_id, now.activities))
    client.on("message", noticer.offer)
    session.tasks.start(noticer.forget_what_is_used())
    if client.intents.members:
        for event in ("guild_available", "guild_join"):
            client.on(event, lambda guild: session.tasks.start(_learn_members(guild)))


async def _learn_members(guild: discord.Guild) -> None:
    """The library reports a change only for a member whom it knows."""
    with suppress(*REQUEST_FAILURES):
        await guild.chunk()


class _Greeter:
    def __init__(self, session: BotSession) -> None:
        self._session = session
        self._lately = RateLimit(60)
        self._greeted = RateLimit(_NEWS_SECONDS)

    def changed(self, before: discord.Member, member: discord.Member) -> None:
        """In a server with rules to accept, a member is pending until they have."""
        if before.pending:
            self.joined(member)

    def joined(self, member: discord.Member) -> None:
        guild, session = member.guild, self._session
        rules = session.rulebook.of(guild.id)
        if member.bot or member.pending or not rules.greets_in:
            return
        if self._greeted.admits((guild.id, member.id)) and self._lately.admits(
            guild.id, MOST_GREETINGS
        ):
            name = session.cast.name_in(guild.get_channel(int(rules.greets_in)))
            words = rules.greeting or GREETING.replace("{her}", name)
            words = words.replace("{member}", member.mention).replace("{server}", guild.name)
            words = session.rulebook.sayable(guild.id, words)
            session.tasks.start(self._post(int(rules.greets_in), words[:2000]))

    async def _post(self, channel_id: int, words: str) -> None:
        try:
            await self._session.client.get_partial_messageable(channel_id).send(words)
        except REQUEST_FAILURES as error:
            self._session.context.say(
                f"Discord: she could not greet in channel {channel_id}: {explain(error)}."
            )


@dataclass
class _News:
    roles: dict[discord.Role, float] = field(default_factory=dict)
    """Each with the time when it was given."""
    game: str = ""
    is_game_told: bool = False


class _Noticer:
    """What it notices lives in memory, and is a note on her next reply to that person."""

    def __init__(self, session: BotSession) -> None:
        self._session = session
        self._news: dict[int, _News] = {}
        self._offered: FIFOCache[str, tuple[_News, list[discord.Role], bool]]
        self._offered = FIFOCache(_MOST_OFFERS)

    def roles_changed(self, before: discord.Member, member: discord.Member) -> None:
        if before.roles != member.roles and (news := self._about(member.id)):
            now = self._session.context.hub.now().timestamp()
            news.roles |= dict.fromkeys({*member.roles} - {*before.roles}, now)
            for lost in {*before.roles} - {*member.roles}:
                news.roles.pop(lost, None)

    def is_doing(self, user_id: int, activities: tuple[discord.BaseActivity, ...]) -> None:
        games = (
            each.name
            for each in activities
            if isinstance(each, discord.Game | discord.Activity)
            and each.type is discord.ActivityType.playing
        )
        game, known = next(games, None) or "", self._news.get(user_id)
        if game != (known.game if known else "") and (news := self._about(user_id)):
            news.game, news.is_game_told = game, False

    def offer(self, message: discord.Message) -> None:
        """Whether she will answer it is not known yet, so the news stays until she has."""
        if message.author.id not in self._news or not (news := self._about(message.author.id)):
            return
        hub, guild = self._session.context.hub, message.guild
        since = hub.now().timestamp() - _NEWS_SECONDS
        # A server sees its own roles. What someone is doing is for their direct messages alone.
        roles = [r for r, at in news.roles.items() if at > since and guild in (None, r.guild)]
        tells_game = bool(news.game) and guild is None and not news.is_game_told
        things = [f'has just been given the role "{role.name}"' for role in roles[-3:]]
        if tells_game:
            things.append(f'is playing "{news.game}"')
        if things:
            cause = event_id_of(message.channel.id, message.id)
            noticed = Noticed(text=f"{message.author.display_name} {' and '.join(things)}")
            key = conversation_of(message.channel.id)
            hub.pass_on(Event(derive_id(Noticed.TYPE, cause), hub.now(), key, noticed, (cause,)))
            self._offered[cause] = news, roles, tells_game

    async def forget_what_is_used(self) -> None:
        with self._session.context.hub.listen() as outbound:
            while True:
                event = await outbound.get()
                for cause in event.caused_by if holds(event, Reply) else ():
                    if offered := self._offered.pop(cause, None):
                        news, roles, told_game = offered
                        news.roles = {r: at for r, at in news.roles.items() if r not in roles}
                        news.is_game_told |= told_game

    def _about(self, user_id: int) -> _News | None:
        """None for someone who has not agreed to be remembered."""
        store = self._session.context.hub.store
        if user_id == self._session.settings.owner_id or store.consent(account_of(user_id)):
            return self._news.setdefault(user_id, _News())
        self._news.pop(user_id, None)
        return None
