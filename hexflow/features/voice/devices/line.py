"""One stream of sound from one person, as events."""

from base64 import b64encode
from dataclasses import dataclass
from datetime import datetime, tzinfo
from typing import Literal

from hexflow.features.voice.devices.samples import Blocks, Samples, silence, to_pcm
from hexflow.schemas.event import Event, derive_id
from hexflow.schemas.places import Place
from hexflow.schemas.talk import arrival_id
from hexflow.schemas.voice import Audio, Played, audio_event

_PIECE = 1024
_PIECE_IN_A_TURN = 512


@dataclass(frozen=True)
class Participant:
    account: str
    user: str
    zone: tzinfo
    character: str
    chat: str = ""
    call: str = ""
    """The conversation, if it is one that others may be in."""

    @property
    def conversation(self) -> str:
        return self.call or self._place.conversation

    @property
    def audience(self) -> str:
        return self._place.audience

    @property
    def _place(self) -> Place:
        if self.call:
            return Place("room", self.call, self.character)
        return Place("private", self.account, self.character, self.chat)

    def report(self, played: Played) -> Event[Played]:
        return played_event(played, self.conversation, at=datetime.now(self.zone))


class AudioLine:
    def __init__(self, caller: Participant, kind: Literal["voice", "system"] = "voice") -> None:
        self.name = arrival_id()
        self.held: bool | None = None
        self.others: int | None = None
        self._caller = caller
        self._kind = kind
        self._pieces = Blocks(_PIECE)
        self._number = 0

    def pace(self, *, in_a_turn: bool) -> None:
        """Small pieces cost more, so they are kept for when the next may end or break a turn."""
        self._pieces.size = _PIECE_IN_A_TURN if in_a_turn else _PIECE

    def hear(self, samples: Samples) -> list[Event[Audio]]:
        return [self._event(piece, last=False) for piece in self._pieces.add(samples)]

    def end(self) -> Event[Audio]:
        return self._event(self._pieces.rest, last=True)

    def withdraw(self) -> Event[Audio]:
        """End it so that nothing comes of what is being said."""
        return self._event(silence(0), last=True, withdrawn=True)

    def _event(self, samples: Samples, *, last: bool, withdrawn: bool = False) -> Event[Audio]:
        caller = self._caller
        audio = Audio(
            conversation=caller.conversation,
            audience=caller.audience,
            line=self.name,
            number=self._number,
            account=caller.account,
            user=caller.user,
            pcm=b64encode(to_pcm(samples)).decode(),
            kind=self._kind,
            held=self.held,
            others=self.others,
            last=last,
            withdrawn=withdrawn,
        )
        self._number += 1
        return audio_event(audio, datetime.now(caller.zone))


def played_event(played: Played, conversation: str, *, at: datetime) -> Event[Played]:
    return Event(derive_id(Played.TYPE, played.model_dump_json()), at, conversation, played)
