"""The engine as commands and connectors see it: events in, events out, and what the store knows."""

import asyncio
import time
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from datetime import datetime, timedelta

from hexflow.attachments.files import File, attached
from hexflow.commands.forgetter import Forgetter
from hexflow.commands.link_codes import LinkCodes
from hexflow.errors import HexflowError, StorageError, UsageError
from hexflow.home.settings import Settings
from hexflow.language.calendar import localised
from hexflow.log.interface import Log, Watcher
from hexflow.memory.household import Household
from hexflow.memory.names import Names
from hexflow.memory.store import Store
from hexflow.reply.guard import fit_to_send
from hexflow.schemas.attachments import Document, Media
from hexflow.schemas.control import Consent, Erasure, command_event
from hexflow.schemas.event import Event, Payload, holds
from hexflow.schemas.places import FIRST, REMOVED, place_of
from hexflow.schemas.takes import Retry
from hexflow.schemas.talk import (
    OWNER,
    SHOWN_WITHIN,
    Delivery,
    Message,
    Notice,
    Partial,
    Reply,
    reply_id,
)
from hexflow.schemas.topics import COMMANDS, DELIVERIES, MESSAGES, REPLIES, Topic

_STALL_SECONDS = 2
_REFUSAL_REMEMBERED_SECONDS = 30
_ERASURE_SECONDS = 3600
_MOST_UNREAD = 50_000

Outbound = Event[Reply] | Event[Partial] | Event[Notice]


class HeldUp(HexflowError):
    """No reply came in the time that the caller would wait."""


class IdInUse(UsageError):
    """A message was not taken, since its id is another's. Sending it again cannot help."""


class IdErased(IdInUse):
    """Nothing is left of the message that had the id, so this may or may not be the same one."""


class Hub:
    def __init__(
        self,
        log: Log,
        store: Store,
        settings: Settings,
        stall: Callable[[], str | None] = lambda: None,
    ) -> None:
        self._log = log
        self.store = store
        self._stall = stall
        self.names = Names(store)
        self._refusal: tuple[float, str] = 0, ""
        self._zone = settings.owner.zone
        self._attaching = asyncio.Lock()
        self.changing_chats = asyncio.Lock()
        """So that two requests at once begin one chat, or edit a message once."""
        self.forgetter = Forgetter(store, self.erase, self.caught_up)
        self.link_codes = LinkCodes()
        self.calls: set[str] = set()
        """The conversations that have a voice chat open."""

    def now(self) -> datetime:
        return datetime.now(self._zone)

    def localised(self, at: datetime) -> datetime:
        return localised(at, self._zone)

    async def submit(self, *events: Event[Payload]) -> int:
        """Once the events are on disk, give the number that were new; or raise `StorageError`."""
        for character in {event.data.character for event in events if holds(event, Message)}:
            if character != FIRST and await asyncio.to_thread(self.store.is_removed, character):
                raise UsageError(REMOVED)
        try:
            added = await asyncio.to_thread(self._log.append, events)
        except StorageError as error:
            self._refusal = time.monotonic() + _REFUSAL_REMEMBERED_SECONDS, str(error)
            raise
        self._refusal = 0, ""
        return added

    def to_default(self, message: Message) -> Message:
        """A chat service's message, as said to the default character."""
        return message.with_character(self.store.default_character())

    async def submit_command(self, command: Payload, *, key: str) -> None:
        """Put a command in the log, and wait until the store has it."""
        await self.submit(command_event(command, key=key, at=self.now()))
        await self.caught_up(COMMANDS)

    async def receive(self, message: Event[Message], files: Sequence[File] = ()) -> bool:
        """Submit a message whose sender chose its id. False if it is a repeat."""
        contents: Sequence[Event[Payload]] = ()
        if files:
            message, contents = await asyncio.to_thread(attached, message, files)
        if await self._submit_with(message, contents):
            return True
        # An erasure may be under way. While the brokers are away, the log answers without it.
        with suppress(StorageError):
            await self.caught_up(COMMANDS)
        await asyncio.to_thread(self._check_repeat, message)
        return False

    async def _submit_with(
        self, message: Event[Message], contents: Sequence[Event[Payload]]
    ) -> int:
        if not contents:
            return await self.submit(message)
        # No erasure would find files whose message was not taken.
        async with self._attaching:
            is_known = await asyncio.to_thread(self._log.known, [message.id])
            return 0 if is_known else await self.submit(*contents, message)

    async def files_of(self, message: Event[Message]) -> list[File]:
        """To attach them to another message."""
        named = {each.id: each for each in message.data.attachments}
        found = await asyncio.to_thread(self._log.find, named)
        return [File(named[e.id], e.data) for e in found if isinstance(e.data, Media | Document)]

    def _check_repeat(self, message: Event[Message]) -> None:
        advice = "This one was not taken. Give a new message a new id."
        stored = [event for event in self._log.find([message.id]) if holds(event, Message)]
        if not stored:
            raise IdErased(f"That id belongs to a message that was erased. {advice}")
        first, again, person = stored[0].data, message.data, self.store.people().person
        is_same = (first.text, first.attachments) == (again.text, again.attachments)
        if not is_same or person(first.account) != person(again.account):
            raise IdInUse(f"That id belongs to another message in this conversation. {advice}")

    def pass_on(self, *events: Event[Payload]) -> None:
        """Append at once. On the loop, use it only for short-lived events, which need no disk."""
        self._log.append(events)

    def watch(self, watcher: Watcher) -> AbstractContextManager[None]:
        return self._log.watch(watcher)

    @contextmanager
    def following(
        self, is_wanted: Callable[[Event[Payload]], bool]
    ) -> Iterator[AsyncIterator[Event[Payload]]]:
        """The wanted events from now on, for a reader elsewhere, who may fall too far behind."""
        loop = asyncio.get_running_loop()
        queue: asyncio.Queue[Event[Payload]] = asyncio.Queue()

        def offer(event: Event[Payload]) -> None:
            if queue.qsize() <= _MOST_UNREAD and is_wanted(event):
                loop.call_soon_threadsafe(queue.put_nowait, event)

        async def events() -> AsyncIterator[Event[Payload]]:
            while queue.qsize() < _MOST_UNREAD:
                yield await queue.get()
            raise HexflowError("Events came faster than they were read.")

        with self._log.watch(offer):
            yield events()

    def fit(self, reply: Event[Reply]) -> Event[Reply]:
        """A new reply, as it may be shown."""
        return fit_to_send(self.store, reply) if reply.data.occasion else reply

    def held_up(self, request: Event[Message] | Event[Retry]) -> Event[Notice] | None:
        """Flows that wait for the disk, or behind another reply, cannot say so themselves."""
        if not (reason := self._stall()):
            return None
        source = request.data.source
        return request.causes(
            Notice(reply_id=reply_id(request.id), source=source, text="", reason=reason)
        )

    def refusal(self) -> str | None:
        """Why the log has just turned a message away, if it has."""
        until, reason = self._refusal
        return reason if time.monotonic() < until else None

    def account_named(self, name: str) -> str:
        """Whatever its spelling. A blank name raises `UsageError`."""
        return self.names.account(name)

    @contextmanager
    def listen(self) -> Iterator[asyncio.Queue[Outbound]]:
        """Every reply, partial reply and notice from now on, in order."""
        loop = asyncio.get_running_loop()
        queue: asyncio.Queue[Outbound] = asyncio.Queue()

        def offer(event: Outbound) -> None:
            queue.put_nowait(self.fit(event) if holds(event, Reply) else event)

        def relay(event: Event[Payload]) -> None:
            if holds(event, Reply) or holds(event, Partial) or holds(event, Notice):
                loop.call_soon_threadsafe(offer, event)

        with self._log.watch(relay):
            yield queue

    async def outbox(self, source: str) -> list[Event[Reply]]:
        """The live replies for a connector that have no delivery, oldest first."""
        await self.caught_up(REPLIES, DELIVERIES, COMMANDS)
        return await asyncio.to_thread(lambda: self._fit(self.store.outbox(source)))

    async def waiting(self) -> dict[str, int]:
        """How many messages of each account she owes an answer, as far as the store has come."""
        with suppress(StorageError):
            await self.caught_up(MESSAGES, timeout=_STALL_SECONDS)
        return await asyncio.to_thread(self.store.waiting)

    async def unasked(self, conversation: str | None, source: str) -> list[Event[Reply]]:
        """What timers have had her write, for a connector that can only be asked."""
        await self.caught_up(REPLIES, DELIVERIES, COMMANDS)
        return await asyncio.to_thread(lambda: self._fit(self._unasked(conversation, source)))

    def _unasked(self, conversation: str | None, source: str) -> list[Event[Reply]]:
        waiting = self.store.unasked(source)
        return [r for r in waiting if conversation is None or is_shown_in(r, conversation)]

    def _fit(self, replies: list[Event[Reply]]) -> list[Event[Reply]]:
        now = self.now()
        fresh = (
            r for r in replies if now - r.time < SHOWN_WITHIN.get(r.data.occasion, timedelta.max)
        )
        return [fit_to_send(self.store, reply) for reply in fresh]

    async def notice_presence(self, unlogged: Event[Message]) -> None:
        """A child is in a room even if what they say there is not for her, and is not kept."""
        if self.store.has_household():
            household = await asyncio.to_thread(Household, self.store)
            if arrivals := household.arrivals(unlogged):
                await self.submit(*arrivals)

    async def delivered(
        self, reply: Event[Reply], *, failure: str = "", posted: tuple[str, ...] = ()
    ) -> None:
        delivery = Delivery(source=reply.data.source, failure=failure, posted=posted)
        await self.submit(reply.causes(delivery))

    async def consent(self, account: str) -> bool | None:
        """Whether a person has agreed to be remembered; None if they never answered."""
        await self.caught_up(COMMANDS)
        return await asyncio.to_thread(self.store.consent, account)

    async def is_owner(self, account: str) -> bool:
        """By the settings, or by a link."""
        await self.caught_up(COMMANDS)
        return (await asyncio.to_thread(self.store.people)).person(account) == OWNER

    async def set_consent(self, account: str, *, agreed: bool) -> None:
        consent = Consent(account=account, agreed=agreed)
        await self.submit(command_event(consent, key=account, at=self.now()))

    async def erase(self, erasure: Erasure, *followed_by: Event[Payload]) -> None:
        await self.submit(command_event(erasure, key="erasures", at=self.now()), *followed_by)
        await self.caught_up(COMMANDS, timeout=_ERASURE_SECONDS)

    async def converse(
        self,
        request: Event[Message] | Event[Retry],
        *,
        patience: float | None = None,
        files: Sequence[File] = (),
    ) -> AsyncGenerator[Outbound, None]:
        """Submit a message or a retry, and give all that answers it, up to its reply or erasure.

        After a notice that the reply is held up, it waits `patience` seconds for more.
        """
        loop = asyncio.get_running_loop()
        queue: asyncio.Queue[Event[Payload]] = asyncio.Queue()
        take = reply_id(request.id) if isinstance(request.data, Retry) else None
        about = request.caused_by if take else (request.id,)

        def relay(event: Event[Payload]) -> None:
            data = event.data
            if isinstance(data, Erasure):
                is_wanted = any(id_ in data.ids for id_ in about)
            elif take:
                is_wanted = take == (
                    data.reply_id if isinstance(data, Partial | Notice) else event.id
                )
            else:
                is_wanted = request.id in event.caused_by
            if is_wanted:
                loop.call_soon_threadsafe(queue.put_nowait, event)

        with self._log.watch(relay):
            if files and holds(request, Message):
                await self.receive(request, files)
            else:
                await self.submit(request)
            # The same message may have come before. Its reply is then stored, or still to come.
            stored = asyncio.create_task(self._offer_stored_reply(request, queue))
            held_up: tuple[float, str] | None = None
            try:
                while True:
                    if held_up and patience is not None and loop.time() - held_up[0] >= patience:
                        raise HeldUp(f"{held_up[1]} The message is kept, and will be answered.")
                    try:
                        async with asyncio.timeout(_STALL_SECONDS):
                            event = await queue.get()
                    except TimeoutError:
                        if held_up or not (notice := self.held_up(request)):
                            continue
                        event = notice
                    if holds(event, Notice):
                        held_up = held_up or (loop.time(), event.data.reason)
                        yield event
                    elif holds(event, Partial):
                        held_up = None
                        yield event
                    elif holds(event, Reply):
                        yield event
                        return
                    elif holds(event, Erasure):
                        return
            finally:
                stored.cancel()

    async def reply_to(self, message_id: str) -> Event[Reply] | None:
        await self.caught_up(REPLIES)
        replies = await asyncio.to_thread(self.store.replies_to, [message_id])
        return replies[0] if replies else None

    async def _offer_stored_reply(
        self, request: Event[Message] | Event[Retry], queue: asyncio.Queue[Event[Payload]]
    ) -> None:
        with suppress(StorageError):
            if holds(request, Retry):
                for take in await asyncio.to_thread(self._log.find, [reply_id(request.id)]):
                    queue.put_nowait(take)
            elif reply := await self.reply_to(request.id):
                queue.put_nowait(reply)

    async def caught_up(self, *topics: Topic, timeout: float = 10) -> None:
        await asyncio.to_thread(
            self.store.wait_for, lambda: self._log.ends(topics), timeout=timeout
        )


def is_shown_in(reply: Event[Reply], conversation: str) -> bool:
    """A reminder reaches its person in whichever of their private chats they have open."""
    if reply.key == conversation:
        return True
    there, here = place_of(reply.key), place_of(conversation)
    is_theirs = there.kind == here.kind == "private" and there.id == here.id
    return is_theirs and reply.data.occasion == "reminder"
