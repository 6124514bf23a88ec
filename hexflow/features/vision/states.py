"""Which of the camera and the screen are switched on, and which are live."""

import time
from collections.abc import Callable

from hexflow.features.vision.context import SILENT_AFTER
from hexflow.memory.store import Store
from hexflow.schemas.event import Event, Payload
from hexflow.schemas.sight import SENSES, Sense, Shot, Switch, sense_of

_LATEST = "SELECT value FROM commands WHERE type = ? AND subject = ? ORDER BY rowid DESC LIMIT 1"


class SenseStates:
    """It watches the log, so that "off" holds before the store has heard of it."""

    def __init__(self, say: Callable[[str], None]) -> None:
        self._say = say
        self._switches: dict[Sense, Switch] = {}
        self._beats: dict[Sense, float] = {}
        self.troubles: dict[str, str] = {}

    def load(self, store: Store) -> None:
        for sense in SENSES:
            for (keeper,) in store.rows(_LATEST, (Switch.TYPE, sense)):
                stored = Switch(sense=sense, on=keeper is not None, keeper=keeper or "")
                self._switches.setdefault(sense, stored)

    def note(self, event: Event[Payload]) -> None:
        data = event.data
        if isinstance(data, Switch):
            self._switches[data.sense] = data
            if not data.on:
                self._end(data.sense)
                self.troubles.pop(data.sense, None)
        elif isinstance(data, Shot) and self.is_on(sense := sense_of(data)):
            if data.last:
                self._end(sense)
                return
            if sense not in self.live():
                # Whatever ails this machine's device, another source may have the sense.
                self.troubles.pop(sense, None)
                self._say(f"The {sense} is live. `hexflow senses off` stops it.")
            self._beats[sense] = time.monotonic()

    def switch_of(self, sense: Sense) -> Switch:
        return self._switches.get(sense) or Switch(sense=sense, on=False)

    def is_on(self, sense: Sense) -> bool:
        return self.switch_of(sense).on

    def live(self) -> list[Sense]:
        since = time.monotonic() - SILENT_AFTER.total_seconds()
        return [sense for sense in SENSES if self._beats.get(sense, since) > since]

    def report(self, part: str, trouble: str | None) -> None:
        """A trouble that lasts is said once."""
        if trouble is None:
            self.troubles.pop(part, None)
        elif self.troubles.get(part) != trouble:
            self.troubles[part] = trouble
            self._say(trouble)

    def _end(self, sense: Sense) -> None:
        if self._beats.pop(sense, None):
            self._say(f"The {sense} is no longer live.")
