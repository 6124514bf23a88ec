"""Questions about her memory as a whole: what matters most, and how someone has felt."""

import json
from collections import Counter, defaultdict
from collections.abc import Collection
from datetime import date, datetime, timedelta
from statistics import fmean
from typing import Any, Literal

from hexflow.home.database import json_array
from hexflow.memory.audiences import AUDIENCE, in_story, whose
from hexflow.memory.people import Scope
from hexflow.memory.store import Store

IMPORTANT = 0.7

Period = Literal["day", "week", "month"]


def listed_memories(
    store: Store,
    *,
    limit: int,
    important: bool = False,
    pinned: bool = False,
    topic: str | None = None,
    scope: Scope | None = None,
) -> list[dict[str, Any]]:
    """Messages, the pinned and then the weightiest first if `important`, else the newest."""
    conditions = [
        "kind = 'message'",
        f"importance >= {IMPORTANT}" if important else "1",
        "pinned" if pinned else "1",
        "instr(' ' || topics || ' ', ' ' || :topic || ' ')" if topic else "1",
        Scope.SQL if scope else f"NOT {in_story('audience')}",
    ]
    columns = (
        "id",
        "source_id",
        "user",
        "text",
        "time",
        "importance",
        "topics",
        "audience",
        "pinned",
    )
    rows = store.rows(
        f"SELECT {', '.join(columns[:-1])}, id IN (SELECT message_id FROM pins) AS pinned "
        f"FROM memories WHERE {' AND '.join(conditions)} "
        f"ORDER BY {'pinned DESC, importance DESC, ' if important else ''} at DESC LIMIT :limit",
        {"limit": limit, "topic": topic and topic.lower()} | (scope.parameters() if scope else {}),
    )
    memories = [dict(zip(columns, row, strict=True)) for row in rows]
    for m in memories:
        m |= {"topics": m["topics"].split(), "pinned": bool(m["pinned"])}
        m |= whose(store, m.pop("audience"))
    return memories


def feelings(
    store: Store,
    accounts: Collection[str],
    *,
    since: datetime,
    by: Period,
    scope: Scope | None = None,
) -> list[dict[str, Any]]:
    """The mean sentiment and commonest emotions of someone's messages, in the zone of `since`."""
    rows = store.rows(
        f"SELECT at, score, emotions FROM (SELECT *, {AUDIENCE} AS audience FROM messages) AS said "
        "JOIN sentiment ON message_id = said.id "
        "WHERE account IN (SELECT value FROM json_each(:of)) "
        f"AND at >= :since AND keep AND {Scope.SQL if scope else 1} ORDER BY at",
        {"of": json_array(accounts), "since": since.timestamp()}
        | (scope.parameters() if scope else {}),
    )
    periods: dict[date, list[tuple[float, list[str]]]] = defaultdict(list)
    for at, score, emotions in rows:
        day = datetime.fromtimestamp(at, since.tzinfo).date()
        back = {"day": 0, "week": day.weekday(), "month": day.day - 1}[by]
        periods[day - timedelta(days=back)].append((score, json.loads(emotions)))
    records = []
    for start, felt in periods.items():
        labels = Counter(label for _, each in felt for label in each if label != "neutral")
        records.append(
            {
                "from": max(start, since.date()).isoformat(),
                "messages": len(felt),
                "sentiment": round(fmean(score for score, _ in felt), 2),
                "emotions": [label for label, _ in labels.most_common(3)],
            }
        )
    return records
