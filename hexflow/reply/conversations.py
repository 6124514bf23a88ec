"""Whose turn it is in each conversation. Only the dataflow's thread touches this state."""

from collections import OrderedDict
from collections.abc import Iterable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from typing import Any

from hexflow.errors import StorageError
from hexflow.language.english.memory_requests import Verdict, calls_it_off, errand_in
from hexflow.memory.store import Store
from hexflow.reply.answering import Answerer
from hexflow.reply.call import Answer, Call, Retake
from hexflow.reply.guarding import Watch
from hexflow.reply.prompting import MOST_OVERHEARD
from hexflow.reply.window import Exchange, Window
from hexflow.safety.crisis import Crisis, crisis_in
from hexflow.safety.crisis_classifier import passages_in
from hexflow.schemas.control import Consent, Erasure, Link, Stop, dead_letter
from hexflow.schemas.event import Event, Payload, holds
from hexflow.schemas.takes import Choice, Retry
from hexflow.schemas.talk import Message, Origin, Reply
from hexflow.stream.pool import Pool

MOST_OWED_AT_ONCE = 16
IDLE_WINDOWS_KEPT = 200


@dataclass
class _Conversation:
    window: Window | None = None
    heard: list[Event[Message]] = field(default_factory=list)
    """What came after the running call began, to her or not."""
    retakes: list[Retake] = field(default_factory=list)
    last_reply: Event[Reply] | None = None
    """The store may not have it yet."""
    call: Call | None = None
    running: Future[Answer] | None = None
    speakers: set[str] = field(default_factory=set)
    for_child: bool = False
    is_outdated: bool = False
    """A consent or the take that counts has changed, so the next reply starts a new window."""
    crises: dict[str, Crisis] = field(default_factory=dict)
    """By the id of the message, while it is owed."""
    unchecked: int = 0
    """How many messages wait for a second opinion on that."""
    unstored: tuple[Exchange, ...] = ()


class Conversations:
    def __init__(
        self,
        answerer: Answerer,
        watch: Watch,
        store: Store,
        pool: Pool,
        owed: Iterable[Event[Message | Retry]],
        origin: Origin = "live",
    ) -> None:
        self._origin = origin
        self._answerer = answerer
        self._watch = watch
        self._store = store
        self._pool = pool
        self._open: OrderedDict[str, _Conversation] = OrderedDict()
        self._keys: dict[Future[Answer], str] = {}
        self._checks: dict[Future[Crisis | None], Event[Message]] = {}
        self._unwritten = self._take(owed)

    def on_events(self, events: Iterable[Event[Payload]]) -> list[Event[Payload]]:
        replies, self._unwritten = [*self._unwritten, *self._take(events)], []
        return [*self._watch.findings(), *replies]

    def _take(self, events: Iterable[Event[Payload]]) -> list[Event[Payload]]:
        replies: list[Event[Payload]] = []
        stirred: dict[str, None] = {}
        for event in events:
            stirred[event.key] = None
            try:
                if self._watch.follow(event, self._origin):
                    self._restart_for_kid_mode()
                    stirred |= dict.fromkeys(self._open)
                if holds(event, Message):
                    self._hear(event)
                elif holds(event, Retry):
                    self._retry(event)
            except StorageError:
                raise
            except Exception as error:
                replies += self._decline(event, error)
            if holds(event, Stop):
                replies += self._stop(event.key, event.data)
            elif holds(event, Choice):
                self._choose(event.key)
            elif holds(event, Erasure):
                self._erase(event.data)
                stirred |= dict.fromkeys(self._open)
            elif holds(event, Link):
                # It changes who may hear what, so no window's notes can be trusted.
                self._erase(Erasure(ids=()))
                stirred |= dict.fromkeys(self._open)
            elif holds(event, Consent):
                self._renew_windows_of(event.data.account)
        for key in stirred:
            self._answer_next(key)
        return replies

    def on_result(self, result: Future[Any]) -> list[Event[Payload]]:
        if message := self._checks.pop(result, None):
            return self._checked(message, result)
        key = self._keys.pop(result, None)
        if key is None:
            return []
        conversation = self._open[key]
        answer, call = result.result(), conversation.call
        events = list(answer.events)
        if call:
            events = [self._watch.introducing(event, call) for event in events]
            if answer.window:
                conversation.unstored = ()
            elif call.crisis and call.exchange:
                conversation.unstored = (*conversation.unstored[-3:], call.exchange)
            conversation.crises.pop(call.last.id, None)
            conversation.last_reply = next(event for event in events if holds(event, Reply))
        conversation.window, conversation.call, conversation.running = answer.window, None, None
        self._answerer.latest = key, answer.window
        # After an erasure, the next reply starts when that comes round from the log.
        if not any(holds(event, Erasure) for event in answer.events):
            self._answer_next(key)
        if answer.folded and conversation.call is None:
            self._pool.start(self._answerer.warm(key, answer.window))
        self._close_idle()
        return [*self._watch.findings(), *events]

    def _hear(self, message: Event[Message]) -> None:
        if message.data.origin != self._origin:
            return
        if not message.data.addressed:
            # Without a window in memory, she finds it in the store when she is next spoken to.
            if conversation := self._open.get(message.key):
                conversation.heard.append(message)
                for old in [m for m in conversation.heard if not m.data.addressed][
                    :-MOST_OVERHEARD
                ]:
                    conversation.heard.remove(old)
            return
        conversation = self._open.setdefault(message.key, _Conversation())
        self._open.move_to_end(message.key)
        conversation.speakers.add(message.data.account)
        conversation.heard.append(message)
        call = conversation.call
        if crisis := crisis_in(message.data.text):
            self._put_first(conversation, message, crisis)
            return
        if passages_in(message.data.text):
            conversation.unchecked += 1
            self._checks[self._pool.start(self._answerer.second_opinion(message.data.text))] = (
                message
            )
        may_join = call and not (call.crisis or call.retake) and _joins(call.owed, message)
        if call and may_join and call.withdraw(only_if_silent=True):
            self._take_back(conversation)

    def _checked(
        self, message: Event[Message], opinion: Future[Crisis | None]
    ) -> list[Event[Payload]]:
        conversation, letters = self._open[message.key], list[Event[Payload]]()
        conversation.unchecked -= 1
        if isinstance(error := opinion.exception(), Exception):
            letters.append(dead_letter("respond", message.id, error))
        elif (crisis := opinion.result()) and message in conversation.heard:
            self._put_first(conversation, message, crisis)
        self._answer_next(message.key)
        return letters

    def _put_first(
        self, conversation: _Conversation, message: Event[Message], crisis: Crisis
    ) -> None:
        """A crisis goes first, and what she was saying starts again after it, gently."""
        conversation.crises[message.id] = crisis
        if conversation.call and not conversation.call.crisis:
            self._take_back(conversation)

    def _retry(self, retry: Event[Retry]) -> None:
        stored = {m.id: m for m in self._store.by_id(Message, "messages", retry.caused_by)}
        messages = tuple(stored[id_] for id_ in retry.caused_by if id_ in stored)
        # A recording holds the takes that were written, so a replay asks for none.
        if messages and messages[0].data.origin == self._origin == "live":
            conversation = self._open.setdefault(retry.key, _Conversation())
            conversation.retakes.append(Retake(retry.id, messages))

    def _choose(self, key: str) -> None:
        if conversation := self._open.get(key):
            if conversation.call and conversation.call.withdraw(only_if_silent=True):
                self._take_back(conversation)
            conversation.is_outdated, conversation.last_reply = True, None
        self._answerer.latest = None

    def _decline(self, event: Event[Payload], error: Exception) -> list[Event[Payload]]:
        letter = dead_letter("respond", event.id, error)
        if not (holds(event, Message) and event.data.addressed):
            return [letter]
        if conversation := self._open.get(event.key):
            conversation.heard = [m for m in conversation.heard if m.id != event.id]
        return [Call([event], None).reply("declined", letter.data.cause), letter]

    def _answer_next(self, key: str) -> None:
        conversation = self._open.get(key)
        if conversation is None or conversation.call:
            return
        for message in conversation.heard if conversation.crises else ():
            if message.id in conversation.crises:
                conversation.heard.remove(message)
                self._start(key, conversation, [message])
                return
        if conversation.unchecked:
            return
        for retake in conversation.retakes:
            if retake.messages[-1] not in conversation.heard:
                conversation.retakes.remove(retake)
                retake = replace(retake, earlier=self._counting(conversation, retake))
                self._start(key, conversation, retake.messages, retake)
                return
        owed: list[Event[Message]] = []
        end = 0
        for place, message in enumerate(conversation.heard):
            if message.data.addressed:
                if owed and not _joins(owed, message):
                    break
                owed.append(message)
                end = place + 1
        if owed:
            heard, conversation.heard = conversation.heard[:end], conversation.heard[end:]
            self._start(key, conversation, heard)

    def _counting(self, conversation: _Conversation, retake: Retake) -> Reply | None:
        message_id, last = retake.messages[-1].id, conversation.last_reply
        if last and last.data.text and message_id in last.caused_by:
            return last.data
        return next((reply.data for reply in self._store.replies_to([message_id])), None)

    def _start(
        self,
        key: str,
        conversation: _Conversation,
        heard: Sequence[Event[Message]],
        retake: Retake | None = None,
    ) -> None:
        call = Call(heard, conversation.window, retake)
        call.for_child = self._watch.is_for_child(call.owed)
        if conversation.is_outdated or call.for_child != conversation.for_child:
            conversation.for_child = call.for_child
            # A choice that came while a take was owed outranks that take.
            conversation.is_outdated &= retake is not None
            conversation.window = call.window = None
        call.young = self._watch.young_among(call.owed)
        call.crisis = conversation.crises.get(call.last.id)
        call.unstored = conversation.unstored
        conversation.call = call
        conversation.running = self._pool.start(self._answerer.answer(call))
        self._keys[conversation.running] = key

    def _restart_for_kid_mode(self) -> None:
        self._answerer.latest = None
        for conversation in self._open.values():
            call = conversation.call
            if call and not call.for_child and self._watch.is_for_child(call.owed):
                self._take_back(conversation)

    def _stop(self, key: str, stop: Stop) -> list[Event[Payload]]:
        conversation, message_id = self._open.get(key), stop.message_id
        if conversation is None or message_id in conversation.crises:
            return []
        call = conversation.call
        if call and any(owed.id == message_id for owed in call.owed):
            self._take_back(conversation)
            if stop.heard is not None:
                call.keep_only(stop.heard)
            reply = call.reply("interrupted")
            conversation.window = call.window_after(reply.data)
            conversation.heard = [m for m in conversation.heard if m not in call.heard]
            conversation.retakes = [r for r in conversation.retakes if r is not call.retake]
            conversation.last_reply = reply
            return [reply]
        for message in conversation.heard:
            if message.id == message_id and message.data.addressed:
                conversation.heard.remove(message)
                return [Call([message], None).reply("interrupted")]
        return []

    def _erase(self, erasure: Erasure) -> None:
        gone = frozenset(erasure.ids)
        self._answerer.latest = None
        for conversation in self._open.values():
            conversation.unstored = tuple(
                e for e in conversation.unstored if gone.isdisjoint(e.message_ids)
            )
            held = {m.id for m in conversation.heard}
            held |= {m.id for retake in conversation.retakes for m in retake.messages}
            if conversation.window:
                held |= conversation.window.message_ids | conversation.window.sources
            held |= {m.id for m in conversation.call.heard} if conversation.call else set()
            # Expiry is routine, so it leaves alone the windows that hold none of it.
            if held & gone or not erasure.expired:
                self._take_back(conversation)
                conversation.window = conversation.last_reply = None
                conversation.heard = [m for m in conversation.heard if m.id not in gone]
                conversation.retakes = [
                    r for r in conversation.retakes if gone.isdisjoint(m.id for m in r.messages)
                ]

    def _renew_windows_of(self, account: str) -> None:
        self._answerer.latest = None
        for conversation in self._open.values():
            conversation.is_outdated |= account in conversation.speakers

    def _take_back(self, conversation: _Conversation) -> None:
        """End the running call with no reply, so that its messages are owed again."""
        if conversation.call and conversation.running:
            conversation.call.withdraw()
            conversation.running.cancel()
            del self._keys[conversation.running]
            if retake := conversation.call.retake:
                conversation.retakes.insert(0, retake)
            else:
                conversation.heard[:0] = conversation.call.heard
            conversation.call = conversation.running = None

    def _close_idle(self) -> None:
        if len(self._open) > IDLE_WINDOWS_KEPT:
            idle = [
                key
                for key, conversation in self._open.items()
                if not (conversation.call or conversation.heard or conversation.unchecked)
            ]
            for key in idle[:-IDLE_WINDOWS_KEPT]:
                del self._open[key]


def _joins(owed: Sequence[Event[Message]], new: Event[Message]) -> bool:
    """Whether one reply can serve a further message: it goes one way, to one audience."""
    first = owed[0].data
    same_way = (first.source, first.audience) == (new.data.source, new.data.audience)
    is_theirs = owed[-1].data.account == new.data.account
    takes_it_back = is_theirs and calls_it_off(new.data.text)
    errand = errand_in(owed[-1].data.text)
    if takes_it_back:
        # A yes may have begun a long task.
        is_errand = errand is not None and errand != Verdict(yes=True)
    else:
        is_errand = bool(errand or errand_in(new.data.text))
    # Each call of the OpenAI route waits for an answer of its own.
    stands_alone = is_errand or first.source == "openai"
    return same_way and not stands_alone and len(owed) < MOST_OWED_AT_ONCE
