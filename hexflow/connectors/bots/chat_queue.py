"""All that she writes to one chat, in order. A chat that is stuck holds up only itself."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable, Collection, Iterable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Generic, NamedTuple

from hexflow.commands.hub import Hub
from hexflow.connectors.bots import buttons, receipts
from hexflow.connectors.bots.buttons import Buttons
from hexflow.connectors.bots.retry import retry
from hexflow.connectors.bots.revisions import id_at_source
from hexflow.connectors.bots.splitting import split
from hexflow.connectors.bots.streaming import StreamedReply
from hexflow.connectors.bots.transport import Chat, Outgoing, Post, Sent, Transport
from hexflow.connectors.bots.turns import Turn, turn_before, turn_of
from hexflow.connectors.bots.typing_indicator import TypingIndicator
from hexflow.connectors.tasks import Background
from hexflow.errors import StorageError
from hexflow.schemas.event import Event, derive_id
from hexflow.schemas.takes import Choice
from hexflow.schemas.talk import Message, Notice, Partial, Reply, is_private, reply_id

EDITED = "\n(edited by the person whom she answered)"

Job = Callable[[], Awaitable[object]]
"""After a failure that may pass, it is run again."""


class _Heard(NamedTuple):
    source_id: str
    aloud: bool
    character: str


class ChatQueue(Generic[Chat]):
    def __init__(
        self,
        transport: Transport[Chat],
        chat: Chat,
        hub: Hub,
        tasks: Background,
        say: Callable[[str], None],
    ) -> None:
        self._transport = transport
        self._chat = chat
        self._hub = hub
        self._tasks = tasks
        self._say = say
        self._service = transport.source.capitalize()
        show_typing = partial(transport.show_typing, chat)
        self._typing = TypingIndicator(show_typing, tasks, renewal=transport.typing_seconds)
        self._heard: dict[str, _Heard] = {}
        """The messages that came in during this run and await their reply."""
        self._replies: dict[str, StreamedReply[Chat]] = {}
        self._no_drafts: set[str] = set()
        self._jobs: dict[str, Job] = {}
        self._complaint = ""

    @property
    def is_busy(self) -> bool:
        return bool(self._jobs or self._replies or self._heard)

    def expect(self, message: Event[Message], *, aloud: bool = False) -> None:
        """Call it before submitting the message: her reply may come before the log answers."""
        self._heard[message.id] = _Heard(message.data.source_id, aloud, message.data.character)
        self._typing.begin(message.id)

    def expect_take(self, turn: Turn) -> None:
        """She is not shown typing, since an edit would not end that."""
        self._heard |= {
            m.id: _Heard(id_at_source(m.data.source_id), False, m.data.character)
            for m in turn.messages
        }

    def is_writing(self, turn: Turn) -> bool:
        return any(message.id in self._heard for message in turn.messages)

    def offer_stop(self, take_id: str, turn: Turn, sent: Sent) -> None:
        """Until the take's first words, which take this job's place."""
        if self.is_writing(turn) and take_id not in self._replies:
            stop = buttons.while_writing(turn.messages[-1].id)
            self._queue(take_id, partial(self._show_buttons, sent, stop))

    def show_buttons(self, sent: Sent, shown: Buttons) -> None:
        self._queue(f"buttons {sent.id}", partial(self._show_buttons, sent, shown))

    def stop_expecting(self, *message_ids: str) -> None:
        self._typing.end(message_ids)
        for message_id in message_ids:
            self._heard.pop(message_id, None)

    def abandon(self, message_ids: Collection[str], *, are_deleted: bool = False) -> None:
        """These messages are erased, so what she had begun to answer is taken back.

        A whole reply that still waits to be posted goes too, but not for an edit: none follows it.
        """
        self.stop_expecting(*message_ids)
        for key, streamed in list(self._replies.items()):
            is_theirs = any(cause in message_ids for cause in streamed.outgoing.causes[:1])
            if is_theirs and (are_deleted or not streamed.is_whole):
                streamed.is_abandoned = True
                self._no_drafts.add(key)
                del self._replies[key]
                self._queue(f"retract {key}", streamed.retract)
                self._jobs.pop(key, None)

    def tell(self, nonce: str, text: str, *, answers: str = "", verbatim: bool = False) -> None:
        """Post words that are no reply, and so in no outbox. `verbatim` ones are not blanked."""
        transport, chat = self._transport, self._chat
        parts = self.split(text if verbatim else transport.sayable(chat, text))
        posts = [
            Post(part, derive_id(nonce, str(number)) if number else nonce, answers)
            for number, part in enumerate(parts)
        ]
        if posts:
            self._queue(nonce, _in_order(partial(transport.post, chat, post) for post in posts))

    def split(self, text: str) -> list[str]:
        return split(self._transport.escape(self._chat, text), limit=self._transport.limit)

    async def send(self, requests: Iterable[Job]) -> str:
        """Make a service's own requests in their turn. Gives why one was refused, if so."""
        outcome: asyncio.Future[str] = asyncio.get_running_loop().create_future()
        make_requests = _in_order(requests)

        async def job() -> None:
            outcome.set_result(await self._refusal(make_requests))

        self._queue(f"send {id(outcome)}", job)
        return await asyncio.shield(outcome)

    def stream(self, draft: Event[Partial]) -> None:
        # A partial reply does not say whether it is live, but one to a message just heard is.
        heard, key = self._heard_of(draft.caused_by), draft.data.reply_id
        if not heard or key in self._no_drafts:
            return
        outgoing = Outgoing(
            key,
            draft.data.shown,
            draft.caused_by,
            heard[-1].source_id,
            character=heard[-1].character,
        )
        if self._transport.has_buttons:
            redraw = "" if key == reply_id(draft.caused_by[0]) else key
            stop = buttons.while_writing(draft.caused_by[-1])
            outgoing = replace(outgoing, buttons=stop, redraw=redraw)
        if self._streamed(outgoing).is_visible or outgoing.text.strip():
            streamed = self._replies[key]
            self._queue(key, partial(self._show_draft, streamed))

    def notify(self, notice: Event[Notice]) -> None:
        if self._heard_of(notice.caused_by):
            self._typing.end(notice.caused_by)
            self.tell(derive_id("notice", notice.data.reply_id), notice.data.text)

    def deliver(self, reply: Event[Reply]) -> None:
        said, causes = reply.data, reply.caused_by
        text = self._transport.text_of(said)
        aloud = any(each.aloud for each in self._heard_of(causes))
        outgoing = Outgoing(
            reply.id,
            text,
            causes,
            id_at_source(said.source_id),
            said,
            aloud,
            character=said.character,
            time=reply.time,
        )
        if self._transport.has_buttons and said.retry:
            streamed = self._streamed(replace(outgoing, redraw=reply.id))
            self._queue(reply.id, partial(self._finish_take, reply, streamed))
        else:
            if self._transport.has_buttons:
                outgoing = replace(outgoing, buttons=buttons.under_first_take(reply))
            self._queue(reply.id, partial(self._finish, reply, self._streamed(outgoing)))
            if self._transport.has_buttons and not said.occasion:
                self._queue(f"after {reply.id}", partial(self._clear_earlier_buttons, reply))
        self.stop_expecting(*causes)

    def show_choice(self, choice: Event[Choice]) -> None:
        self._queue(choice.id, partial(self._show_choice, choice))

    def _heard_of(self, causes: tuple[str, ...]) -> list[_Heard]:
        return [self._heard[cause] for cause in causes if cause in self._heard]

    def _streamed(self, outgoing: Outgoing) -> StreamedReply[Chat]:
        if outgoing.id not in self._replies:
            is_of_this_run = outgoing.causes and self._heard.keys() >= set(outgoing.causes)
            self._replies[outgoing.id] = StreamedReply(
                self._transport, self._chat, self._hub, outgoing, may_exist=not is_of_this_run
            )
        streamed = self._replies[outgoing.id]
        streamed.outgoing = outgoing
        return streamed

    async def _show_draft(self, streamed: StreamedReply[Chat]) -> None:
        self._typing.end(streamed.outgoing.causes)
        # A service may ban an address that makes too many refused requests.
        if await self._refusal(streamed.show):
            self._no_drafts.add(streamed.outgoing.id)

    async def _show_buttons(self, sent: Sent, shown: Buttons) -> None:
        await self._refusal(partial(self._transport.show_buttons, self._chat, sent, shown))

    async def _clear_earlier_buttons(self, reply: Event[Reply]) -> None:
        """Each person has them under their latest reply alone."""
        with suppress(StorageError):
            if (turn := await turn_before(self._hub, reply)) and buttons.under(turn):
                ids = await receipts.of_takes(self._hub, [take.id for take in turn.takes])
                if parts := sorted(filter(str.isdecimal, ids), key=int):
                    await self._show_buttons(Sent(ids[parts[-1]]), ())

    def _redrawn(self, turn: Turn, take_id: str, redraw: str) -> Outgoing:
        said, causes = turn.counting.data, turn.counting.caused_by
        text, answers = self._transport.text_of(said), id_at_source(said.source_id)
        if turn.is_edited and not is_private(said.audience):
            # Or anyone could put words in her mouth before a whole room.
            text += EDITED
        return Outgoing(
            take_id, text, causes, answers, said, False, buttons.under(turn), redraw, said.character
        )

    async def _finish_take(self, take: Event[Reply], streamed: StreamedReply[Chat]) -> None:
        """A take that has no words does not count, so the earlier one comes back."""
        if turn := await turn_of(self._hub, take.id):
            streamed.outgoing = self._redrawn(turn, take.id, take.id)
        else:
            streamed.is_abandoned = True
        await self._finish(take, streamed)
        if take.data.outcome == "declined":
            self.tell(derive_id("declined", take.id), self._transport.text_of(take.data))

    async def _show_choice(self, choice: Event[Choice]) -> None:
        hub, take_id = self._hub, choice.data.reply_id
        if (turn := await turn_of(hub, take_id)) is None:
            return
        # An edit is shown as it is delivered, and so is whichever counts once a take is written.
        is_of_edit = turn.counting.data.edited and turn.counting.time == choice.time
        if not (is_of_edit or self.is_writing(turn)):
            outgoing = self._redrawn(turn, take_id, choice.id)
            streamed = StreamedReply(self._transport, self._chat, hub, outgoing, may_exist=False)
            self._complain(await self._refusal(streamed.show))
        await receipts.record(hub, take_id, receipts.CHOICE, choice.id)

    async def _finish(self, reply: Event[Reply], streamed: StreamedReply[Chat]) -> None:
        complaint = failure = await self._refusal(streamed.show)
        # Postscripts go before the delivery is recorded, so that a crash cannot lose them.
        if not (failure or streamed.is_abandoned or streamed.outgoing.redraw):
            try:
                await streamed.add_postscripts(reply.data)
            except Exception as error:
                complaint = self._transport.explain(error)
        self._replies.pop(reply.id, None)
        self._no_drafts.discard(reply.id)
        self._complain(complaint)
        try:
            await self._hub.delivered(reply, failure=failure, posted=streamed.posted)
        except StorageError as error:
            self._say(f"{self._service}: a delivery was not recorded. {error}")

    async def _refusal(self, job: Job) -> str:
        """Why the job can never be done, if so. A failure that may pass is raised."""
        try:
            await job()
        except StorageError:
            # The chat is not at fault, so its reply stays in the outbox.
            raise
        except Exception as error:
            if self._transport.retries.is_transient(error):
                raise
            return self._transport.explain(error)
        return ""

    def _queue(self, key: str, job: Job) -> None:
        """A later job with the same key takes the earlier one's place in the queue."""
        # The worker runs for as long as the queue is not empty.
        if not self._jobs:
            self._tasks.start(self._work())
        self._jobs[key] = job

    async def _work(self) -> None:
        while self._jobs:
            await retry(self._run_first, self._transport.retries)

    async def _run_first(self) -> None:
        key, job = next(iter(self._jobs.items()))
        streamed = self._replies.get(key)
        if not (streamed and streamed.is_visible):
            await self._typing.pause()
        try:
            await job()
        except Exception as error:
            if self._transport.retries.is_transient(error):
                raise
            self._complain(self._transport.explain(error))
        self._typing.resume()
        if self._jobs.get(key) is job:
            del self._jobs[key]
        elif key in self._jobs and streamed and not streamed.is_whole:
            # Or the drafts of a long reply would keep all else waiting.
            self._jobs[key] = self._jobs.pop(key)

    def _complain(self, failure: str) -> None:
        if failure and failure != self._complaint:
            chat = self._transport.label(self._chat)
            self._say(f"{self._service}: she could not write to {chat}: {failure}.")
        self._complaint = failure


def _in_order(requests: Iterable[Job]) -> Job:
    """One job, which goes on from the request that failed when it is run again."""
    left = deque(requests)

    async def job() -> None:
        while left:
            await left[0]()
            left.popleft()

    return job
