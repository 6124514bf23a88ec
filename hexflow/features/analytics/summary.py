"""The answers to all the questions, as plain values."""

import json
from typing import Any

import polars as pl
from polars import col

from hexflow.features.analytics.questions import Questions, periods

_WHOLE = (
    *("users", "activity", "volume", "trajectory", "emotions", "mood", "relationships", "topics"),
    *("facts", "most_recalled", "latency"),
)


def summary(questions: Questions) -> dict[str, Any]:
    span = questions.table("messages").select(
        messages=pl.len(), first=col("time").min(), last=col("time").max()
    )
    lengths = questions.sessions().select(
        count=pl.len(),
        median_messages=col("messages").median(),
        most_messages=col("messages").max(),
        median_minutes=col("minutes").median(),
        longest_minutes=col("minutes").max(),
    )
    counts = {
        "replies": questions.table("replies"),
        "current_facts": questions.table("facts").filter("current"),
        "never_recalled": questions.never_recalled(),
    }
    answers = {name: getattr(questions, name)().collect() for name in _WHOLE}
    # One at a time, since together they would hold every column of the messages at once.
    return {
        **records(span.collect(), questions.zone)[0],
        "zone": questions.zone,
        "by": questions.by,
        "periods": [start.isoformat() for start in periods(questions)],
        **{name: rows.select(pl.len()).collect().item() for name, rows in counts.items()},
        "sessions": records(lengths.collect(), questions.zone)[0],
        **{name: records(frame, questions.zone) for name, frame in answers.items()},
    }


def records(frame: pl.DataFrame, zone: str, *, exact: bool = False) -> list[dict[str, Any]]:
    """Rows for JSON, with times in ISO 8601 and the owner's zone."""
    zoned = [n for n, kind in frame.schema.items() if getattr(kind, "time_zone", None)]
    form = "%Y-%m-%dT%H:%M:%S%.f%:z" if exact else "%Y-%m-%dT%H:%M:%S%:z"
    plain = frame.with_columns(
        *(col(name).dt.convert_time_zone(zone).dt.strftime(form) for name in zoned),
        col(pl.Binary).bin.encode("hex"),
    )
    plain = plain if exact else plain.with_columns(col(pl.Float64).round(3))
    rows: list[dict[str, Any]] = json.loads(plain.write_json())
    return rows
