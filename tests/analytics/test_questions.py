from datetime import UTC, datetime

from hexflow.analytics.archive import archive_tables
from hexflow.analytics.extraction import store_tables
from hexflow.analytics.questions import QUESTIONS, Questions
from hexflow.analytics.selection import Selection
from hexflow.analytics.summary import summary


def asked(hex, **selection):
    return summary(
        Questions(Selection(**selection).of(store_tables(hex.engine.store)), "Asia/Tokyo")
    )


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


async def test_every_question_has_an_empty_answer_in_a_new_home(hex):
    questions = Questions(store_tables(hex.engine.store), "UTC")

    assert [name for name, ask in QUESTIONS.items() if len(ask(questions).collect())] == []
    assert (asked(hex)["messages"], asked(hex)["users"]) == (0, [])
