"""Samples are float32 from -1 to 1 here, and 16-bit on the wire."""

import numpy as np
from numpy.typing import NDArray

Samples = NDArray[np.float32]


def silence(count: int) -> Samples:
    return np.zeros(count, np.float32)


def from_pcm(pcm: bytes) -> Samples:
    return np.frombuffer(pcm, "<i2", len(pcm) // 2).astype(np.float32) / np.float32(32768)


def to_pcm(samples: Samples) -> bytes:
    return (samples * 32768).clip(-32768, 32767).astype("<i2").tobytes()


class Blocks:
    """Cuts a stream into blocks of one size."""

    def __init__(self, size: int) -> None:
        self.size = size
        self.rest = silence(0)

    def add(self, samples: Samples) -> list[Samples]:
        joined = np.concatenate([self.rest, samples])
        whole = len(joined) - len(joined) % self.size
        self.rest = joined[whole:]
        return list(joined[:whole].reshape(-1, self.size))


class Resampler:
    """For a stream, with a row for each of one or two channels."""

    def __init__(self, source: int, target: int, *, channels: int = 1) -> None:
        import av

        self._source, self._channels = source, channels
        self._layout = "mono" if channels == 1 else "stereo"
        self._frame = av.AudioFrame.from_ndarray
        self._resampler = av.AudioResampler("fltp", self._layout, target)

    def add(self, rows: Samples | None) -> Samples:
        """None ends the stream, and gives what the filter still holds."""
        frame = None
        if rows is not None:
            frame = self._frame(np.ascontiguousarray(rows), "fltp", self._layout)
            frame.sample_rate = self._source
        parts = [part.to_ndarray() for part in self._resampler.resample(frame)]
        return np.concatenate([np.zeros((self._channels, 0)), *parts], axis=1, dtype=np.float32)


def resampled(samples: Samples, source: int, target: int) -> Samples:
    if source == target or not len(samples):
        return samples
    resampler = Resampler(source, target)
    return np.concatenate([resampler.add(samples[None]), resampler.add(None)], axis=1).ravel()
