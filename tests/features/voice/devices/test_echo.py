"""Her speech reaches the microphone 100 ms late, at a third of its level."""

import asyncio
from datetime import UTC

import numpy as np
import pytest

from hexflow.features.voice.devices.echo import EchoCanceller, opening_sound
from hexflow.features.voice.devices.line import AudioLine, Participant
from hexflow.features.voice.devices.samples import silence
from hexflow.features.voice.hearing.detector import FRAME, VoiceDetector
from hexflow.features.voice.models import VoiceModels
from hexflow.schemas.voice import RATE, Played, Sound, Turn
from tests.fakes.llm_server import Hang
from tests.harness import soon

HERS = (
    "The harbour was quiet that morning, and the boats lay still. Nobody had come down to the "
    "water yet, so I counted the gulls instead. There were eleven of them."
)


@pytest.fixture(scope="module")
def played(spoken):
    return np.concatenate([opening_sound(RATE), silence(RATE), spoken(HERS), silence(RATE)])


def microphone(played, other=(), *, at=0, echo=1 / 3):
    heard = np.roll(played, RATE // 10) * echo
    heard += np.random.default_rng(0).normal(0, 0.001, len(heard))
    heard[int(at * RATE) :][: len(other)] += other
    return heard


def cleaned(heard, played):
    echo, cuts = EchoCanceller(), range(317, len(heard), 317)
    pairs = zip(np.split(heard, cuts), np.split(played, cuts), strict=True)
    return np.concatenate([echo.clean(*pair) for pair in pairs])


def frames_of_speech(samples):
    detector = VoiceDetector()
    frames = samples[: len(samples) // FRAME * FRAME].reshape(-1, FRAME)
    return sum(detector.chance(frame) >= 0.5 for frame in frames)


@pytest.mark.parametrize("louder", [1, 3])
def test_her_echo_is_not_speech(played, louder):
    heard = microphone(played) * louder

    assert frames_of_speech(heard) > 150
    assert frames_of_speech(cleaned(heard, played)) == 0


@pytest.mark.parametrize("echo", [0, 1 / 3])
@pytest.mark.parametrize("at", [2.2, 2.8])
def test_a_voice_is_heard_over_her_first_words(played, spoken, at, echo):
    words = spoken("Wait a moment!", pitch=0.85) / 2
    heard = microphone(played, words[np.argmax(abs(words) > 0.02) :], at=at, echo=echo)

    start = int(at * RATE)
    assert frames_of_speech(cleaned(heard, played)[start : start + RATE // 4]) >= 3


@pytest.mark.parametrize("echo", [0, 1 / 3])
def test_words_over_the_opening_sound_are_kept(played, spoken, echo):
    words = spoken("Good morning, Hex.", pitch=0.85) / 2
    heard = microphone(played, words, at=0.1, echo=echo)

    assert frames_of_speech(cleaned(heard, played)[: 2 * RATE]) >= 0.9 * frames_of_speech(words)


async def test_another_voice_saying_stop_interrupts_her(hex, llm, spoken, played):
    llm.script([HERS, Hang()])
    caller = Participant("owner", "owner", UTC, "")
    line, hub = AudioLine(caller), hex.engine.hub
    await hex.engine.part(VoiceModels).ready("")

    def speech(kind):
        return [e.data for e in hex.events("speech.chunks") if isinstance(e.data, kind)]

    async def hear(samples):
        for piece in line.hear(samples):
            hub.pass_on(piece)
            await asyncio.sleep(0.005)

    await hear(np.concatenate([spoken("Tell me a story.", pitch=0.9), silence(2 * RATE)]))
    first, *_ = await soon(lambda: speech(Sound))
    hub.pass_on(caller.report(Played(reply_id=first.reply_id, characters=0)))
    await soon(lambda: speech(Turn)[-1].state == "speaking")
    await hear(cleaned(microphone(played, spoken("Stop!", pitch=0.85), at=7), played))
    reply, *_ = await soon(lambda: hex.events("replies"))
    await soon(lambda: len(hex.events("messages")) > 1)

    assert reply.data.outcome == "interrupted"
    assert [event.data.text.lower().strip(".!") for event in hex.events("messages")[1:]] == ["stop"]


def test_a_line_is_cut_into_numbered_pieces_and_keeps_the_rest_for_its_end():
    line = AudioLine(Participant("owner", "owner", UTC, ""))

    events = [*line.hear(silence(1000)), *line.hear(silence(1051)), line.end()]

    pieces = [(event.data.number, len(event.data.pcm), event.data.last) for event in events]
    assert pieces == [(0, 2732, False), (1, 2732, False), (2, 8, True)]


def test_a_line_sends_each_frame_by_itself_during_a_turn():
    line = AudioLine(Participant("owner", "owner", UTC, ""))
    assert line.hear(silence(FRAME)) == []

    line.pace(in_a_turn=True)

    assert len(line.hear(silence(FRAME))) == 2
