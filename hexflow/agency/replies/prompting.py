"""Puts a prompt together from the persona, the window and what she recalls."""

import heapq
import json
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime

from hexflow.agency.replies.call import Call
from hexflow.agency.replies.inner_voice import inner_voice
from hexflow.agency.replies.surroundings import surroundings
from hexflow.agency.sight.looking import sight_lines
from hexflow.log.interface import Log
from hexflow.memory.overview import Period, feelings, listed_memories
from hexflow.memory.recall.search import Hit, Recall
from hexflow.memory.store import Store
from hexflow.mind.cues import NEVER_TOLD, UNKNOWN, asks_about_self, asks_the_time, cue_for
from hexflow.mind.errands import asks_for_important, mood_asked_since
from hexflow.mind.inner.heard import Heard
from hexflow.mind.lore import lore_lines
from hexflow.mind.persona import Persona, Turn
from hexflow.mind.safety.kid_mode import opening_for_child
from hexflow.mind.safety.unfitting import is_unfitting
from hexflow.mind.safety.windows import is_tender, restored, with_crises
from hexflow.mind.tokens import clipped, estimate_tokens
from hexflow.mind.turns import (
    company_line,
    memory_line,
    mood_line,
    past_window,
    spoken,
    spoken_lines,
    time_line,
    with_note,
)
from hexflow.mind.window import Exchange, Frame, Window, opening_tokens
from hexflow.models.llm import ModelInfo
from hexflow.schemas.event import Event, derive_id
from hexflow.schemas.inner import Nature
from hexflow.schemas.talk import OWNER, Feeling, Message, Recalled, Trace, is_private
from hexflow.schemas.topics import COMMANDS, MESSAGES, REPLIES
from hexflow.senses.emotion import EmotionReader

MOST_OVERHEARD = 20
_MESSAGES_LOADED = 100
_NOTE_TOKENS = 120
_SHORTEST_LINE = 16
_NOT_KNOWN = (UNKNOWN.note, NEVER_TOLD.note)


@dataclass(frozen=True)
class Prompter:
    """Its methods read the store, so they run off the loop."""

    store: Store
    log: Log
    recall: Recall
    emotions: EmotionReader
    persona: Callable[[], Persona]
    nature: Callable[[], Nature]

    def frame(self, model: ModelInfo, for_child: bool = False) -> Frame:
        opening = self.persona().opening()
        opening = opening_for_child(opening) if for_child else opening
        return Frame.fit(opening, context=model.context, speed=model.reading_speed)

    def load(
        self, conversation: str, frame: Frame, for_child: bool = False
    ) -> tuple[Window, list[Event[Message]]]:
        self.store.wait_for(lambda: self.log.ends([MESSAGES, REPLIES, COMMANDS]))
        messages = self.store.recent(conversation, _MESSAGES_LOADED, live=True)
        replies = self.store.replies_to([message.id for message in messages])
        window, overheard = past_window(messages, replies)
        window = restored(window, replies, for_child=for_child)
        return window.with_room_for(frame.room // 4, frame), overheard[-MOST_OVERHEARD:]

    def prepare(self, call: Call, model: ModelInfo) -> list[Turn]:
        """The call's prompt. The call keeps the window and the turn that went into it."""
        frame = self.frame(model, call.for_child)
        window, persona = call.window, self.persona()
        if window is None or window.persona != persona:
            window, overheard = self.load(call.last.key, frame, call.for_child)
            window = replace(with_crises(window, call.unstored), persona=persona)
            heard_ids = {message.id for message in call.heard}
            call.heard = (*(m for m in overheard if m.id not in heard_ids), *call.heard)
        note_room = min(_NOTE_TOKENS, frame.room // 4)
        around = surroundings(self.log, call, besides=window.message_ids)
        heard = list(heapq.merge(around.talk, call.heard, key=lambda message: message.time))
        heard = [m for m in heard if not (call.for_child and is_unfitting(m.data.text))]
        said = clipped(spoken(heard), frame.room - note_room - 20)
        window = window.with_room_for(estimate_tokens(said) + 20, frame)

        message_ids = tuple(message.id for message in (*around.talk, *call.heard))
        # Asked outright, she is reminded even of what her window holds: small models overlook it.
        seen = frozenset() if asks_about_self(call.last.data.text) else window.message_ids
        hits = self._recalled(call, exclude=seen.union(message_ids))
        hits = [hit for hit in hits if not (call.for_child and is_unfitting(hit.text))]
        note: list[str] = []
        fresh = [line for line in _context(call.last.data, hits) if line not in window.noted]
        fresh += lore_lines(persona, said, window, frame)
        cues, feeling = self._cues(call, hits, window)
        if call.notes and not is_tender(window):
            # What she has just looked up outranks a cue to say that she does not know.
            cues, call.first_words = [line for line in cues if line not in _NOT_KNOWN], ""
        cues += [f"They sound {call.last.data.manner}."] * bool(call.last.data.manner)
        around_her = around.lines + sight_lines(self.store, self.log, call, window)
        found = [line for line in call.notes if not (call.for_child and is_unfitting(line))]
        found = _shortened(found, cues, said, frame.room)
        for line in fresh + around_her + cues:
            turn = Exchange(with_note([*note, line, *found], said))
            if turn.tokens <= frame.room and not (call.for_child and is_unfitting(line)):
                note.append(line)
        note += found
        exchange = Exchange(with_note(note, said), "", message_ids, frozenset(note))
        window = window.with_room_for(exchange.tokens, frame)
        prompt = window.prompt(frame, exchange.said)

        call.window, call.exchange = window, exchange
        call.pictures = call.pictures or around.pictures
        call.trace = Trace(
            model=model.name,
            prompt_tokens=opening_tokens(frame.opening)
            + sum(each.tokens for each in (*window.exchanges, exchange)),
            prompt_hash=derive_id(json.dumps(prompt)),
            feeling=feeling,
            recalled=tuple(Recalled(id=hit.id, score=round(hit.score, 3)) for hit in hits),
        )
        return prompt

    def _recalled(self, call: Call, exclude: frozenset[str]) -> list[Hit]:
        message = call.last.data
        return self.recall.relevant(
            " ".join(owed.data.text for owed in call.owed),
            scope=self.store.people().scope(message.audience, message.account),
            speaker=message.account,
            now=call.last.time,
            exclude=exclude,
        )

    def _cues(
        self, call: Call, hits: list[Hit], window: Window
    ) -> tuple[list[str], Feeling | None]:
        """The lines of her note that come from this message and her mind."""
        text, persona = call.last.data.text, self.persona()
        (felt,) = self.emotions.read([text])
        cue = cue_for(text, felt, persona, recalled=bool(hits), tender=is_tender(window))
        lines = self._overview(call.last)
        heard = Heard(call.last, felt)
        voice = inner_voice(self.store, self.nature(), heard, window, is_cued=bool(cue or lines))
        tag = (cue and cue.emotion) or voice.tag
        call.tags = (tag,) if tag else persona.emotions
        # Told to say so, a small model still makes an answer up.
        call.first_words = "I don't know" * (cue is UNKNOWN and not (lines or voice.answers))
        if not (lines or voice.answers):
            lines = [time_line(call.last.time)] * asks_the_time(text) + ([cue.note] if cue else [])
        elif cue and is_tender(window):
            lines = [*lines, cue.note]
        return voice.lines + lines, voice.feeling

    def _overview(self, event: Event[Message]) -> list[str]:
        """What answers a question about her memory as a whole."""
        message, people = event.data, self.store.people
        if asks_for_important(message.text):
            scope = people().scope(message.audience, message.account)
            memories = listed_memories(self.store, limit=5, important=True, scope=scope)
            return [
                memory_line("message", m["user"], m["text"], datetime.fromisoformat(m["time"]))
                for m in memories
            ]
        since = mood_asked_since(message.text, event.time)
        if since is None or not is_private(message.audience):
            return []
        days = (event.time - since).days
        by: Period = "day" if days <= 7 else "week" if days <= 45 else "month"
        return [
            mood_line(feelings(self.store, people().accounts(message.account), since=since, by=by))
        ]


def _shortened(lines: list[str], cues: list[str], said: str, room: int) -> list[str]:
    """What her tools gave, with the longest lines clipped until it fits beside the cues."""
    kept, most = lines, room
    while kept and Exchange(with_note([*cues, *kept], said)).tokens > room:
        most = most * 9 // 10
        kept = [clipped(line, most) for line in lines] if most >= _SHORTEST_LINE else kept[:-1]
    return kept


def _context(message: Message, hits: list[Hit]) -> list[str]:
    """The lines of her note that a window needs only once."""
    lines = [company_line(message.user)] * (is_private(message.audience) and message.user != OWNER)
    lines += spoken_lines(message)
    return lines + [memory_line(hit.kind, hit.user, hit.text, hit.time) for hit in hits]
