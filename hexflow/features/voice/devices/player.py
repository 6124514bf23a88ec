"""What a speaker plays next, and how far it has come. It has no clock: its caller is one."""

import re
from base64 import b64decode
from collections import deque
from dataclasses import dataclass

from hexflow.features.voice.devices.samples import Samples, from_pcm, resampled, silence
from hexflow.schemas.voice import Played, Sound, Turn

_MOST_WAITING_SECONDS = 600
_REPLIES_REMEMBERED = 64
# Chinese and Japanese have no spaces, so each of their characters counts as a word.
_WORD = re.compile(r"[\u3040-\u9fff]|[^\s\u3040-\u9fff]+")


@dataclass
class _Piece:
    sound: Sound
    samples: Samples
    position: int = 0

    def progress(self) -> Played:
        text = self.sound.text
        reached = len(text) * self.position / max(len(self.samples), 1)
        ends = [0, *(word.end() for word in _WORD.finditer(text))]
        nearest = min(ends, key=lambda end: abs(end - reached))
        return Played(reply_id=self.sound.reply_id, characters=self.sound.start + nearest)

    def ending(self) -> Played:
        sound = self.sound
        characters = sound.start + len(sound.text)
        return Played(reply_id=sound.reply_id, characters=characters, done=sound.last)


class Player:
    """One thread may `take` while another calls `play`, and neither waits for the other."""

    def __init__(self, rate: int) -> None:
        self.rate = rate
        self.in_a_turn = False
        self._news: deque[_Piece | Turn] = deque()
        self._pieces: deque[_Piece] = deque()
        self._over: deque[str] = deque(maxlen=_REPLIES_REMEMBERED)
        self._latest = "", -1
        self._started = ""
        self._paused = ""

    def take(self, news: Sound | Turn) -> None:
        if isinstance(news, Turn):
            self.in_a_turn = news.state != "idle"
            self._news.append(news)
        elif news.reply_id != self._latest[0] or news.number > self._latest[1]:
            self._latest = news.reply_id, news.number
            samples = resampled(from_pcm(b64decode(news.pcm)), news.rate, self.rate)
            self._news.append(_Piece(news.model_copy(update={"pcm": ""}), samples))

    def play(self, count: int) -> tuple[Samples, list[Played]]:
        """The next samples, with silence where there are none, and what is to be reported."""
        reports: list[Played] = []
        while self._news:
            news = self._news.popleft()
            if isinstance(news, Turn):
                reports += self._turn(news)
            else:
                self._queue(news)
        out, filled = silence(count), 0
        while self._pieces and not self._is_held(piece := self._pieces[0]):
            part = piece.samples[piece.position : piece.position + count - filled]
            if len(part) and self._started != piece.sound.reply_id:
                self._started = piece.sound.reply_id
                reports.append(piece.progress())
            out[filled : filled + len(part)] = part
            filled += len(part)
            piece.position += len(part)
            if piece.position < len(piece.samples):
                break
            reports.append(self._pieces.popleft().ending())
            if piece.sound.last:
                self._over.append(piece.sound.reply_id)
        return out, reports

    def _is_held(self, piece: _Piece) -> bool:
        return piece.sound.reply_id == self._paused

    def _queue(self, piece: _Piece) -> None:
        if piece.sound.reply_id in self._over:
            return
        if sum(len(other.samples) for other in self._pieces) > _MOST_WAITING_SECONDS * self.rate:
            # It stays in the queue without its sound, so that the reply still comes to an end.
            piece.samples = silence(0)
        self._pieces.append(piece)

    def _turn(self, turn: Turn) -> list[Played]:
        if turn.state == "speaking":
            self._paused = ""
        if turn.state not in ("listening", "interrupted") or not turn.reply_id:
            return []
        its = [piece for piece in self._pieces if piece.sound.reply_id == turn.reply_id]
        was_playing = its and self._started == turn.reply_id != self._paused
        if turn.state == "listening":
            self._paused = turn.reply_id
        else:
            self._over.append(turn.reply_id)
            self._pieces = deque(p for p in self._pieces if p.sound.reply_id != turn.reply_id)
        return [its[0].progress()] if was_playing else []
