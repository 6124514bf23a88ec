"""Speaks each piece of a reply while the model writes the next."""

import asyncio
import base64
from collections.abc import Iterable
from concurrent.futures import Future
from dataclasses import dataclass

from hexflow.features.voice.aloud.pieces import next_end
from hexflow.features.voice.aloud.speakable import speakable
from hexflow.features.voice.models import VoiceModels
from hexflow.schemas.event import Event, Payload, derive_id, holds
from hexflow.schemas.talk import Partial, Reply
from hexflow.schemas.voice import RATE, Sound, Turn
from hexflow.stream.pool import Pool


@dataclass
class _Reading:
    draft: Event[Partial]
    spoken: str = ""
    number: int = 0
    running: Future[Sound] | None = None
    is_over: bool = False


class Voicer:
    """One reply a conversation. Only the dataflow's thread touches this state."""

    def __init__(self, models: VoiceModels, pool: Pool) -> None:
        self._models = models
        self._pool = pool
        self._readings: dict[str, _Reading] = {}

    def on_events(self, events: Iterable[Event[Payload]]) -> list[Event[Payload]]:
        for event in events:
            reading = self._readings.get(event.key)
            current = reading.draft.data.reply_id if reading else None
            if holds(event, Partial) and event.data.aloud:
                if reading is None or current != event.data.reply_id:
                    reading = self._readings[event.key] = _Reading(event)
                reading.draft = event
                self._go_on(reading)
            elif reading and current == _stopped(event):
                reading.is_over = True
                if reading.running:
                    reading.running.cancel()
        return []

    def on_result(self, result: Future[Sound]) -> list[Event[Payload]]:
        for reading in self._readings.values():
            if reading.running is result and not reading.is_over:
                sound, draft = result.result(), reading.draft
                reading.running, reading.is_over = None, sound.last
                self._go_on(reading)
                sound_id = derive_id(Sound.TYPE, sound.reply_id, str(sound.number))
                return [Event(sound_id, draft.time, draft.key, sound, draft.caused_by)]
        return []

    def _go_on(self, reading: _Reading) -> None:
        draft = reading.draft.data
        if reading.running or reading.is_over:
            return
        # After a failure of the model, the text starts over.
        start = len(reading.spoken) if draft.text.startswith(reading.spoken) else 0
        end = next_end(draft.text, start, finished=draft.last)
        if end is None and not draft.last:
            return
        end = end or len(draft.text)
        silent = Sound(
            reply_id=draft.reply_id,
            number=reading.number,
            text=draft.text[start:end],
            start=start,
            pcm="",
            rate=RATE,
            mouth=(),
            emotion=draft.emotion,
            last=draft.last and not draft.text[end:].strip(),
        )
        reading.spoken, reading.number = draft.text[:end], reading.number + 1
        reading.running = self._pool.start(self._speak(silent))

    async def _speak(self, silent: Sound) -> Sound:
        """If it fails, the piece still goes out, so that its text is shown and the turn ends."""
        try:
            if not (words := speakable(silent.text)):
                return silent
            speaker = await asyncio.shield(self._models.speaker())
            spoken = await asyncio.to_thread(speaker.speak, words, silent.emotion)
        except Exception as error:
            self._models.failed("speak", error)
            return silent
        pcm = base64.b64encode(spoken.pcm).decode()
        return silent.model_copy(update={"pcm": pcm, "rate": spoken.rate, "mouth": spoken.mouth})


def _stopped(event: Event[Payload]) -> str:
    """The id of the reply that this event cuts short, if any."""
    if holds(event, Turn) and event.data.state == "interrupted":
        return event.data.reply_id
    return event.id if holds(event, Reply) and event.data.outcome != "answered" else ""
