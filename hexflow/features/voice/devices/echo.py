"""Takes what the speaker plays out of what the microphone hears."""

import numpy as np

from hexflow.features.voice.devices.samples import Blocks, Samples, silence
from hexflow.schemas.voice import RATE

_FRAME = RATE // 100
_LONGEST_ECHO_FRAMES = 100
_LESSON_FRAMES = 150
"""The opening sound, and half a second for its echo."""
_REHEARSALS = 8
_OPENING_LEVEL = 0.05
_LOWEST_HERTZ = 200


def opening_sound(rate: int) -> Samples:
    """A second's soft rush. It holds every pitch, so its echo shows the filter the whole room."""
    spectrum = np.fft.rfft(np.random.default_rng(0).normal(size=rate))
    hertz = np.arange(len(spectrum))
    pink = spectrum / np.sqrt(np.maximum(hertz, _LOWEST_HERTZ)) * (hertz < RATE / 2)
    rush = np.fft.irfft(pink, rate)
    return np.asarray(rush / rush.std() * _OPENING_LEVEL * np.sqrt(np.hanning(rate)), np.float32)


class EchoCanceller:
    """For a stream that begins with `opening_sound`."""

    def __init__(self) -> None:
        from pywebrtc_audio import AudioProcessor

        self._processor = AudioProcessor(sample_rate=RATE, echo_cancellation=True)
        self._heard, self._played = Blocks(_FRAME), Blocks(_FRAME)
        self._quiet_frames = 0
        self._lesson: list[tuple[Samples, Samples]] = []
        self._knows_the_room = False

    def clean(self, heard: Samples, played: Samples) -> Samples:
        """Both cover the same stretch of time. The lesson's sound comes all at once, at its end."""
        frames = zip(self._heard.add(heard), self._played.add(played), strict=True)
        return np.concatenate([silence(0), *(self._clean_frame(*pair) for pair in frames)])

    def _clean_frame(self, heard: Samples, played: Samples) -> Samples:
        if not self._knows_the_room:
            return self._learn(heard, played)
        self._quiet_frames = 0 if played.any() else self._quiet_frames + 1
        # While she is silent, the filter would only cost time. It keeps what it has learned.
        if self._quiet_frames > _LONGEST_ECHO_FRAMES:
            return heard
        return self._processor.process(heard, played)

    def _learn(self, heard: Samples, played: Samples) -> Samples:
        self._lesson.append((heard, played))
        if len(self._lesson) < _LESSON_FRAMES:
            return silence(0)
        # For its first seconds of sound, WebRTC's filter lets a loud echo through and mutes a soft
        # voice. Hearing the same lesson again gets it past them before she says a word.
        all_heard, all_played = np.concatenate(self._lesson, axis=1)
        for _ in range(_REHEARSALS):
            cleaned = self._processor.process(all_heard, all_played)
        self._lesson, self._knows_the_room = [], True
        return cleaned
