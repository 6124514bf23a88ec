"""The questions, with the heavy ones answered by Flink. It is given numbers, and no words."""

import re
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property
from pathlib import Path

import polars as pl
from polars import col

from hexflow.errors import HexflowError
from hexflow.features.analytics.flink.environment import flink_python
from hexflow.features.analytics.questions import SESSION_GAP, Questions
from hexflow.features.analytics.tables import TIME

_RESULTS: dict[str, dict[str, type[pl.DataType]]] = {
    "activity": {"weekday": pl.Int8, "hour": pl.Int8, "messages": pl.UInt32},
    "trajectory": {"period": pl.Date, "sentiment": pl.Float64, "messages": pl.UInt32},
    "sessions": {"number": pl.UInt32, "start": pl.Int64, "end": pl.Int64, "messages": pl.UInt32},
}


@dataclass(frozen=True, kw_only=True)
class FlinkQuestions(Questions):
    say: Callable[[str], None]
    master: str | None = None
    folder: Path | None = None
    """Where a cluster finds the job's files too."""

    def activity(self) -> pl.LazyFrame:
        return self._results["activity"].sort("weekday", "hour")

    def trajectory(self) -> pl.LazyFrame:
        return self._results["trajectory"].sort("period")

    def sessions(self) -> pl.LazyFrame:
        named = self._results["sessions"].join(self._conversations, on="number")
        minutes = (col("end") - col("start")) // 1000 / 60_000
        rows = named.select("conversation", col("start").cast(TIME), "messages", minutes=minutes)
        return rows.sort("conversation", "start")

    @cached_property
    def _conversations(self) -> pl.LazyFrame:
        names = self.table("messages").select("conversation").unique().sort("conversation")
        return names.with_row_index("number").collect().lazy()

    @cached_property
    def _results(self) -> dict[str, pl.LazyFrame]:
        python, ms = flink_python(self.say), col("time").dt.epoch("ms")
        messages = self.table("messages").join(self._conversations, on="conversation")
        inputs = {
            "messages": messages.select("number", ms, us=col("time").dt.epoch("us")),
            "sentiment": self.table("sentiment").select(ms, "sentiment"),
        }
        with tempfile.TemporaryDirectory(prefix="hexflow-flink-", dir=self.folder) as name:
            folder = Path(name).absolute()
            if self.master:
                # A cluster runs as another user, who gets in through the folder's group.
                folder.chmod(0o2770)
            for table, rows in inputs.items():
                rows.sink_csv(folder / table, include_header=False)
            self._run(python, folder)
            return {table: _read(folder / table, kinds) for table, kinds in _RESULTS.items()}

    def _run(self, python: Path, folder: Path) -> None:
        gap = SESSION_GAP // timedelta(microseconds=1)
        # Isolated, so that the modules beside the job shadow none of Flink's.
        job = [python, "-I", Path(__file__).with_name("job.py")]
        command = [*job, folder, self.zone, self.by, gap, self.master or ""]
        done = subprocess.run(
            list(map(str, command)), capture_output=True, text=True, errors="replace"
        )
        if done.returncode:
            causes = re.findall(r"^Caused by: (.*)", done.stderr, re.M)
            cause = causes[-1] if causes else done.stderr.strip().rpartition("\n")[2]
            hint = " Check analytics.flink_master and analytics.flink_folder." * bool(self.master)
            raise HexflowError(f"The Flink job failed: {cause[:300]}.{hint}")


def _read(folder: Path, kinds: dict[str, type[pl.DataType]]) -> pl.LazyFrame:
    files = [path for path in folder.glob("part-*") if path.stat().st_size]
    parts = (pl.read_csv(path.read_bytes(), has_header=False, schema=kinds) for path in files)
    return pl.concat([pl.DataFrame(schema=kinds), *parts]).lazy()
