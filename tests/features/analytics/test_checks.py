import polars as pl
import pytest

from hexflow.errors import UsageError
from hexflow.features.analytics.checks import run_checks
from hexflow.features.analytics.extraction import store_tables
from hexflow.schemas.control import Erasure


def failures(verdicts):
    return {(each.table, each.check): len(each.rows) for each in verdicts if each.rows}


async def test_a_sound_memory_passes_and_its_data_docs_hold_no_words(lived, tmp_path):
    verdicts = run_checks(store_tables(lived.engine.store), lived.engine.store, tmp_path / "docs")

    pages = "".join(path.read_text() for path in (tmp_path / "docs").rglob("*.html"))
    assert len(verdicts) > 30 and failures(verdicts) == {}
    assert "every fact has its source" in pages and "bakery" not in pages


async def test_data_docs_are_not_built_over_somebodys_own_suites(hex, tmp_path):
    (tmp_path / "gx/expectations").mkdir(parents=True)

    with pytest.raises(UsageError, match="is in use"):
        run_checks(store_tables(hex.engine.store), hex.engine.store, tmp_path / "gx")


async def test_each_check_fails_on_data_that_is_spoiled_for_it(lived):
    tables = store_tables(lived.engine.store)
    messages, facts, replies = (tables(name).collect() for name in ("messages", "facts", "replies"))
    await lived.engine.hub.erase(Erasure(ids=(replies["id"][0],)))
    unanswered = messages.tail(1).with_columns(id=pl.lit("unanswered"))
    spoiled = {
        "messages": pl.concat([messages.tail(-1), messages.tail(1), unanswered]),
        "facts": facts.with_columns(current=True),
        "replies": replies,
        "sentiment": tables("sentiment").head(1).with_columns(sentiment=1.5),
    }

    verdicts = run_checks(lambda name: spoiled.get(name, tables(name)).lazy(), lived.engine.store)

    assert failures(verdicts) == {
        ("messages", "ids are unique"): 1,
        ("messages", "every owed message is answered"): 1,
        ("replies", "nothing erased is present"): 1,
        ("sentiment", "sentiment is from -1 to 1"): 1,
        ("facts", "every fact has its source"): 1,
        ("facts", "one current value where only one can hold"): 2,
    }
    assert ["unanswered"] in [each.rows for each in verdicts]
