"""From the end of speech to her first sound, by stage, beside the same models one after the other.

uv run python -m benchmarks.voice [--scripted]

The utterances are Piper's, of about 3 s, and are sent in real time. `--scripted` puts an instant
model in the place of the real one.
"""

import asyncio
import base64
import itertools
import statistics
import sys
import tempfile
import time
from datetime import UTC, datetime
from pathlib import Path

import numpy as np

from benchmarks.conversation.watching import whole_text
from hexflow.features.voice.aloud.speakable import speakable
from hexflow.features.voice.utterances import END_OF_A_SENTENCE, FRAMES_PER_SECOND
from hexflow.reply.speech import speech_in
from hexflow.schemas.event import Event
from hexflow.schemas.voice import RATE, Audio, Played, Sound
from tests.fakes.llm_server import ScriptedLlm
from tests.harness import InProcess

KEY = "private:owner"
CHUNK = 1024
LINES = [
    "Hello there, I have just come home from work.",
    "What do you think I should cook for dinner tonight?",
    "The bus was late again this morning, of course.",
    "Can you think of a good game for a rainy day?",
    "I spent the whole afternoon fixing my bicycle.",
    "Which band would you put on for a long drive?",
    "My neighbour has started to learn the trumpet.",
]


class Microphone:
    def __init__(self, log):
        self._log, self._numbers = log, itertools.count()
        self._hiss = np.random.default_rng(1).normal(0, 20, CHUNK)

    def send(self, data):
        self._log.append([Event(f"e{next(self._numbers)}", datetime.now(UTC), KEY, data)])

    async def play(self, samples, until=lambda: True):
        """The samples, and then a quiet room for as long as it takes."""
        began, place = time.perf_counter(), {"conversation": KEY, "audience": KEY}
        for start in itertools.count(0, CHUNK):
            if start >= len(samples) and until():
                return
            piece = samples[start : start + CHUNK]
            piece = (np.pad(piece, (0, CHUNK - len(piece))) + self._hiss).astype("<i2")
            await asyncio.sleep(began + (start + CHUNK) / RATE - time.perf_counter())
            pcm = base64.b64encode(piece.tobytes()).decode()
            self.send(Audio(**place, account="owner", user="owner", line="a", number=0, pcm=pcm))


def utterance(speaker, text):
    spoken = speaker.speak(text, "")
    samples = np.frombuffer(spoken.pcm, "<i2") * 0.7
    samples = samples[: np.flatnonzero(np.abs(samples) > 300)[-1]]
    times = np.arange(0, len(samples), spoken.rate / RATE)
    return np.interp(times, np.arange(len(samples)), samples)


async def through_hexflow(hex, microphone, samples):
    firsts, sounds = {}, []

    def note(event):
        firsts.setdefault(event.data.TYPE, time.perf_counter())
        if isinstance(event.data, Sound):
            sounds.append(event.data)

    with hex.engine.log.watch(note):
        ended = time.perf_counter() + len(samples) / RATE
        await microphone.play(samples, lambda: sounds and sounds[-1].last)
        microphone.send(Played(reply_id=sounds[-1].reply_id, characters=0, done=True))
        await microphone.play(np.zeros(RATE // 2))
    return [firsts[stage] - ended for stage in ("message", "reply.partial", "speech")]


async def one_after_the_other(hex, stream, call, samples):
    """The same wait for the end of the turn, and the same prompt with the last turn cached."""
    recogniser, speaker = await hex.engine.voice.recogniser(), await hex.engine.voice.speaker()
    began = time.perf_counter() - END_OF_A_SENTENCE / FRAMES_PER_SECOND
    recogniser.transcribe(np.pad(samples / 32768, RATE // 4).astype(np.float32))
    heard = time.perf_counter()
    output = await whole_text(stream(call[0], **call[1] | {"conversation": "bare"}))
    written = time.perf_counter()
    speaker.speak(speakable(speech_in(output, name="Hex", finished=True).text), "")
    return [heard - began, written - began, time.perf_counter() - began]


async def main(folder, url):
    sys.setswitchinterval(0.0005)
    hex = InProcess(folder, url)
    await hex.start(llm={"max_tokens": 60}, mind={"monologue": False, "beliefs": False})
    await hex.engine.voice.ready()
    await hex.engine.answerer.warm(KEY, None)
    stream, calls = hex.engine.llm.stream, []
    hex.engine.llm.stream = lambda chat, **how: calls.append((chat, how)) or stream(chat, **how)
    microphone, speaker = Microphone(hex.engine.log), await hex.engine.voice.speaker()
    spoken = [utterance(speaker, line) for line in LINES]
    ours = [await through_hexflow(hex, microphone, samples) for samples in spoken]
    plain = [
        await one_after_the_other(hex, stream, *pair) for pair in zip(calls, spoken, strict=True)
    ]
    print(f"{(await hex.engine.voice.recogniser()).name}, {(await hex.engine.llm.info()).name}")
    print("Median seconds from the end of speech to: the words, her text, her first sound")
    for name, rows in (("Hexflow", ours), ("One after the other", plain)):
        medians = (statistics.median(stage) for stage in zip(*rows[1:], strict=True))
        print(f"  {name:<20}", *(f"{seconds:5.2f}" for seconds in medians))
    await hex.stop()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, ScriptedLlm() as llm:
        llm.default = "[smug] Well, look who it is. I suppose that I can spare you a minute or two."
        asyncio.run(main(Path(scratch), llm.url if "--scripted" in sys.argv else None))
