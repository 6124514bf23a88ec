from datetime import UTC, datetime

import polars as pl
import pytest

from hexflow.errors import UsageError
from hexflow.features.analytics.sql import run_sql
from hexflow.features.analytics.summary import records

TIME = datetime(2026, 3, 2, 23, 30, 0, 250_000, UTC)


def answer(query):
    rows = pl.LazyFrame({"user": ["Ann"], "time": [TIME], "score": [0.00001]})
    return records(run_sql(lambda _: rows, query), "Asia/Tokyo", exact=True)


@pytest.mark.parametrize(
    "query",
    ["SELECT USER FROM messages", "-- who's there\n(SELECT user FROM messages WHERE user = 'Ann')"],
)
def test_user_is_the_column(query):
    assert answer(query) == [{"user": "Ann"}]


def test_values_come_back_exactly():
    assert answer("SELECT time, score, user::bytea AS raw FROM messages") == [
        {"time": "2026-03-03T08:30:00.250+09:00", "score": 0.00001, "raw": "416e6e"}
    ]


def test_a_table_in_capitals_is_not_taken_for_empty():
    assert len(answer("SELECT * FROM Messages")) == 1


@pytest.mark.parametrize("query", ["COPY messages TO '{}'", "/* select */ DELETE FROM messages"])
def test_nothing_is_written_or_seems_to_be(query, tmp_path):
    with pytest.raises(UsageError, match="a query that reads"):
        answer(query.format(tmp_path / "copy.csv"))
    assert not list(tmp_path.iterdir())


def test_a_file_can_be_read_and_a_missing_one_is_named(tmp_path):
    query = f"SELECT * FROM read_csv('{tmp_path / 'mine.csv'}')"
    with pytest.raises(UsageError, match=r"mine\.csv"):
        answer(query)
    (tmp_path / "mine.csv").write_text("n\n1\n")

    assert answer(query) == [{"n": 1}]
