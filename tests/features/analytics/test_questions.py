from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import duckdb
import numpy as np
import polars as pl
from polars.testing import assert_frame_equal

from hexflow.features.analytics.archive import archive_tables
from hexflow.features.analytics.extraction import store_tables
from hexflow.features.analytics.questions import QUESTIONS, Questions
from hexflow.features.analytics.selection import Selection
from hexflow.features.analytics.summary import summary
from hexflow.features.analytics.tables import TIME
from hexflow.memory.forgetting import plan_messages
from hexflow.schemas.control import Link
from hexflow.schemas.event import Event


def asked(hex, **selection):
    tables = store_tables(hex.engine.store)
    return summary(Questions(tables, "Asia/Tokyo", selection=Selection(**selection)))


async def test_the_summary_of_a_small_life(lived, write, tmp_path):
    answers = asked(lived)
    write()

    assert answers["users"] == [{"user": "Ann", "messages": 4}, {"user": "Bob", "messages": 1}]
    assert {"weekday": 2, "hour": 8, "messages": 2} in answers["activity"]
    assert {"period": "2026-06-01", "learned": 1, "replaced": 1} in asked(lived, user="ann")[
        "facts"
    ]
    assert (answers["sessions"]["count"], answers["sessions"]["longest_minutes"]) == (4, 20)
    assert "library" in " ".join(memory["text"] for memory in answers["most_recalled"])
    assert [stage["stage"] for stage in answers["latency"]] == ["prompt", "first_token", "done"]
    assert [each["user"] for each in answers["relationships"]] == ["Ann"]
    assert answers == summary(Questions(archive_tables(tmp_path / "out"), "Asia/Tokyo"))


async def test_a_selection_by_person_conversation_or_dates(lived):
    june = {"since": datetime(2026, 6, 1, tzinfo=UTC), "until": datetime(2026, 7, 1, tzinfo=UTC)}

    selections = [{"user": "Bob"}, {"conversation": "private:name:Ann"}, june]

    assert [asked(lived, **each)["messages"] for each in selections] == [1, 4, 2]
    assert asked(lived, since=datetime.min.replace(tzinfo=ZoneInfo("Asia/Tokyo")))["messages"] == 5


async def test_dates_choose_what_was_replaced_in_them_and_keep_later_recalls(lived):
    june = datetime(2026, 6, 1, tzinfo=UTC)

    before = asked(lived, user="Ann", until=june)
    within = asked(lived, user="Ann", since=june, until=june.replace(month=7))

    assert [(row["period"], row["replaced"]) for row in before["facts"]] == [("2026-03-01", 0)]
    assert within["facts"] == [{"period": "2026-06-01", "learned": 1, "replaced": 1}]
    assert within["replies"] == 0 and "library" in within["most_recalled"][0]["text"]


async def test_a_linked_person_is_found_by_either_name(hex):
    await hex.hear("Hello", user="Ann")
    await hex.hear("Hello again", user="Annie")
    link = Link(account="name:Annie", to="name:Ann")
    await hex.submit(Event("link", datetime.now(UTC), link.account, link))
    await hex.settle()

    assert asked(hex, user="annie")["users"] == [{"user": "Ann", "messages": 2}]


async def test_the_periods_reach_back_to_a_fact_whose_message_has_expired(hex):
    old = await hex.hear("I work at the bakery.", on="2026-01-10")
    await hex.hear("Hello", on="2026-03-10")
    await hex.engine.hub.erase(plan_messages(hex.engine.store, [old.id]).expiry())

    assert asked(hex)["periods"] == ["2026-01-01", "2026-02-01", "2026-03-01"]


def test_the_heavy_answers_agree_with_duckdb_where_clocks_move_by_half_an_hour():
    random, zone = np.random.default_rng(2), ZoneInfo("Australia/Lord_Howe")
    seconds = 1_774_000_000 + random.integers(0, 86_400 * 30, 4000)
    rows = pl.DataFrame(
        {
            "time": pl.Series(seconds * 10**6).cast(TIME),
            "second": seconds,
            "local": [datetime.fromtimestamp(at, zone).replace(tzinfo=None) for at in seconds],
            "conversation": random.choice(["a", "b", "c"], 4000),
            "sentiment": random.integers(-4, 5, 4000) / 4,
        }
    )
    questions = Questions(lambda _: rows.lazy(), zone.key, "day")
    gaps = (
        "SELECT *, second - lag(second) OVER (PARTITION BY conversation ORDER BY second) gap "
        "FROM rows"
    )
    numbered = (
        "SELECT *, count(*) FILTER (gap > 1800) OVER (PARTITION BY conversation ORDER BY second) n "
        f"FROM ({gaps})"
    )

    for answer, query in (
        (questions.activity(), "SELECT isodow(local), hour(local), count(*) FROM rows"),
        (questions.trajectory(), "SELECT local::DATE, avg(sentiment), count(*) FROM rows"),
    ):
        expected = duckdb.sql(f"{query} GROUP BY ALL ORDER BY ALL").pl()
        assert_frame_equal(answer.collect(), renamed(expected, answer), check_dtypes=False)
    lengths = duckdb.sql(
        f"SELECT conversation, count(*), (max(second) - min(second)) / 60 FROM ({numbered}) "
        "GROUP BY conversation, n ORDER BY conversation, n"
    )
    answer = questions.sessions().drop("start")
    assert_frame_equal(answer.collect(), renamed(lengths.pl(), answer), check_dtypes=False)


def renamed(frame, like):
    return frame.rename(dict(zip(frame.columns, like.collect_schema(), strict=True)))


async def test_every_question_has_an_empty_answer_in_a_new_home(hex):
    questions = Questions(store_tables(hex.engine.store), "UTC")

    assert [name for name, ask in QUESTIONS.items() if len(ask(questions).collect())] == []
    assert (asked(hex)["messages"], asked(hex)["users"]) == (0, [])
