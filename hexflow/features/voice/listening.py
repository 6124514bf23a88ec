"""Turns sound into messages, and decides when someone has taken the floor from her."""

import asyncio
import base64
from collections.abc import Awaitable, Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import TYPE_CHECKING

import numpy as np

from hexflow.features.voice.floor import Floor
from hexflow.features.voice.models import VoiceModels
from hexflow.features.voice.utterances import (
    END_OF_A_SENTENCE,
    FIRST_PAUSE,
    FRAME,
    FRAMES_PER_SECOND,
    Samples,
    Segmenter,
    Utterance,
)
from hexflow.language.english.utterances import (
    has_wake_word,
    is_backchannel,
    is_her_echo,
    says_her_name,
    sounds_unfinished,
)
from hexflow.schemas.event import Event, Payload, holds
from hexflow.schemas.talk import MAX_MESSAGE_CHARACTERS, Message, message_event
from hexflow.schemas.voice import SOURCE, Audio
from hexflow.stream.keyed import KeyedState, Tasks

if TYPE_CHECKING:
    from hexflow.features.voice.hearing.doze import Doze
    from hexflow.features.voice.hearing.manner import Backdrop

_TOO_LONG_FOR_A_NOD = int(1.5 * FRAMES_PER_SECOND)
_STAYS_AWAKE = timedelta(seconds=30)
_EXCHANGE_LASTS = timedelta(seconds=8)
_LINE_LASTS = timedelta(minutes=1)

ReadAhead = Callable[[Event[Message]], Awaitable[None]]


@dataclass(eq=False)
class _Line:
    latest: Event[Audio]
    detector: "Doze"
    backdrop: "Backdrop"
    segmenter: Segmenter = field(default_factory=Segmenter)
    left_over: Samples = field(default_factory=lambda: np.zeros(0, np.float32))
    undecided: list[Utterance] = field(default_factory=list)
    over_her: set[Utterance] = field(default_factory=set)
    asides: set[Utterance] = field(default_factory=set)
    """Talk among others in a call. She does not wait for it, though it may yet name her."""
    follow_ups: set[Utterance] = field(default_factory=set)
    engaged_at: datetime | None = None

    @property
    def is_still(self) -> bool:
        audio = self.latest.data
        has_no_voice = self.detector.is_asleep or audio.kind != "voice" or audio.last
        return has_no_voice and not self.undecided


class Listener(KeyedState[Event[Payload], Event[Payload]]):
    """Listens to the lines of one conversation."""

    def __init__(
        self,
        models: VoiceModels,
        name: Callable[[str], str],
        read_ahead: ReadAhead | None,
        one_at_a_time: asyncio.Lock,
        conversation: str,
        tasks: Tasks,
    ) -> None:
        self._models = models
        self._name = name
        self._read_ahead = read_ahead
        self._one_at_a_time = one_at_a_time
        self._tasks = tasks
        self._lines: dict[str, _Line] = {}
        self._floor = Floor(conversation)
        self._running: dict[Utterance, Future[tuple[str, str]]] = {}

    @property
    def is_idle(self) -> bool:
        """Nobody is speaking, and she has nothing to say that they could interrupt."""
        return not self._floor.is_engaged and all(line.is_still for line in self._lines.values())

    def on_items(self, items: Sequence[Event[Payload]]) -> list[Event[Payload]]:
        outputs: list[Event[Payload]] = []
        for event in items:
            if holds(event, Audio):
                try:
                    self._hear(event)
                except Exception as error:
                    self._models.failed("hear", error)
            elif self._lines:
                self._floor.follow(event)
            outputs += self._decide(event.time)
        return outputs

    def on_result(self, result: Future[tuple[str, str]]) -> list[Event[Payload]]:
        for line in self._lines.values():
            for utterance in line.undecided:
                if self._running.get(utterance) is result:
                    del self._running[utterance]
                    utterance.text, utterance.manner = result.result()
                    return self._decide(line.latest.time)
        return []

    def _hear(self, event: Event[Audio]) -> None:
        audio = event.data
        line = self._lines.get(audio.line) or self._open(event)
        line.latest = event
        if audio.withdrawn:
            self._discard(line)
            return
        fresh = np.frombuffer(base64.b64decode(audio.pcm), "<i2") / 32768
        samples = np.concatenate([line.left_over, fresh], dtype=np.float32)
        whole = len(samples) - len(samples) % FRAME
        line.left_over = samples[whole:]
        for frame in samples[:whole].reshape(-1, FRAME):
            chance = line.detector.chance(frame) if audio.kind == "voice" else 0
            line.backdrop.hear(frame, chance >= 0.5)
            for utterance in line.segmenter.push(frame, chance, audio.held):
                self._attend(line, utterance)
        for utterance in line.segmenter.close() if audio.last else ():
            self._attend(line, utterance)

    def _discard(self, line: _Line) -> None:
        for utterance in line.undecided:
            if running := self._running.pop(utterance, None):
                running.cancel()
        self._lines[line.latest.data.line] = _Line(line.latest, line.detector, line.backdrop)

    def _open(self, event: Event[Audio]) -> _Line:
        from hexflow.features.voice.hearing.detector import VoiceDetector
        from hexflow.features.voice.hearing.doze import Doze
        from hexflow.features.voice.hearing.manner import Backdrop

        self._lines = {
            name: line
            for name, line in self._lines.items()
            if event.time - line.latest.time < _LINE_LASTS or line.undecided
        }
        line = _Line(event, Doze(VoiceDetector().chance), Backdrop())
        self._lines[event.data.line] = line
        return line

    def _attend(self, line: _Line, utterance: Utterance) -> None:
        floor = self._floor
        if utterance not in line.undecided:
            line.undecided.append(utterance)
            if _is_in_exchange(line, floor):
                line.follow_ups.add(utterance)
            elif line.latest.data.others and not floor.is_audible:
                line.asides.add(utterance)
        if floor.hers and utterance not in line.asides:
            line.over_her.add(utterance)
        # Frames may come in pairs, so waiting for the last one would often cost two.
        is_paused = utterance.is_closed or utterance.quiet >= FIRST_PAUSE - 1
        if not is_paused and (outdated := self._running.pop(utterance, None)):
            outdated.cancel()
        if is_paused and utterance.text is None and utterance not in self._running:
            self._running[utterance] = self._tasks.start(self._transcribe(utterance.samples()))
        if self._read_ahead and not utterance.quiet and utterance.voiced >= utterance.next_draft:
            # Seldom, since the last transcription must wait for one that is under way.
            utterance.next_draft = 4 * utterance.voiced
            if not (utterance in line.over_her or self._must_call(line, utterance)):
                self._tasks.start(self._draft(self._read_ahead, line, utterance.samples()))

    async def _draft(self, read_ahead: ReadAhead, line: _Line, samples: Samples) -> None:
        """The model reads her note on the words so far while the person goes on speaking."""
        text, manner = await self._transcribe(samples)
        if text:
            await read_ahead(_message(line, "draft", text, manner, line.backdrop.kind))

    async def _transcribe(self, samples: Samples) -> tuple[str, str]:
        from hexflow.features.voice.hearing.manner import Manner

        async with self._one_at_a_time:
            try:
                # A load that is cancelled would be made again.
                recogniser = await asyncio.shield(self._models.recogniser())
                text, manner = await asyncio.gather(
                    asyncio.to_thread(recogniser.transcribe, samples),
                    asyncio.to_thread(Manner, samples),
                )
                return text.strip(), manner.of(text.strip())
            except Exception as error:
                self._models.failed("hear", error)
                return "", ""

    def _decide(self, at: datetime) -> list[Event[Payload]]:
        outputs: list[Event[Payload]] = []
        floor, lines = self._floor, list(self._lines.values())
        for line in lines:
            if floor.is_engaged:
                line.engaged_at = line.latest.time
            while line.undecided and _is_over(line.undecided[0], line.latest.data):
                outputs += self._take(line, line.undecided.pop(0), floor, lines)
            if any(each.voiced > _TOO_LONG_FOR_A_NOD for each in line.over_her):
                outputs += floor.interrupt(at)
        has_hung_up = all(n.latest.data.last for n in lines if n.latest.data.kind == "voice")
        if lines and has_hung_up and floor.is_audible:
            outputs += floor.interrupt(at)
        floor.is_listening = any(not line.asides.issuperset(line.undecided) for line in lines)
        return outputs + floor.news(at)

    def _take(
        self, line: _Line, utterance: Utterance, floor: Floor, lines: list[_Line]
    ) -> list[Event[Payload]]:
        text, audio, at = utterance.text or "", line.latest.data, line.latest.time
        was_over_her = utterance in line.over_her
        must_call = self._must_call(line, utterance) and not (
            audio.others and has_wake_word(text, self._name(audio.character))
        )
        for marked in (line.over_her, line.asides, line.follow_ups):
            marked.discard(utterance)
        if line.segmenter.open is utterance:
            line.segmenter.close()
        is_deliberate = audio.held is not None
        leaves_her_be = (floor.hers and is_backchannel(text)) or is_her_echo(text, floor.last_text)
        if was_over_her and leaves_her_be and not is_deliberate:
            return []
        if not text:
            return []
        if must_call and not says_her_name(text, self._name(audio.character)):
            if not (floor.is_engaged or is_backchannel(text)):
                # The talk has moved on, and what her partner says next answers this.
                floor.partner = ""
            return []
        backdrop = next(filter(None, (each.backdrop.kind for each in lines)), "")
        event = _message(line, str(utterance.start), text, utterance.manner, backdrop)
        floor.asked(event.id, by=audio.line)
        return [*floor.interrupt(at), event]

    def _must_call(self, line: _Line, utterance: Utterance) -> bool:
        """Whether it is for her only if it calls her."""
        audio = line.latest.data
        if audio.others is not None:
            return audio.others > 0 and utterance not in line.follow_ups
        is_awake = line.engaged_at and line.latest.time - line.engaged_at < _STAYS_AWAKE
        return self._models.settings.wake_by_name and not (is_awake or audio.held is not None)


def _message(line: _Line, name: str, text: str, manner: str, backdrop: str) -> Event[Message]:
    audio = line.latest.data
    message = Message(
        **audio.model_dump(include={"conversation", "audience", "account", "user"}),
        source=SOURCE,
        source_id=f"{audio.line}-{name}",
        text=text[:MAX_MESSAGE_CHARACTERS],
        manner=manner,
        backdrop=backdrop,
    )
    return message_event(message, at=line.latest.time)


def _is_in_exchange(line: _Line, floor: Floor) -> bool:
    is_fresh = line.engaged_at is not None and line.latest.time - line.engaged_at < _EXCHANGE_LASTS
    return floor.partner == line.latest.data.line and (floor.is_engaged or is_fresh)


def _is_over(utterance: Utterance, audio: Audio) -> bool:
    if utterance.text is None or utterance.is_closed:
        return utterance.text is not None
    is_whole = utterance.quiet >= END_OF_A_SENTENCE and not sounds_unfinished(utterance.text)
    return is_whole and not audio.held
