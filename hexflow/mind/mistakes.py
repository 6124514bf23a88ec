"""Finds where a text holds a value that has been corrected."""

import re
from dataclasses import dataclass
from functools import cached_property

from hexflow.mind.fact_values import wording_of
from hexflow.schemas.learned import Claim, Mistake

_LEFT_OUT = "…"
_SENTENCE = re.compile(r"[^\s.!?\[][^.!?\n\[]*[.!?]*|\[[^\]\n]*\]")


@dataclass(frozen=True)
class Change:
    was: str
    now: str | None
    """None where more than the value was wrong, so that no other word would make it right."""

    @classmethod
    def between(cls, old: Claim, new: Claim) -> "Change":
        was, now = wording_of(old), wording_of(new)
        is_swap = old.slot == new.slot and not new.retracts and was.value != now.value
        is_alike = old.type != "event" or was.before == now.before
        return cls(was.value, now.value if is_swap and is_alike and old.value else None)

    @cached_property
    def _wrong(self) -> re.Pattern[str]:
        words = r"\s+".join(map(re.escape, self.was.removesuffix("s").split() or [self.was]))
        plural = "s?" if self.was.endswith("s") else ""
        return re.compile(rf"(?<!\w){words}{plural}(?!\w)", re.IGNORECASE)

    def is_in(self, text: str) -> bool:
        return bool(self._wrong.search(text))

    def applied_to(self, text: str) -> str:
        return self._wrong.sub(lambda _: self.now or _LEFT_OUT, text)

    def in_statement(self, event_id: str, text: str, clause: str, *, only: bool) -> list[Mistake]:
        """With `only`, the same word outside the clause is about something else."""
        start = text.find(clause) if clause else -1
        end = start + len(clause)
        found = self._swaps(event_id, text) if self.now else []
        inside = [each for each in found if start <= each.start and each.end <= end]
        if start >= 0 and not inside:
            inside = [Mistake(event_id=event_id, start=start, end=end, instead=_LEFT_OUT)]
        return inside if only else list(dict.fromkeys([*inside, *found]))

    def in_echo(self, event_id: str, text: str) -> list[Mistake]:
        if self.now:
            return self._swaps(event_id, text)
        return [
            Mistake(event_id=event_id, start=found.start(), end=found.end(), instead=_LEFT_OUT)
            for found in _SENTENCE.finditer(text)
            if self.is_in(found[0])
        ]

    def carried(self, earlier: Mistake) -> Mistake:
        """An earlier correction's, whose own words are now wrong."""
        return earlier.model_copy(update={"instead": self.applied_to(earlier.instead)})

    def _swaps(self, event_id: str, text: str) -> list[Mistake]:
        return [
            Mistake(event_id=event_id, start=found.start(), end=found.end(), instead=self.now or "")
            for found in self._wrong.finditer(text)
        ]
