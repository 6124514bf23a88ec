"""Carries Discord's edits and deletions into her memory."""

from collections.abc import Collection
from dataclasses import replace
from datetime import timedelta

import discord

from hexflow.connectors.bots import revisions
from hexflow.connectors.discord.bookmarks import Bookmarks
from hexflow.connectors.discord.intake import DiscordIntake
from hexflow.connectors.discord.names import conversation_of
from hexflow.connectors.discord.session import BotSession
from hexflow.memory.servers import house_rules
from hexflow.schemas.event import Event, derive_id
from hexflow.schemas.talk import Message
from hexflow.schemas.transient import Aside

_AFTERTHOUGHT = timedelta(minutes=15)


class EditHandler:
    def __init__(self, session: BotSession, intake: DiscordIntake) -> None:
        self._hub = session.context.hub
        self._delivery = session.delivery
        self._retracted = session.transport.retracted
        self._intake = intake

    async def edit(self, message: discord.Message) -> None:
        self._intake.quotes.outdate([message.id])
        # Discord also reports a pin, a link's preview and the close of a poll as updates.
        is_news = message.edited_at or message.embeds or message.poll is not None
        if not is_news or (event := self._intake.read(message)) is None:
            return
        before = await revisions.versions(self._hub, event.key, [str(message.id)])
        if kept := [old for old in before if not revisions.is_cue(old)]:
            if self._is_shut_out(message, event):
                # They have taken the old words back, and she takes no new ones from them.
                if message.edited_at and not revisions.holds_edit(
                    kept[-1], event, message.edited_at
                ):
                    await self.delete(message.channel.id, [message.id])
                return
            self._intake.pass_enclosure(message, event)
            if message.edited_at is None:
                return
            # Files are opened only if they were the first time.
            had_files = kept[-1].data.addressed or event.data.addressed
            event = replace(event, data=event.data.model_copy(update={"addressed": had_files}))
            event, _ = await self._intake.complete(message, event)
            if gone := await revisions.edit(self._hub, event, at=message.edited_at):
                self._delivery.to(message.channel.id).abandon(gone)
        elif not await Bookmarks(self._hub).is_known(event.id):
            is_prompt = message.edited_at and message.edited_at - message.created_at < _AFTERTHOUGHT
            if event.data.addressed and is_prompt:
                self._drop_asides(event.key, [message.id])
                await self._intake.take(message)
            else:
                self._intake.pass_by(message, event)

    async def delete(self, channel_id: int, ids: Collection[int]) -> None:
        if not (ids := set(ids) - self._retracted):
            return
        conversation, source_ids = conversation_of(channel_id), [str(each) for each in ids]
        self._drop_asides(conversation, ids)
        self._intake.quotes.outdate(ids)
        if gone := await revisions.delete(self._hub, conversation, source_ids):
            self._delivery.to(channel_id).abandon(gone, are_deleted=True)
        await revisions.delete_replies(self._hub, conversation, source_ids)

    def _is_shut_out(self, message: discord.Message, event: Event[Message]) -> bool:
        rules = house_rules(self._hub.store, event.data.server)
        return rules.ignores(event.data.account, message.edited_at or event.time)

    def _drop_asides(self, conversation: str, ids: Collection[int]) -> None:
        for each in map(str, ids):
            blank = Aside(source_id=each, user="", text="")
            self._hub.pass_on(
                Event(derive_id("deleted", each), self._hub.now(), conversation, blank)
            )
