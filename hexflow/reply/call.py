"""One reply in the making, shared by the dataflow and the task that writes it."""

import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from hexflow.models.tokens import estimate_tokens
from hexflow.reply.citations import sources_line, without_links
from hexflow.reply.cut_off import marked_as_cut
from hexflow.reply.grounding import Grounds
from hexflow.reply.speech import Speech
from hexflow.reply.tics import Habits
from hexflow.reply.window import Exchange, Window
from hexflow.safety.allergies import Risk
from hexflow.safety.crisis import Crisis
from hexflow.schemas.actions import Citation
from hexflow.schemas.event import Event, P, Payload
from hexflow.schemas.talk import Guarding, Message, Outcome, Reply, Trace, reply_id
from hexflow.schemas.voice import SOURCE as VOICE

_STALE_SECONDS = 120


@dataclass(frozen=True)
class Answer:
    events: tuple[Event[Payload], ...]
    """The reply, and any commands or dead letters that go with it."""
    window: Window | None
    folded: bool = False

    @property
    def reply(self) -> Reply:
        return next(event.data for event in self.events if isinstance(event.data, Reply))


@dataclass(frozen=True)
class Retake:
    """A request for another take."""

    id: str
    messages: tuple[Event[Message], ...]
    earlier: Reply | None = None
    """The take that counts until this one is written."""


class Call:
    def __init__(
        self, heard: Sequence[Event[Message]], window: Window | None, retake: Retake | None = None
    ) -> None:
        self.heard = tuple(heard)
        self.owed = tuple(message for message in heard if message.data.addressed)
        self.last = self.owed[-1]
        self.message_ids = frozenset(message.id for message in self.owed)
        self.retake = retake
        self.reply_id = reply_id((retake or self.owed[0]).id)
        self.window = window
        """None until it is loaded from the store."""
        self.exchange: Exchange | None = None
        self.tags: tuple[str, ...] = ()
        """The emotions that the reply may open with."""
        self.worn_opening = ""
        """A word that she has begun too many replies with."""
        self.habits = Habits()
        self.most_sentences: int | None = None
        self.is_exact = False
        """Whether the reply is to repeat what she recalls."""
        self.numbers: dict[str, str] = {}
        """The long numbers in that."""
        self.grounds: Grounds | None = None
        """What a look-up found, which the reply is held to."""
        self.was_evasive = False
        """Whether a first try failed at that."""
        self.allergens: dict[str, str] = {}
        self.risk: Risk | None = None
        """What they are about to eat or take, and must be warned of."""
        self.notes: list[str] = []
        """Lines for her note from work that was done before the prompt."""
        self.sights: list[str] = []
        """Lines about what she was asked to look at."""
        self.excerpts: list[str] = []
        """Those of them that a front end attached."""
        self.citations: tuple[Citation, ...] = ()
        self.pictures: tuple[str, ...] = ()
        self.trace = Trace()
        self.is_held_up = False
        self.offers_to_erase: tuple[str, ...] = ()
        self.crisis: Crisis | None = None
        self.for_child = False
        self.young: frozenset[str] = frozenset()
        """The accounts of those under 18 whom it answers."""
        self.unstored: tuple[Exchange, ...] = ()
        """Crises that a window from the store may not hold yet."""
        self.guard: Guarding = ""
        self.afterword = ""
        self.unread = ""
        """Her word on what she could not read of a message."""
        self.is_cut = False
        self.has_output = False
        self.speech = Speech("", "", ())
        self._began = time.perf_counter()
        self._milliseconds: dict[str, float] = {}
        self._lock = threading.Lock()
        self._withdrawn = False
        self._is_latest = True

    @property
    def seconds(self) -> float:
        return time.perf_counter() - self._began

    @property
    def is_spoken(self) -> bool:
        """A message left over from an earlier run has nobody listening for its answer."""
        said = self.last.data
        is_fresh = time.time() - self.last.time.timestamp() < _STALE_SECONDS
        return said.source == VOICE and said.origin == "live" and is_fresh

    def mark(self, stage: str) -> None:
        self._milliseconds.setdefault(stage, round(self.seconds * 1000, 1))

    def rewound(self, window: Window) -> Window:
        """For another take, the window without the earlier one and all that followed it."""
        if self.retake is None or self.exchange is not None:
            return window
        place = window.place_of(self.last.id)
        was_answered = bool(self.retake.earlier and self.retake.earlier.text)
        self._is_latest = not was_answered if place is None else place == len(window.exchanges) - 1
        return window if place is None else window.before(place)

    def speak(self, speech: Speech) -> bool:
        """Note how far she has come. False if the call was withdrawn, and must show nothing."""
        if self.citations:
            speech = replace(speech, text=without_links(speech.text).rstrip())
        with self._lock:
            if not self._withdrawn:
                self.speech = speech
            return not self._withdrawn

    def keep_only(self, characters: int) -> None:
        """Of a spoken reply, what was not played was never said."""
        text, emotions = self.speech.text[:characters].rstrip(), self.speech.emotions
        tag = f"[{emotions[0]}] " if emotions else ""
        self.speech = Speech(f"{tag}{text}—" if text else "", text, emotions)

    def withdraw(self, *, only_if_silent: bool = False) -> bool:
        with self._lock:
            self._withdrawn |= not (only_if_silent and self.speech.text)
            return self._withdrawn

    def event(self, event_id: str, data: P) -> Event[P]:
        now = datetime.now(self.last.time.tzinfo)
        return Event(event_id, now, self.last.key, data, tuple(owed.id for owed in self.owed))

    def reply(self, outcome: Outcome, reason: str = "") -> Event[Reply]:
        self.mark("done")
        message = self.last.data
        speech = Speech("", "", ()) if outcome == "declined" else self.speech
        is_cut = self.is_cut and bool(speech.text)
        text = marked_as_cut(speech.text) if is_cut else speech.text
        if outcome == "answered":
            text = " ".join(filter(None, (text, self.afterword, self.unread)))
        sources = sources_line(self.citations) if outcome == "answered" else ""
        reply = Reply(
            conversation=message.conversation,
            audience=message.audience,
            source=message.source,
            source_id=message.source_id,
            text=text + sources,
            written=speech.written,
            emotions=speech.emotions,
            outcome=outcome,
            cut=is_cut,
            retry=self.retake.id if self.retake else "",
            reason=reason,
            origin=message.origin,
            guard=self.guard,
            offers_to_erase=self.offers_to_erase,
            keep=all(owed.data.keep for owed in self.owed),
            trace=self.trace.model_copy(
                update={
                    "milliseconds": dict(self._milliseconds),
                    "reply_tokens": estimate_tokens(speech.written),
                }
            ),
        )
        return self.event(self.reply_id, reply)

    def answer(self) -> Answer:
        """What she has said so far, as her reply and as the next exchange of her window."""
        reply = self.reply("answered")
        return Answer((reply,), self.window_after(reply.data))

    def window_after(self, reply: Reply) -> Window | None:
        if self.retake and not (reply.text and self._is_latest):
            return None
        if self.window is None or reply.outcome == "declined":
            return self.window
        if self.exchange is None:
            return None
        window = self.window.extended(replace(self.exchange, written=reply.written))
        if record := self.trace.prompt:
            return replace(window, id=record.window, recorded=len(window.exchanges))
        return window
