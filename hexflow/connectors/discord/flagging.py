"""Tells the moderators of messages that break a rule. It never acts, and keeps no text."""

from functools import partial

import discord

from hexflow.connectors.bots.retry import retry
from hexflow.connectors.discord.failures import REQUEST_FAILURES, RETRIES, explain
from hexflow.connectors.discord.rate_limit import RateLimit
from hexflow.connectors.discord.sanctions import buttons_for, pressed
from hexflow.connectors.discord.session import BotSession
from hexflow.connectors.discord.violations import violations_in
from hexflow.features.skills.service import Skills
from hexflow.schemas.event import derive_id

MOST_FLAGS = 5
"""For one person in a minute."""


def flag_messages(session: BotSession) -> None:
    flagger = _Flagger(session)
    session.client.on("message", lambda message: flagger.look_at(message, is_new=True))
    session.client.on("raw_message_edit", lambda edit: flagger.look_at(edit.message, is_new=False))
    session.client.on("interaction", lambda press: session.tasks.start(pressed(session, press)))


class _Flagger:
    def __init__(self, session: BotSession) -> None:
        self._session = session
        self._said = RateLimit(60)
        self._flags = RateLimit(60)
        self._flagged = RateLimit(24 * 3600)
        self._complaints = RateLimit(3600)

    def look_at(self, message: discord.Message, *, is_new: bool) -> None:
        author, guild = message.author, message.guild
        if guild is None or author.bot or not isinstance(author, discord.Member):
            return
        rules = self._session.rulebook.of(guild.id)
        if rules.flags_in in ("", str(message.channel.id)):
            return
        if author.guild_permissions.manage_messages:
            return
        text = "\n".join([message.content, *(each.content for each in message.message_snapshots)])
        found = violations_in(text, rules)
        if is_new and rules.repeats and (same := " ".join(text.casefold().split())):
            times = self._said.add((guild.id, author.id, hash(same)))
            if times >= rules.repeats:
                found.append(f"the same message {times} times in a minute")
        self._session.tasks.start(self._judge(int(rules.flags_in), guild.id, message, text, found))

    async def _judge(
        self, channel_id: int, guild_id: int, message: discord.Message, text: str, found: list[str]
    ) -> None:
        if not found:
            skills = self._session.context.part(Skills)
            found = [discord.utils.escape_markdown(why) for why in await skills.flags(text)]
        # Discord reports a link's preview, or a pin, as an edit.
        if not found or self._flagged.count(message.id):
            return
        if self._flags.admits((guild_id, message.author.id), MOST_FLAGS):
            self._flagged.add(message.id)
            await self._post(channel_id, message, found)

    async def _post(self, channel_id: int, message: discord.Message, found: list[str]) -> None:
        channel = self._session.client.get_partial_messageable(channel_id)
        words = f"Flagged {message.jump_url} by {message.author.mention}: {'; '.join(found)}."
        nonce = derive_id("flag", str(message.id))
        try:
            await retry(
                partial(channel.send, words, view=buttons_for(message), nonce=nonce), RETRIES
            )
        except REQUEST_FAILURES as error:
            if self._complaints.admits(channel_id):
                self._session.context.say(
                    f"Discord: she could not flag to channel {channel_id}: {explain(error)}."
                )
