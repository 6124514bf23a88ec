"""Her inner life now, and over time."""

import asyncio
from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby
from statistics import fmean
from typing import Annotated, Any

from pydantic import Field

from hexflow.connectors.control import Items
from hexflow.runtime.engine import Engine
from hexflow.schemas.inner import Bond, Step

Point = tuple[float, ...]
"""Milliseconds since 1970, and then the values."""

MOST_POINTS = 120
_MOST_PEOPLE = 6
_TIME = "round((julianday(body ->> '$.time') - 2440587.5) * 86400000)"


class Charting:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._store = engine.store

    async def portrait(self) -> Items:
        """Each of a belief's arguments comes with the words that made it."""
        await self._engine.settle()
        yield await asyncio.to_thread(self._portrait)

    async def inner_series(self, days: Annotated[int, Field(ge=0, le=36500)]) -> Items:
        """Her mood, and her closest relationships. 0 days means all time."""
        await self._engine.settle()
        since = (self._engine.hub.now().timestamp() - days * 86400) * 1000 if days else 0
        yield await asyncio.to_thread(
            lambda: {"mood": self._moods(since), "relationships": self._bonds(since)}
        )

    def _portrait(self) -> dict[str, Any]:
        portrait = self._engine.inner.portrait()
        query = "SELECT body ->> '$.data.text' FROM messages WHERE id = ?"
        for belief in portrait["beliefs"]:
            for argument in belief["arguments"]:
                said = self._store.rows(query, (argument["message_id"],))
                argument["text"] = said[0][0] if said else None
        return portrait | {"systems": self._engine.settings.mind.systems}

    def _moods(self, since: float) -> list[Point]:
        query = (
            f"SELECT {_TIME} AS time, body ->> '$.data.mood.valence', "
            "body ->> '$.data.mood.arousal' FROM mind WHERE type = ? AND time >= ? ORDER BY time"
        )
        spans = in_spans(self._store.rows(query, (Step.TYPE, since)))
        return [tuple(map(fmean, zip(*span, strict=True))) for span in spans]

    def _bonds(self, since: float) -> list[dict[str, Any]]:
        people, names = self._store.people(), self._store.names()
        query = f"SELECT {_TIME}, account, body ->> '$.data.score' FROM mind WHERE type = ?"
        scores: dict[str, dict[str, float]] = defaultdict(dict)
        lines: dict[str, list[Point]] = defaultdict(list)
        for time, account, score in self._store.rows(f"{query} ORDER BY sequence", (Bond.TYPE,)):
            person = people.person(account)
            scores[person][account] = score
            if time >= since:
                line = lines[person]
                # A late message must not draw the line backwards.
                at = max(time, line[-1][0]) if line else time
                line.append((at, min(100, sum(scores[person].values()))))
        return [
            {
                "user": names.get(person, person.removeprefix("name:")),
                "points": [span[-1] for span in in_spans(lines[person])],
            }
            for person in sorted(lines, key=lambda person: -lines[person][-1][1])[:_MOST_PEOPLE]
        ]


def in_spans(points: Sequence[Point]) -> list[list[Point]]:
    """Points in time order, parted into at most `MOST_POINTS` equal spans of time."""
    if len(points) <= MOST_POINTS:
        return [[point] for point in points]
    start = points[0][0]
    width = (points[-1][0] - start + 1) / MOST_POINTS
    return [list(span) for _, span in groupby(points, lambda point: (point[0] - start) // width)]
