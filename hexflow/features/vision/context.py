"""Merges her senses into one context. Voice wins over sight, and sight over text."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta

from hexflow.schemas.event import Event, Payload, holds
from hexflow.schemas.learned import Sentiment
from hexflow.schemas.sight import STRONG, Context, Observation, Sense, Shot, sense_of
from hexflow.schemas.talk import Message

SILENT_AFTER = timedelta(seconds=15)
_LASTS = {
    "voice": timedelta(minutes=1),
    "text": timedelta(minutes=5),
    "gesture": timedelta(seconds=20),
    "expression": timedelta(minutes=10),
}
# A look at a wiki does not end three hours in a game.
_LONGEST_BREAK = timedelta(minutes=10)
_SURE_ENOUGH = 0.5
# Many a face at rest reads as negative, so it counts only in one that mostly looks otherwise.
_KNOWN_AFTER, _HABITUAL_SHARE = timedelta(minutes=1), 1 / 3


@dataclass
class Senses:
    """The latest from each sense. Times are those of the events."""

    _beats: dict[Sense, datetime] = field(default_factory=dict)
    _seen: dict[str, Event[Observation]] = field(default_factory=dict)
    _said: Event[Message] | None = None
    _felt: Event[Sentiment] | None = None
    _spells: dict[tuple[str, str], tuple[datetime, datetime]] = field(default_factory=dict)
    """When each recent activity began, and when it was last going on."""
    _watched: timedelta = timedelta()
    _watched_negative: timedelta = timedelta()

    def take(self, event: Event[Payload]) -> None:
        if holds(event, Shot):
            self._beat(sense_of(event.data), event)
        elif holds(event, Observation):
            self._go_on(event.time)
            self._seen[event.data.kind] = event
            self._go_on(event.time)
        elif holds(event, Message):
            self._said = event
        elif holds(event, Sentiment):
            self._felt = event

    def end(self, sense: Sense) -> None:
        self._beats.pop(sense, None)
        self._seen = {kind: seen for kind, seen in self._seen.items() if _sense_of(kind) != sense}

    def merged(self, now: datetime) -> Context:
        live = tuple(sorted(s for s, at in self._beats.items() if now - at < SILENT_AFTER))
        seen = {
            kind: event.data
            for kind, event in self._seen.items()
            if _sense_of(kind) in live and now - event.time < _LASTS.get(kind, timedelta.max)
        }
        said = self._said.data if self._said and now - self._said.time < _LASTS["voice"] else None
        felt = self._felt.data if self._felt and now - self._felt.time < _LASTS["text"] else None
        present = seen["presence"].value == "arrived" if "presence" in seen else None
        face = seen.get("expression") if present else None
        score = felt.sentiment if felt else 0
        feelings = {
            "voice": said.manner if said else "",
            "face": face.value if face and self._is_telling(face) else "",
            "text": "positive" if score > 0.3 else "negative" if score < -0.3 else "",
        }
        source = next((s for s, word in feelings.items() if word not in ("", "neutral")), "")
        fields: dict[str, object] = {"feeling_from": source, "feeling": feelings.get(source, "")}
        if doing := seen.get("activity"):
            fields |= doing.model_dump(include={"app", "state", "fullscreen"})
            fields |= {"activity": doing.value, "since": self._spells[doing.value, doing.app][0]}
        gesture = seen["gesture"].value if "gesture" in seen else ""
        backdrop = said.backdrop if said else ""
        return Context.model_validate(
            fields | {"live": live, "present": present, "gesture": gesture, "backdrop": backdrop}
        )

    def _beat(self, sense: Sense, shot: Event[Shot]) -> None:
        if shot.data.last:
            self.end(sense)
            return
        if sense == "camera":
            self._watch_face(shot.time - self._beats.get(sense, shot.time))
        self._beats[sense] = shot.time
        if sense == "screen":
            self._go_on(shot.time)

    def _watch_face(self, span: timedelta) -> None:
        presence, face = self._seen.get("presence"), self._seen.get("expression")
        if face and presence and presence.data.value == "arrived" and span < SILENT_AFTER:
            self._watched += span
            if face.data.value == "negative":
                self._watched_negative += span

    def _is_telling(self, face: Observation) -> bool:
        if face.value != "negative":
            return face.confidence >= _SURE_ENOUGH
        is_unusual = self._watched_negative < self._watched * _HABITUAL_SHARE
        return face.confidence >= STRONG and self._watched >= _KNOWN_AFTER and is_unusual

    def _go_on(self, now: datetime) -> None:
        self._spells = {k: s for k, s in self._spells.items() if now - s[1] < _LONGEST_BREAK}
        if doing := self._seen.get("activity"):
            key = doing.data.value, doing.data.app
            self._spells[key] = self._spells.get(key, (now, now))[0], now


def _sense_of(kind: str) -> Sense:
    return "screen" if kind == "activity" else "camera"
