"""Who has the floor in one spoken conversation. Each change of state is an event."""

from dataclasses import dataclass
from datetime import datetime

from hexflow.schemas.control import Stop
from hexflow.schemas.event import Event, Payload, derive_id
from hexflow.schemas.talk import Partial, Reply
from hexflow.schemas.voice import Played, Turn, TurnState


@dataclass
class _Hers:
    reply_id: str
    message_id: str
    text: str
    played: int | None = None


class Floor:
    def __init__(self, conversation: str) -> None:
        self.hers: _Hers | None = None
        self.last_text = ""
        self.is_listening = False
        self.partner = ""
        """The line that she is in an exchange with."""
        self._conversation = conversation
        self._owed: set[str] = set()
        self._over = ""
        self._shown = Turn(state="idle")

    @property
    def is_engaged(self) -> bool:
        return bool(self.hers or self._owed)

    @property
    def is_audible(self) -> bool:
        return self.hers is not None and self.hers.played is not None

    def asked(self, message_id: str, *, by: str) -> None:
        self.partner = by
        self._owed.add(message_id)

    def follow(self, event: Event[Payload]) -> None:
        data, hers = event.data, self.hers
        if isinstance(data, Partial) and data.aloud and data.reply_id != self._over:
            played = hers.played if hers and hers.reply_id == data.reply_id else None
            self.hers = _Hers(data.reply_id, event.caused_by[-1], data.text, played)
            self.last_text = data.text
        elif isinstance(data, Played) and hers and hers.reply_id == data.reply_id:
            hers.played = data.characters
            if data.done:
                self._owed.discard(hers.message_id)
                self._end()
        elif isinstance(data, Reply):
            self._owed.difference_update(event.caused_by)
            if hers and hers.reply_id == event.id and data.outcome != "answered":
                self._end()

    def interrupt(self, at: datetime) -> list[Event[Payload]]:
        if (hers := self.hers) is None:
            return []
        self._end()
        stop = Stop(message_id=hers.message_id, heard=hers.played or 0)
        stop_id = derive_id(Stop.TYPE, hers.reply_id)
        turn = self._turn(Turn(state="interrupted", reply_id=hers.reply_id), at)
        return [*turn, Event(stop_id, at, self._conversation, stop, (hers.message_id,))]

    def news(self, at: datetime) -> list[Event[Payload]]:
        """The state, if it has changed."""
        hers = self.hers
        state: TurnState = "processing" if self.is_engaged else "idle"
        if self.is_listening:
            state = "listening"
        # A speaker that was paused before its first sound is waiting to be told to go on.
        elif hers and (hers.played is not None or self._shown.reply_id == hers.reply_id):
            state = "speaking"
        reply_id = hers.reply_id if hers and state != "processing" else ""
        return self._turn(Turn(state=state, reply_id=reply_id), at)

    def _end(self) -> None:
        self._over, self.hers = self.hers.reply_id if self.hers else "", None

    def _turn(self, turn: Turn, at: datetime) -> list[Event[Payload]]:
        if turn == self._shown:
            return []
        self._shown = turn
        turn_id = derive_id(Turn.TYPE, self._conversation, turn.state, at.isoformat())
        return [Event(turn_id, at, self._conversation, turn)]
