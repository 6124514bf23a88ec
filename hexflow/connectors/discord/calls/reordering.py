"""Puts one speaker's packets back in order. Only a gap makes any of them wait."""

PATIENCE_SECONDS = 0.1

_CYCLE = 1 << 16
_FARTHEST = 500
_MOST_MADE_UP = 10


class Reordering:
    def __init__(self) -> None:
        self._next: int | None = None
        self._waiting: dict[int, tuple[float, bytes]] = {}

    def add(self, sequence: int, frame: bytes, *, at: float) -> None:
        """One that comes twice, or after its turn, is dropped."""
        if self._next is None or abs(_ahead(sequence, self._next)) > _FARTHEST:
            # The sender has begun to count anew.
            self._next, self._waiting = sequence, {}
        if (ahead := _ahead(sequence, self._next)) >= 0:
            self._waiting.setdefault(self._next + ahead, (at, frame))

    def due(self, at: float) -> list[bytes | None]:
        """The frames whose turn has come, with None for one that is given up."""
        frames: list[bytes | None] = []
        while self._waiting and self._next is not None:
            first = min(self._waiting)
            if first > self._next:
                if at - min(since for since, _ in self._waiting.values()) < PATIENCE_SECONDS:
                    break
                frames += [None] * min(first - self._next, _MOST_MADE_UP)
            frames.append(self._waiting.pop(first)[1])
            self._next = first + 1
        return frames


def _ahead(sequence: int, of: int) -> int:
    return (sequence - of + _CYCLE // 2) % _CYCLE - _CYCLE // 2
