"""The log's topics: how they move, and a page of one at a time."""

import asyncio
import heapq
import time
from collections import Counter
from itertools import islice, takewhile
from typing import Any

from hexflow.connectors.control import Items
from hexflow.errors import UsageError
from hexflow.log.interface import Offsets, Partition, Record, Unreadable
from hexflow.runtime.engine import Engine
from hexflow.runtime.storage.inspection import lag
from hexflow.schemas.topics import TOPICS, Topic, topic_named, topic_of

PAGE = 20


class Topics:
    def __init__(self, engine: Engine) -> None:
        self._store = engine.store
        self._log = engine.log

    async def pulse(self) -> Items:
        """Each topic's rate over the next second, and its lag then."""
        seen: list[str] = []
        began = time.monotonic()
        with self._log.watch(lambda event: seen.append(topic_of(event).name)):
            await asyncio.sleep(1)
        counts, seconds = Counter(seen), time.monotonic() - began
        lags = await asyncio.to_thread(lambda: [lag(self._log, self._store, t) for t in TOPICS])
        for topic, behind in zip(TOPICS, lags, strict=True):
            yield {"topic": topic.name, "rate": counts[topic.name] / seconds, "lag": behind}

    async def kept_topics(self) -> Items:
        for topic in TOPICS:
            if topic.durable:
                count = await asyncio.to_thread(self._log.count, topic, {})
                yield {"topic": topic.name, "events": count}

    async def topic_page(self, topic: str, before: dict[int, int] | None = None) -> Items:
        """Newest first. `older` is the `before` of the next page, if there is one."""
        if not (named := topic_named(topic)).durable:
            raise UsageError(f"{topic} is not kept, so there is nothing to page through.")
        yield await asyncio.to_thread(self._page, named, before)

    def _page(self, topic: Topic, before: dict[int, int] | None) -> dict[str, Any]:
        ends = self._log.ends([topic])
        stops = {p.number: min(end, (before or {}).get(p.number, end)) for p, end in ends.items()}
        tails = [self._tail(topic, ends, p, stops[p.number]) for p in ends]
        newest = list(islice(heapq.merge(*tails, key=_time, reverse=True), PAGE + 1))
        stops |= {record.partition.number: record.offset for record in newest[:PAGE]}
        return {
            "events": [_shown(record) for record in newest[:PAGE]],
            "older": stops if len(newest) > PAGE else None,
        }

    def _tail(self, topic: Topic, ends: Offsets, partition: Partition, stop: int) -> list[Record]:
        found: list[Record] = []
        reach = PAGE + 1
        # Erased events leave gaps, so one stretch of offsets may not fill a page.
        while stop > 0 and len(found) <= PAGE:
            start = max(0, stop - reach)
            records = self._log.scan(topic, {**ends, partition: start})
            own = (record for record in records if record.partition == partition)
            found += reversed(list(takewhile(lambda r: r.offset < stop, own)))  # noqa: B023
            stop, reach = start, min(reach * 2, 1000)
        return found


def _time(record: Record) -> float:
    return 0 if isinstance(record.event, Unreadable) else record.event.time.timestamp()


def _shown(record: Record) -> dict[str, Any]:
    event = record.event
    if isinstance(event, Unreadable):
        return {"id": event.id, "type": "unreadable", "data": {"text": event.cause}}
    return event.as_dict()
