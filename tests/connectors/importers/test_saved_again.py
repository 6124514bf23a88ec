"""A file that a spreadsheet has saved again holds the same messages."""

import csv
import io
from datetime import datetime

import pytest

from hexflow.language.matching import whole_words
from hexflow.memory.forgetting import plan_words

ROWS = [
    ("2026-03-14 19:30:05", "Ann", "ok"),
    ("2026-03-14 19:30:40", "Ann", "ok"),
    ("2026-03-14 19:30:47", "Ann", "The word's\nmarmalade "),
    ("2026-03-14 19:31:12", "Bo", " Two\nlines"),
]
KEPT = ["ok", "ok", " Two\nlines"]


def table(rows, time="%Y-%m-%d %H:%M:%S", text=str, **dialect):
    writer = csv.writer(out := io.StringIO(), **dialect)
    writer.writerow(["time", "user", "text", "id"][: len(rows[0])])
    for at, user, words, *id_ in rows:
        writer.writerow([f"{datetime.fromisoformat(at):{time}}", user, text(words), *id_])
    return out.getvalue()


def as_windows(text):
    return text.strip().replace("\n", "\r\n")


def counts(home, path):
    (summary,) = home.json("import", path)
    return summary["new"], summary["already_there"]


def stored(home):
    return [event["data"]["text"] for event in home.events("history")]


def saved_again(rows):
    return [
        table(rows, "%d.%m.%Y %H:%M", as_windows, delimiter=";"),
        table(rows, "%m/%d/%y %I:%M:%S %p", lambda text: as_windows(text).replace("'", "’")),
    ]


@pytest.mark.parametrize("ids", [False, True])
def test_a_forgotten_row_stays_gone_and_nothing_doubles(home, save, ids):
    home.env["HEXFLOW_OWNER__TIMEZONE"] = "Europe/Berlin"
    rows = [(*row, f"00{n}") if ids else row for n, row in enumerate(ROWS, 1)]
    home.run("import", save(table(rows, "%Y-%m-%d %H:%M:%S.250")))
    home.run("forget", "marmalade", "--yes")
    home.run("rebuild")
    rows = [(*row, n) if ids else row for n, row in enumerate(ROWS, 1)]

    with home.serving():
        assert [counts(home, save(each)) for each in saved_again(rows)] == [(0, 4), (0, 4)]
    assert stored(home) == KEPT


async def test_so_it_is_after_an_erasure_that_left_only_ids(hex, home, save):
    await hex.stop()
    home.env["HEXFLOW_HOME"] = str(hex.home.path)
    home.env["HEXFLOW_OWNER__TIMEZONE"] = "Europe/Berlin"
    home.run("import", save(table(ROWS)))
    await hex.start()
    erasure = plan_words(hex.engine.store, whole_words("marmalade")).erasure()
    await hex.engine.hub.erase(erasure.model_copy(update={"likenesses": ()}))
    await hex.stop()

    assert [counts(home, save(each)) for each in saved_again(ROWS)] == [(0, 4), (0, 4)]
    assert stored(home) == KEPT


def test_the_same_words_said_again_in_that_minute_are_new(home, save):
    with home.serving():
        assert counts(home, save(table(ROWS[:1]))) == (1, 0)
        assert counts(home, save(table(ROWS[1:2]))) == (1, 0)
        assert counts(home, save(table([ROWS[0]] * 3, "%Y-%m-%d %H:%M"))) == (1, 2)


def test_a_discord_table_is_known_under_another_name(home, save):
    head = "AuthorID,Author,Date,Content\n"
    rows = "7,ann,2026-03-14 19:30{},hello\n7,ann,2026-03-14 19:31{},marmalade\n"
    home.run("import", save(head + rows.format(":05", ":09"), "chat [123456789012345678].csv"))
    home.run("forget", "marmalade", "--yes")

    assert counts(home, save(head + rows.format("", ""), "Book1.csv")) == (0, 2)


def test_a_cell_that_was_retyped_is_the_same_row_and_no_other(home, save):
    def saved(*texts):
        return save(table([("2026-03-14 19:30:05", "Ann", text) for text in texts]))

    with home.serving():
        assert counts(home, saved("007", "7", "1.50", "true", "10")) == (5, 0)
        assert counts(home, saved("7", "7", "1.5", "TRUE", "100", "1", "-7")) == (3, 4)
