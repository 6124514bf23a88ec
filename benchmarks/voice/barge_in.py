"""How soon a voice is found over her own echo, in simulated rooms, from her first words on."""

import itertools

import numpy as np

from benchmarks.targets import Row, at_most
from benchmarks.voice.overhead import chances, phrases
from hexflow.features.voice.devices.echo import EchoCanceller, opening_sound
from hexflow.features.voice.devices.samples import resampled, silence
from hexflow.features.voice.speaking.files import PIPER_VOICE, piper_model
from hexflow.features.voice.speaking.piper import Piper
from hexflow.features.voice.speaking.prosody import prosody_of
from hexflow.features.voice.utterances import FRAME, Segmenter
from hexflow.schemas.voice import RATE

HERS = (
    "You left the kettle on again, and I had to watch it suffer. Sit down before you break "
    "something else, and tell me how the day went.",
    "Trains are only late because people keep believing in timetables. Walk next time, if your "
    "legs still remember how it is done.",
)
# The echo's gain, then its delay and the room's reverberation in seconds.
ROOMS = {
    "headphones": (0, 0.04, 0.2),
    "a faint echo": (0.1, 0.08, 0.3),
    "a usual echo": (0.33, 0.1, 0.3),
    "a late echo in a bare room": (0.33, 0.22, 0.5),
    "an echo twice as loud as the voice": (1, 0.06, 0.3),
}
BEGINS = 2
INTO_HER_SPEECH = (0.2, 0.5, 0.9, 1.4, 2.5, 4)
LEVEL = 0.05
NEVER = 1500


def microphone(played, gain, delay, reverberation):
    """The speaker distorts a little, and the microphone hisses."""
    chance, length = np.random.default_rng(0), int(reverberation * RATE)
    tail = chance.normal(size=length) * np.logspace(0, -3, length)
    path = np.concatenate([np.zeros(int(delay * RATE)), [1], tail / np.linalg.norm(tail) / 2])
    size = len(played) + len(path)
    echo = np.fft.irfft(np.fft.rfft(np.tanh(played), size) * np.fft.rfft(path, size), size)
    heard = gain * echo[: len(played)] / np.linalg.norm(path)
    return (heard + chance.normal(0, 0.001, len(played))).astype(np.float32)


def until_speech(samples):
    """In ms, as `hear` would find it."""
    segmenter = Segmenter()
    for chance in chances(samples):
        if segmenter.push(silence(0), chance, None):
            return 1000 * segmenter.count * FRAME / RATE
    return None


def attempt(played, room, clip, at):
    """With her echo cancelled, and with her silent."""
    start, lead = int((BEGINS + at) * RATE), 16 * FRAME
    played = played[: start + NEVER * RATE // 1000]
    voice = np.zeros_like(played)
    voice[start:] = clip[: len(played) - start] * LEVEL / clip.std()
    cleaned = EchoCanceller().clean(microphone(played, *room) + voice, played)
    for heard in (cleaned, microphone(0 * played, *room) + voice):
        found = until_speech(heard[start - lead :])
        yield found - 1000 * lead / RATE if found else NEVER


def barge_in(run):
    clips = itertools.cycle(list(itertools.islice(phrases(run.dataset("speech")), 12)))
    piper, replies = Piper(piper_model(PIPER_VOICE, print)), []
    for text in HERS[: run.size(2, quick=1)]:
        samples, rate = piper(text, prosody_of(""))
        speech = resampled(samples * (0.6 / abs(samples).max()), rate, RATE)
        replies.append(np.concatenate([opening_sound(RATE), silence((BEGINS - 1) * RATE), speech]))
    for name, room in ROOMS.items():
        tries = itertools.product(replies, INTO_HER_SPEECH)
        ours, alone = np.transpose([[*attempt(hers, room, next(clips), at)] for hers, at in tries])
        yield Row(f"Found, {name}, median, ms", np.median(ours), np.median(alone))
        yield Row(f"Found, {name}, at worst, ms", max(ours), max(alone), at_most(250))
        heard = [microphone(hers, *room) for hers in replies]
        cleaned = [EchoCanceller().clean(*pair) for pair in zip(heard, replies, strict=True)]
        fooled, raw = (sum(bool(until_speech(s)) for s in each) for each in (cleaned, heard))
        yield Row(f"Replies that stop themselves, {name}", fooled, raw, at_most(0))
