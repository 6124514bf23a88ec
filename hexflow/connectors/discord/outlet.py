"""All that she writes to one channel, in order. A channel that is stuck holds up only itself."""

import asyncio
from collections.abc import Awaitable, Callable, Collection, Sequence
from functools import partial

import discord

from hexflow.connectors.bots.revisions import id_at_source
from hexflow.connectors.discord.failures import delays, explain, is_transient
from hexflow.connectors.discord.indicator import TypingIndicator
from hexflow.connectors.discord.names import user_of
from hexflow.connectors.discord.posting import Pace, Posting
from hexflow.connectors.discord.splitting import split_reply
from hexflow.connectors.discord.tasks import Tasks
from hexflow.connectors.hub import Hub
from hexflow.errors import StorageError
from hexflow.schemas.event import Event, derive_id
from hexflow.schemas.talk import Message, Notice, Partial, Reply, is_private
from hexflow.schemas.talk import reply_id as id_of_reply_to

NO_ANSWER = "I have no answer to that one."

Job = Callable[[], Awaitable[object]]
Postscript = Callable[[discord.PartialMessageable, Event[Reply]], Awaitable[None]]


class Outlet:
    def __init__(
        self,
        channel: discord.PartialMessageable,
        *,
        her_id: int,
        hub: Hub,
        postscripts: Sequence[Postscript],
        tasks: Tasks,
        say: Callable[[str], None],
    ) -> None:
        self.channel = channel
        self._her_id = her_id
        self._hub = hub
        self._postscripts = postscripts
        self._tasks = tasks
        self._say = say
        self._pace = Pace()
        self._typing = TypingIndicator(channel, tasks)
        self._heard: dict[str, int] = {}
        """The Discord id of each message that came in during this run and awaits its reply."""
        self._postings: dict[str, Posting] = {}
        self._refused: set[str] = set()
        self._jobs: dict[str, Job] = {}
        self._complaint = ""

    def expect(self, message: Event[Message]) -> None:
        self._heard[message.id] = int(message.data.source_id)
        self._typing.begin(message.id)

    def turn_away(self, message_id: str, line: str) -> None:
        """Tell the channel that an expected message will get no reply."""
        self._heard.pop(message_id, None)
        self._typing.end([message_id])
        self.tell(derive_id("turned away", message_id), line)

    def abandon(self, message_ids: Collection[str], *, are_deleted: bool = False) -> None:
        """These messages are erased, so what she had begun to answer is taken back.

        A whole reply that still waits to be posted goes too, but not for an edit: none follows it.
        """
        self._typing.end(message_ids)
        for message_id in message_ids:
            self._heard.pop(message_id, None)
            reply_id = id_of_reply_to(message_id)
            if (posting := self._postings.get(reply_id)) and (are_deleted or not posting.finished):
                self._refused.add(reply_id)
                del self._postings[reply_id]
                self._queue(reply_id, posting.retract)

    def stream(self, draft: Event[Partial]) -> None:
        # A partial reply does not say whether it is live, but one to a message just heard is.
        heard = [self._heard[cause] for cause in draft.caused_by if cause in self._heard]
        reply_id = draft.data.reply_id
        if not heard or reply_id in self._refused:
            return
        posting = self._posting(reply_id, draft.caused_by)
        posting.text, posting.answers = draft.data.shown, heard[-1]
        if posting.visible or posting.text.strip():
            self._queue(reply_id, partial(self._show_draft, reply_id, posting))

    def notify(self, notice: Event[Notice]) -> None:
        if any(cause in self._heard for cause in notice.caused_by):
            self._typing.end(notice.caused_by)
            self.tell(derive_id("notice", notice.data.reply_id), notice.data.text)

    def deliver(self, reply: Event[Reply]) -> None:
        said = reply.data
        posting = self._posting(reply.id, reply.caused_by)
        posting.finished = True
        posting.text = said.text
        if not said.text.strip() and said.outcome != "interrupted":
            posting.text = NO_ANSWER
        answered = id_at_source(said.source_id)
        posting.answers = int(answered) if answered.isdecimal() else None
        posting.answers_version = answered != said.source_id and not said.occasion
        if said.occasion == "reminder" and not is_private(said.audience):
            posting.pings = user_of(said.recipient)
        self._queue(reply.id, partial(self._finish, reply, posting))
        for cause in reply.caused_by:
            self._heard.pop(cause, None)

    def _posting(self, reply_id: str, causes: tuple[str, ...]) -> Posting:
        if reply_id not in self._postings:
            posting = Posting(self.channel, self._pace, her_id=self._her_id, reply_id=reply_id)
            posting.may_exist = any(cause not in self._heard for cause in causes)
            self._postings[reply_id] = posting
        self._postings[reply_id].causes = causes
        return self._postings[reply_id]

    def tell(self, nonce: str, line: str) -> None:
        for part in split_reply(line)[:1]:
            self._queue(nonce, partial(self.channel.send, part, nonce=nonce))

    async def _show_draft(self, reply_id: str, posting: Posting) -> None:
        self._typing.end(posting.causes)
        try:
            await posting.show()
        except discord.HTTPException as error:
            if is_transient(error):
                raise
            # Discord bans an address that makes too many refused requests.
            self._refused.add(reply_id)

    async def _finish(self, reply: Event[Reply], posting: Posting) -> None:
        self._typing.end(posting.causes)
        failure = ""
        try:
            await posting.show()
        except Exception as error:
            if is_transient(error):
                raise
            failure = explain(error)
        else:
            await self._follow_up(reply)
        self._postings.pop(reply.id, None)
        self._refused.discard(reply.id)
        self._complain(failure)
        try:
            await self._hub.delivered(reply, failure=failure, posted=posting.ids)
        except StorageError as error:
            self._say(f"Discord: a delivery was not recorded. {error}")

    async def _follow_up(self, reply: Event[Reply]) -> None:
        """Before the delivery is recorded, so that a crash cannot lose it."""
        try:
            for postscript in self._postscripts:
                await postscript(self.channel, reply)
        except discord.HTTPException as error:
            if is_transient(error):
                raise
            self._complain(explain(error))

    def _queue(self, key: str, job: Job) -> None:
        """A later job with the same key takes the earlier one's place in the line."""
        if not self._jobs:
            self._tasks.start(self._work())
        self._jobs[key] = job

    async def _work(self) -> None:
        waits = delays()
        while self._jobs:
            key, job = next(iter(self._jobs.items()))
            posting = self._postings.get(key)
            if not (posting and posting.visible):
                await self._typing.pause()
            try:
                await job()
            except Exception as error:
                if is_transient(error):
                    await asyncio.sleep(next(waits))
                    continue
                self._complain(explain(error))
            waits = delays()
            self._typing.resume()
            if self._jobs[key] is job:
                del self._jobs[key]

    def _complain(self, failure: str) -> None:
        if failure and failure != self._complaint:
            self._say(f"Discord: she could not write to channel {self.channel.id}: {failure}.")
        self._complaint = failure
