"""All that she writes to one chat or topic, in order. A chat that is stuck holds up only itself."""

import asyncio
from contextlib import suppress
from typing import NamedTuple

from aiogram import Bot
from aiogram.methods import SendVoice
from aiogram.types import BufferedInputFile

from hexflow.connectors.bots.indicator import Indicator
from hexflow.connectors.bots.reception import Reception
from hexflow.connectors.bots.revisions import id_at_source
from hexflow.connectors.tasks import Background
from hexflow.connectors.telegram import consent
from hexflow.connectors.telegram.failures import REQUEST_FAILURES, explain
from hexflow.connectors.telegram.line import Line, Sending
from hexflow.connectors.telegram.names import Place
from hexflow.connectors.telegram.posting import Posting, parts_of, plain
from hexflow.connectors.telegram.voice_note import voice_note
from hexflow.errors import StorageError
from hexflow.schemas.event import Event
from hexflow.schemas.talk import Notice, Partial, Reply
from hexflow.schemas.talk import reply_id as id_of_reply_to

NO_ANSWER = "I have no answer to that one."
# Telegram shows her typing for five seconds, or until she posts.
_RENEWAL = 4.5


class Heard(NamedTuple):
    message: int
    aloud: bool


class Outlet:
    def __init__(
        self, reception: Reception, bot: Bot, line: Line, place: Place, tasks: Background
    ) -> None:
        self._reception = reception
        self._hub = reception.hub
        self._bot = bot
        self._line = line
        self._place = place
        self._tasks = tasks
        self._typing = Indicator(self._type, tasks, renewal=_RENEWAL)
        self._turn = asyncio.Lock()
        self._heard: dict[str, Heard] = {}
        """The messages that came in during this run and await their reply."""
        self._postings: dict[str, Posting] = {}
        self._complaint = ""

    def expect(self, message_id: str, heard: Heard) -> None:
        self._heard[message_id] = heard
        self._typing.begin(message_id)

    def stop_expecting(self, *message_ids: str) -> None:
        self._typing.end(message_ids)
        for message_id in message_ids:
            self._heard.pop(message_id, None)

    def abandon(self, message_ids: list[str]) -> None:
        """These messages are erased, so what she had begun to answer is taken back."""
        self.stop_expecting(*message_ids)
        for reply_id in map(id_of_reply_to, message_ids):
            if (posting := self._postings.get(reply_id)) and not posting.finished:
                del self._postings[reply_id]
                posting.text, posting.finished = "", True
                self._tasks.start(self._retract(posting))

    def tell(self, text: str, *, answers: int | None = None) -> None:
        parts = parts_of(text, self._place)
        self._tasks.start(self._tell([plain(self._place, p, answers=answers) for p in parts]))

    async def send(self, *methods: Sending) -> str:
        """Gives why it could not be done, if so."""
        async with self._turn:
            try:
                for method in methods:
                    await self._line.send(method)
            except REQUEST_FAILURES as error:
                return explain(error)
        return ""

    def stream(self, draft: Event[Partial]) -> None:
        heard = [self._heard[cause] for cause in draft.caused_by if cause in self._heard]
        if not heard:
            return
        posting = self._posting(draft.data.reply_id)
        posting.text, posting.answers = draft.data.shown, heard[-1].message
        if posting.text.strip() and not posting.is_queued:
            posting.is_queued = True
            self._typing.end(draft.caused_by)
            self._tasks.start(self._draft(posting, self._is_old(draft.caused_by)))

    def notify(self, notice: Event[Notice]) -> None:
        if not self._heard.keys().isdisjoint(notice.caused_by):
            self._typing.end(notice.caused_by)
            self.tell(notice.data.text)

    def deliver(self, reply: Event[Reply]) -> None:
        said, posting = reply.data, self._posting(reply.id)
        as_written = said.text.strip() or said.outcome == "interrupted"
        posting.text, posting.finished = said.text if as_written else NO_ANSWER, True
        answered = id_at_source(said.source_id)
        posting.answers = int(answered) if answered.isdecimal() else None
        aloud = any(self._heard[each].aloud for each in reply.caused_by if each in self._heard)
        is_old = self._is_old(reply.caused_by)
        self.stop_expecting(*reply.caused_by)
        self._tasks.start(self._finish(reply, posting, is_old=is_old, aloud=aloud))

    def _is_old(self, causes: tuple[str, ...]) -> bool:
        """Whether an earlier run may have begun this reply."""
        return not (causes and self._heard.keys() >= set(causes))

    def _posting(self, reply_id: str) -> Posting:
        new = Posting(self._hub, self._line, self._place, reply_id)
        return self._postings.setdefault(reply_id, new)

    async def _draft(self, posting: Posting, is_old: bool) -> None:
        async with self._turn:
            await self._typing.pause()
            if is_old:
                await posting.recover()
            await self._line.ready()
            posting.is_queued = False
            if posting.finished:
                return
            try:
                await posting.show()
            except REQUEST_FAILURES:
                # No further drafts. The whole reply gets one more try.
                posting.is_queued = True

    async def _retract(self, posting: Posting) -> None:
        async with self._turn:
            with suppress(*REQUEST_FAILURES):
                await posting.show()

    async def _finish(
        self, reply: Event[Reply], posting: Posting, *, is_old: bool, aloud: bool
    ) -> None:
        async with self._turn:
            await self._typing.pause()
            if is_old:
                await posting.recover()
            failure = ""
            try:
                await posting.show()
            except REQUEST_FAILURES as error:
                failure = explain(error)
            self._complain(failure or await self._accompany(reply.data, posting, aloud=aloud))
            self._postings.pop(reply.id, None)
            self._typing.resume()
            try:
                await self._hub.delivered(reply, failure=failure)
            except StorageError as error:
                self._reception.say(f"Telegram: a delivery was not recorded. {error}")

    async def _accompany(self, reply: Reply, posting: Posting, *, aloud: bool) -> str:
        """The introduction and the voice note. Gives why one was refused, if so."""
        place = self._place
        try:
            if reply.newcomers and not posting.has("introduction"):
                asks = True
                with suppress(StorageError):
                    asks = None in [await self._hub.consent(each) for each in reply.newcomers]
                words, buttons = (
                    (consent.QUESTION, consent.BUTTONS) if asks else (consent.TOLD, None)
                )
                method = plain(place, words, answers=posting.answers, buttons=buttons)
                await posting.post("introduction", method)
            if aloud and (sound := await voice_note(self._reception.voice, reply)):
                file = BufferedInputFile(sound, "voice.ogg")
                note = SendVoice(chat_id=place.chat, message_thread_id=place.topic, voice=file)
                await posting.post("voice", note)
        except REQUEST_FAILURES as error:
            return explain(error)
        return ""

    async def _tell(self, methods: list[Sending]) -> None:
        self._complain(await self.send(*methods))

    async def _type(self) -> None:
        await self._line.overall.turn()
        with suppress(*REQUEST_FAILURES):
            await self._bot.send_chat_action(
                self._place.chat, "typing", message_thread_id=self._place.topic
            )

    def _complain(self, failure: str) -> None:
        if failure and failure != self._complaint:
            chat = self._place.chat
            self._reception.say(f"Telegram: she could not write to chat {chat}: {failure}.")
        self._complaint = failure
