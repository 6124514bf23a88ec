import shutil

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

from hexflow.errors import HexflowError
from hexflow.features.analytics.flink.environment import flink_python
from hexflow.features.analytics.flink.questions import FlinkQuestions
from hexflow.features.analytics.questions import Questions
from hexflow.features.analytics.tables import TIME


@pytest.mark.timeout(900)
@pytest.mark.skipif(not shutil.which("java"), reason="Java is not installed")
def test_flink_gives_the_same_results_as_polars_across_a_change_of_clocks(tmp_path):
    random = np.random.default_rng(1)
    # Whole minutes, so that some gaps are exactly half an hour and some times are equal.
    minutes = 29_560_000 + random.integers(0, 60 * 24 * 40, 3000)
    rows = pl.LazyFrame(
        {
            "time": pl.Series(minutes * 60_000_000).cast(TIME),
            "conversation": random.choice(["a", 'b,"c"', "绿茶"], 3000),
            "sentiment": random.uniform(-1, 1, 3000),
        }
    )
    asked = lambda _: rows, "Europe/Berlin", "week"

    flink, polars = FlinkQuestions(*asked, say=print, folder=tmp_path), Questions(*asked)

    for name in ("activity", "trajectory", "sessions"):
        assert_frame_equal(getattr(flink, name)().collect(), getattr(polars, name)().collect())
    assert not list(tmp_path.iterdir())


def test_without_java_she_says_so(monkeypatch, tmp_path):
    monkeypatch.setenv("JAVA_HOME", str(tmp_path))

    with pytest.raises(HexflowError, match="needs Java 17"):
        flink_python(print)
