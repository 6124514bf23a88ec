"""What becomes of a new message: it is answered, stored, or only passes by."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

import discord

from hexflow.connectors.bots.attachments import open_attachments
from hexflow.connectors.bots.retry import retry
from hexflow.connectors.bots.revisions import cue_id
from hexflow.connectors.discord import reading
from hexflow.connectors.discord.bookmarks import Bookmarks
from hexflow.connectors.discord.failures import RETRIES
from hexflow.connectors.discord.ignored_messages import IgnoredPeople
from hexflow.connectors.discord.missed.asking import Missed
from hexflow.connectors.discord.participation import Allowance, Participation
from hexflow.connectors.discord.previews import Previews
from hexflow.connectors.discord.quotes import Quotes
from hexflow.connectors.discord.rules import talks_in, talks_to
from hexflow.connectors.discord.session import BotSession
from hexflow.errors import StorageError
from hexflow.idle import IdleDict
from hexflow.language.crisis.grading import is_at_risk
from hexflow.language.detection import language_of
from hexflow.language.packs import ENGLISH
from hexflow.memory.household import Household
from hexflow.reply.guard import caring_words_for
from hexflow.schemas.event import Event, derive_id
from hexflow.schemas.servers import HouseRules
from hexflow.schemas.talk import Message, message_event
from hexflow.schemas.transient import Aside

NOT_TAKEN = "I could not store that message, so it was not taken. Please send it again later."
TOO_FAST = "<@{user_id}>, I take {limit} a minute from one person, so I skipped that. Wait a bit."
CUE = "(Nobody asked you, but join in on what was just said, with one short remark.)"


class DiscordIntake:
    def __init__(self, session: BotSession) -> None:
        self._session = session
        self._hub = session.context.hub
        self._bookmarks = Bookmarks(self._hub)
        self._ignored = IgnoredPeople(session)
        self._reader = reading.MessageReader(session)
        self.quotes = Quotes(session, self._reader)
        self.previews = Previews()
        self.missed = Missed(session, self._reader)
        self._floors: IdleDict[int, Participation] = IdleDict(lambda _: Participation())
        self._allowances: IdleDict[tuple[str, int], Allowance] = IdleDict(lambda _: Allowance())
        self._failing = False

    def read(self, message: discord.Message) -> Event[Message] | None:
        said = self._reader.read(message)
        if said and self._session.context.is_command(said.text):
            said = said.model_copy(update={"addressed": True})
        at = self._hub.localised(message.created_at)
        hers = said and said.with_character(self._session.cast.of(message.channel))
        return message_event(hers, at=at) if hers else None

    async def take(
        self, message: discord.Message, *, missed: bool = False, may_overhear: bool = True
    ) -> None:
        if (event := self.read(message)) is None or await self._ignored.shuts_out(message, event):
            return
        rules = self._rules_for(message)
        floor, author, at = self._floors[message.channel.id], message.author.id, event.time
        is_open = not self._reader.is_for_another(message)
        is_for_her = event.data.addressed or (
            is_open and floor.is_follow_up(author, at, self._session.settings.burst_seconds)
        )
        if is_for_her and await self._may_talk(message, rules) and self._in_limit(message, rules):
            floor.note(author, at)
            if await self.missed.takes(message, event):
                # The question is not logged, so only this keeps a restart from taking it again.
                with suppress(StorageError):
                    await self._bookmarks.place(event.key, message.id)
            else:
                await self._ask(message, _with(event, addressed=True))
            return
        with suppress(StorageError):
            await self._overhear(message, event, rules, may_store=may_overhear)
            if is_for_her:
                await self._bookmarks.place(event.key, message.id)
            elif (
                rules.chime
                and is_open
                and not (missed or is_at_risk(event.data.text))
                and await self._may_talk(message, rules)
                and floor.chimes(message.id, at, rules.chime)
            ):
                await self._chime_in(event)

    def pass_by(self, message: discord.Message, event: Event[Message]) -> None:
        rules = self._rules_for(message)
        if talks_in(rules, message.channel) and not rules.ignores(event.data.account, event.time):
            aside = self._reader.aside(message)
            self._hub.pass_on(event.causes(aside, str(message.edited_at), aside.enclosed))

    def pass_enclosure(self, message: discord.Message, event: Event[Message]) -> None:
        """Of a message that is stored: what it carries is passing talk all the same."""
        enclosed = self._reader.aside(message).enclosed
        if enclosed and talks_in(self._rules_for(message), message.channel):
            self._hub.pass_on(event.causes(_enclosure(event, enclosed), enclosed))

    async def complete(
        self, message: discord.Message, event: Event[Message]
    ) -> tuple[Event[Message], list[str]]:
        """With its files read and its author's consent; and her apologies for files left out."""
        apologies: list[str] = []
        if event.data.addressed and message.attachments:
            words, files = self._reader.words(message), reading.files_of(message)
            opened = await open_attachments(self._session.context, words, files)
            event, apologies = replace(event, data=opened.filling(event.data)), opened.apologies
            self._hub.pass_on(*opened.events(event))
        return _with(
            event, keep=bool(await self._session.consents.of(event.data.account))
        ), apologies

    def _rules_for(self, message: discord.Message) -> HouseRules:
        return self._session.rulebook.of(message.guild.id if message.guild else None)

    async def _may_talk(self, message: discord.Message, rules: HouseRules) -> bool:
        person = message.author
        if not talks_in(rules, message.channel):
            return False
        if rules.roles and (guild := message.guild) and isinstance(person, discord.User):
            # A message from the history comes without its author's roles.
            with suppress(discord.HTTPException):
                person = await retry(lambda: guild.fetch_member(message.author.id), RETRIES)
        return person.id == self._session.settings.owner_id or talks_to(rules, person)

    def _in_limit(self, message: discord.Message, rules: HouseRules) -> bool:
        author, at = message.author.id, message.created_at
        allowance = self._allowances[rules.server, author]
        if author == self._session.settings.owner_id or allowance.admits(at, rules.per_minute):
            return True
        # Someone in danger is never told to wait.
        if is_at_risk(message.content):
            return True
        if allowance.refuse(at):
            line = TOO_FAST.format(user_id=author, limit=rules.per_minute)
            chat = self._session.delivery.to(message.channel.id)
            chat.tell(derive_id("too fast", str(message.id)), line)
        return False

    async def _ask(self, message: discord.Message, event: Event[Message]) -> None:
        chat = self._session.delivery.to(message.channel.id)
        chat.expect(event)
        try:
            event, apologies = await self.complete(message, event)
            self._quote(event, await self.quotes.around(message))
            event, unopened = await self._enclose(message, event)
            if apologies := apologies + unopened:
                chat.tell(derive_id("left out", event.id), "\n".join(apologies))
            if helpline := self._helpline_for(message, event):
                chat.tell(derive_id("helpline", event.id), helpline, verbatim=True)
            await self._submit(_with(event, linger=self._session.settings.burst_seconds))
        except StorageError:
            chat.stop_expecting(event.id)
            chat.tell(derive_id("turned away", event.id), NOT_TAKEN)

    async def _enclose(
        self, message: discord.Message, event: Event[Message]
    ) -> tuple[Event[Message], list[str]]:
        """Pass on what it carries. A forwarded file is read as a part of that."""
        await self.previews.add_to(message)
        files = [file for copy in message.message_snapshots for file in reading.files_of(copy)]
        enclosed = self._reader.aside(message).enclosed
        opened = await open_attachments(self._session.context, enclosed, files)
        if opened.text:
            self._quote(event, [_enclosure(event, opened.text)])
            self._hub.pass_on(*opened.events(event))
        event = _with(event, pictures=event.data.pictures + opened.pictures)
        return event, opened.apologies

    def _helpline_for(self, message: discord.Message, event: Event[Message]) -> str:
        """No flow reads a forward, and its writer may be in danger."""
        words = " ".join(copy.content for copy in message.message_snapshots)
        if not (words and is_at_risk(words)):
            return ""
        store, account = self._hub.store, event.data.account
        language, is_young = language_of(words) or ENGLISH, Household(store).is_young(account)
        caring = caring_words_for(store, account, language, for_child=is_young, seed=event.id)
        return caring.for_crisis("other")

    def _quote(self, event: Event[Message], asides: Iterable[Aside]) -> None:
        for aside in asides:
            quoted = aside.model_copy(update={"quoted_by": event.id})
            self._hub.pass_on(event.causes(quoted, "quote", repr(quoted)))

    async def _overhear(
        self, message: discord.Message, event: Event[Message], rules: HouseRules, *, may_store: bool
    ) -> None:
        event, channel = _with(event, addressed=False), message.channel.id
        if may_store and (
            channel in self._session.settings.channels or str(channel) in rules.listens
        ):
            self.pass_enclosure(message, event)
            await self._submit((await self.complete(message, event))[0])
        else:
            self.pass_by(message, event)
            await self._hub.notice_presence(event)

    async def _chime_in(self, event: Event[Message]) -> None:
        """Only a cue is logged, so their words stay unstored and can give her no order."""
        source_id, unsaid = cue_id(event.data.source_id), {"replies_to": "", "enclosures": 0}
        cue = _with(event, source_id=source_id, text=CUE, addressed=True, bot=True, **unsaid)
        await self._submit(message_event(cue.data, at=event.time))

    async def _submit(self, event: Event[Message]) -> None:
        try:
            await self._hub.submit(event)
        except StorageError as error:
            if not self._failing:
                self._session.context.say(f"Discord: a message was not taken. {error}")
            self._failing = True
            raise
        self._failing = False


def _enclosure(event: Event[Message], enclosed: str) -> Aside:
    said = event.data
    return Aside(
        source_id=said.source_id, user=said.user, text="", enclosed=enclosed, bearing="enclosure"
    )


def _with(event: Event[Message], **changes: object) -> Event[Message]:
    return replace(event, data=event.data.model_copy(update=changes))
