"""The summary and any table, for a terminal."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

_BARS = "▁▂▃▄▅▆▇█"
_DAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")
_SHOWN = 8
_WIDEST_SPARK = 60

Rows = Sequence[dict[str, Any]]


def spark(values: Sequence[float | None], low: float = 0, high: float | None = None) -> str:
    """A dot is a period with nothing in it."""
    top = max(filter(None, values), default=1) if high is None else high
    steps = (len(_BARS) - 1) / ((top - low) or 1)
    return "".join(
        "·" if value is None else _BARS[round((min(max(value, low), top) - low) * steps)]
        for value in values
    )


def sections(summary: dict[str, Any]) -> Iterator[tuple[str, Rows]]:
    """Titled tables. An empty one is left out by whoever prints them."""
    yield "People", summary["users"][:_SHOWN]
    counts = {(row["weekday"], row["hour"]): row["messages"] for row in summary["activity"]}
    busiest = max(counts.values(), default=0)
    yield (
        f"By hour, in {summary['zone']}",
        [
            {
                "day": day,
                "0     6     12    18": spark([counts.get((n, h)) for h in range(24)], 0, busiest),
            }
            for n, day in enumerate(_DAYS if counts else (), start=1)
        ],
    )
    periods = summary["periods"][-_WIDEST_SPARK:]
    if periods:
        yield (
            f"By {summary['by']}, from {periods[0]} to {periods[-1]}",
            list(_trends(summary, periods)),
        )
    yield "Emotions", summary["emotions"][:_SHOWN]
    yield "Conversations", [summary["sessions"]] if summary["sessions"]["count"] else []
    recalled = [
        {key: row[key] for key in ("recalls", "user", "text")} for row in summary["most_recalled"]
    ]
    yield f"Most recalled ({summary['never_recalled']:,} never were)", recalled[:_SHOWN]
    yield "Milliseconds into a reply", summary["latency"]


def _trends(summary: dict[str, Any], periods: Sequence[str]) -> Iterator[dict[str, str]]:
    def trend(
        name: str, rows: Rows, column: str, *, from_zero: bool = True
    ) -> Iterator[dict[str, str]]:
        known = {row["period"]: row[column] for row in rows}
        if values := [known[period] for period in periods if period in known]:
            low, high = min(values), max(values)
            line = spark([known.get(period) for period in periods], 0 if from_zero else low, high)
            yield {"what": name, "trend": line, "range": f"{low:,.6g} to {high:,.6g}"}

    yield from trend("messages", summary["volume"], "messages")
    yield from trend("sentiment", summary["trajectory"], "sentiment", from_zero=False)
    yield from trend("her mood", summary["mood"], "valence", from_zero=False)
    yield from trend("facts learned", summary["facts"], "learned")
    yield from trend("facts replaced", summary["facts"], "replaced")
    for title, table, key, column in (
        ("close to", "relationships", "user", "score"),
        ("topic:", "topics", "topic", "messages"),
    ):
        groups: dict[str, list[dict[str, Any]]] = defaultdict(list)
        for row in summary[table]:
            groups[row[key]].append(row)
        weights = Counter({name: sum(r[column] for r in rows) for name, rows in groups.items()})
        for name, _ in weights.most_common(_SHOWN // 2):
            yield from trend(f"{title} {name}", groups[name], column)
