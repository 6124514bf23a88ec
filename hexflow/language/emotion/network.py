"""A small convolutional network over word pieces, and the file that holds it."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]


@dataclass(frozen=True)
class Network:
    """Gives the chance of each label, then how pleasant and how unpleasant the text is.

    The last row of each matrix is its bias.
    """

    pieces: Sequence[str]
    vectors: NDArray[np.int8]
    scales: Floats
    convolutions: tuple[Floats, ...]
    head: Floats
    thresholds: Floats

    def chances(self, numbers: Sequence[int]) -> Floats:
        rows = np.array(numbers)
        state = self.vectors[rows] * self.scales[rows, None]
        pooled = []
        for depth, kernel in enumerate(self.convolutions):
            state = _convolve(state, kernel, reach=2**depth)
            pooled.append(state.max(axis=0))
        pooled.append(state.sum(axis=0) / len(rows))
        logits = np.concatenate(pooled) @ self.head[:-1] + self.head[-1]
        chances: Floats = 0.5 + 0.5 * np.tanh(logits / 2)  # A sigmoid that cannot overflow.
        return chances

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path, allow_pickle=False) as file:
            kernels = sorted(name for name in file.files if name.startswith("convolution"))
            return cls(
                pieces=file["pieces"].tobytes().decode().split("\n"),
                vectors=file["vectors"],
                scales=file["scales"],
                convolutions=tuple(file[name].astype(np.float32) for name in kernels),
                head=file["head"],
                thresholds=file["thresholds"],
            )

    def save(self, path: Path) -> None:
        kernels = {f"convolution{n}": k.astype(np.float16) for n, k in enumerate(self.convolutions)}
        np.savez(
            path,
            allow_pickle=False,
            pieces=np.frombuffer("\n".join(self.pieces).encode(), np.uint8),
            vectors=self.vectors,
            scales=self.scales,
            head=self.head,
            thresholds=self.thresholds,
            **kernels,
        )


def _convolve(state: Floats, kernel: Floats, *, reach: int) -> Floats:
    """Mix each piece with those `reach` places before and after it."""
    length, width = state.shape
    windows = np.zeros((length, 3, width), np.float32)
    windows[reach:, 0] = state[:-reach]
    windows[:, 1] = state
    windows[:-reach, 2] = state[reach:]
    # Row by row, since one matrix product would wake BLAS's threads, which stall on busy cores.
    mixed = (windows.reshape(length, 1, -1) @ kernel[:-1])[:, 0]
    active: Floats = np.maximum(mixed + kernel[-1], 0)
    return active
