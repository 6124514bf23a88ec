"""What becomes of a message from someone whom she ignores: nothing, unless they are in danger."""

from contextlib import suppress

import discord

from hexflow.connectors.discord.bookmarks import Bookmarks
from hexflow.connectors.discord.commands import write_in_private
from hexflow.connectors.discord.failures import REQUEST_FAILURES
from hexflow.connectors.discord.rate_limit import RateLimit
from hexflow.connectors.discord.session import BotSession
from hexflow.errors import StorageError, UsageError
from hexflow.language.crisis.grading import is_at_risk
from hexflow.language.detection import language_of
from hexflow.language.packs import ENGLISH
from hexflow.memory.household import Household
from hexflow.memory.servers import house_rules
from hexflow.reply.guard import caring_words_for
from hexflow.schemas.event import Event
from hexflow.schemas.talk import Message

_PAUSE_SECONDS = 3600


class IgnoredPeople:
    def __init__(self, session: BotSession) -> None:
        self._session = session
        self._given = RateLimit(_PAUSE_SECONDS)

    async def shuts_out(self, message: discord.Message, event: Event[Message]) -> bool:
        """Not even as passing talk does it reach her, or they could still steer her replies."""
        hub, said = self._session.context.hub, event.data
        if not house_rules(hub.store, said.server).ignores(said.account, event.time):
            return False
        self._session.tasks.start(self._offer_helpline(message, event))
        with suppress(StorageError):
            await hub.notice_presence(event)
            if said.addressed:
                # Or she would catch up on it once they are answered again.
                await Bookmarks(hub).place(event.key, message.id)
        return True

    async def _offer_helpline(self, message: discord.Message, event: Event[Message]) -> None:
        """In fixed words, and seldom, so that talk of danger is no way round the moderators."""
        said = event.data
        if not (said.addressed and is_at_risk(said.text) and self._given.admits(said.account)):
            return
        store, language = self._session.context.hub.store, language_of(said.text) or ENGLISH
        is_young = Household(store).is_young(said.account)
        caring = caring_words_for(store, said.account, language, for_child=is_young, seed=event.id)
        # In private she does answer them, so there she can ask how they are.
        with suppress(UsageError, *REQUEST_FAILURES):
            await write_in_private(self._session.client, message.author.id, caring.for_worry())
            return
        with suppress(*REQUEST_FAILURES):
            await message.channel.send(f"{message.author.mention} {caring.helpline()}")
