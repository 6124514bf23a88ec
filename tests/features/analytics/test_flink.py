import os
import shutil
import socket
import threading
import zlib
from contextlib import contextmanager, suppress
from datetime import UTC, datetime

import httpx
import numpy as np
import polars as pl
import psutil
import pytest
from polars.testing import assert_frame_equal

from benchmarks.flink_cluster import standalone_cluster
from hexflow.errors import HexflowError
from hexflow.features.analytics.archive import (
    MANIFEST,
    ArchiveFile,
    Manifest,
    archive_tables,
)
from hexflow.features.analytics.flink.cluster import Cluster, Query, Source
from hexflow.features.analytics.flink.jars import parquet_jars
from hexflow.features.analytics.flink.questions import FlinkQuestions
from hexflow.features.analytics.questions import Questions
from hexflow.features.analytics.selection import Selection
from hexflow.features.analytics.tables import TIME

AWKWARD = 'it\'s "a" (b), c; 100%20 #d? [e]* $f: 绿茶'
JAVA = "echo 'openjdk version \"17.0.1\"' >&2"
ROOMS = ["a", "x') OR ('1'='1", 'b,"c"\n', "绿茶", "", None]

needs_flink = pytest.mark.skipif(
    not (shutil.which("java") and shutil.which("mvn")), reason="Java or Maven is not installed"
)


@pytest.fixture(autouse=True)
def quick_java(monkeypatch):
    """Starting Java is most of what these jobs cost."""
    options = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"
    monkeypatch.setenv("JDK_JAVA_OPTIONS", options)


def archive_in(folder):
    """Forty days around a change of clocks, and a few hours on either side of 1970."""
    random = np.random.default_rng(1)
    # Whole minutes, so that some gaps are exactly half an hour and some times are equal.
    minutes = [*(29_560_000 + random.integers(0, 60 * 24 * 40, 5950)), *range(-175, 175, 7)]
    time = pl.Series(minutes).cast(pl.Int64) * 60_000_000
    rows = pl.DataFrame(
        {
            "time": time.cast(TIME),
            "conversation": [ROOMS[n] for n in random.integers(0, len(ROOMS), 6000)],
            "account": random.choice(["name:o'neil", "name:bob"], 6000),
            "text": "marmalade",
            "sentiment": pl.Series(random.uniform(-1, 1, 6000)).scatter(range(0, 6000, 9), None),
        }
    )
    people = rows.unique("account").select("time", id="account", person="account", name="account")
    frames = {"messages": rows.drop("sentiment"), "sentiment": rows.drop("text"), "people": people}
    manifest = Manifest(home="ours", zone="UTC", form="parquet")
    folder.mkdir()
    for table in frames:
        month = pl.col("time").dt.strftime("%Y-%m").alias("month")
        for (name,), part in frames[table].group_by(month):
            path = folder / table / f"month={name}" / "data.parquet"
            path.parent.mkdir(parents=True)
            with path.open("wb") as file:
                part.select(frames[table].columns).write_parquet(file, row_group_size=1000)
            listed = ArchiveFile(fingerprint="", checksum=zlib.crc32(path.read_bytes()))
            manifest.files[path.relative_to(folder).as_posix()] = listed
    (folder / MANIFEST).write_text(manifest.model_dump_json())
    return folder


@contextmanager
def addresses_listened_on():
    """By the processes that are started meanwhile, at two looks in a row.

    Flink finds a free port by listening on every address for an instant, and accepts nothing.
    """
    found, done, earlier = set(), threading.Event(), set(psutil.Process().children(recursive=True))

    def watch():
        before = set()
        while not done.wait(0.5):
            now = set()
            for child in set(psutil.Process().children(recursive=True)) - earlier:
                with suppress(psutil.Error):
                    now.update(c.laddr for c in child.net_connections() if c.status == "LISTEN")
            found.update(each.ip.removeprefix("::ffff:") for each in now & before)
            before = now

    (watcher := threading.Thread(target=watch)).start()
    try:
        yield found
    finally:
        done.set()
        watcher.join()


def assert_same_answers(flink):
    polars = Questions(flink.whole, flink.zone, flink.by, flink.selection)
    for name in ("activity", "volume", "trajectory", "sessions"):
        assert_frame_equal(getattr(flink, name)().collect(), getattr(polars, name)().collect())


@needs_flink
@pytest.mark.timeout(900)
def test_a_standalone_cluster_reads_a_part_of_the_archive_and_logs_no_name(tmp_path):
    archive, said = archive_in(tmp_path / AWKWARD), []
    (shared := tmp_path / f"shared {AWKWARD}").mkdir()
    # Neither is in the manifest.
    shutil.copytree(archive / "messages/month=2026-03", archive / "messages/month=2031-01")
    (archive / "messages/month=2026-03/data.parquet.part").write_text("half a file")
    dates = datetime(1969, 12, 31, 22, tzinfo=UTC), datetime(2026, 4, 20, tzinfo=UTC)
    asked = archive_tables(archive), "Europe/Berlin", "day", Selection("o'neil", ROOMS[1], *dates)
    parquet_jars(print)
    started = standalone_cluster(tmp_path / "cluster", task_managers=1)

    with addresses_listened_on() as addresses, started as master:
        flink = FlinkQuestions(
            *asked, cluster=Cluster(said.append, master, shared), archive=archive
        )
        assert_same_answers(flink)

    logs = "".join(path.read_text() for path in (tmp_path / "cluster").glob("*.out"))
    assert 300 < flink.activity().collect()["messages"].sum() < 600
    assert not said and not list(shared.iterdir()) and addresses == {"127.0.0.1"}
    assert "month=2026-03/data.parquet" in logs
    assert not [word for word in ("neil", "x')", "marmalade") if word in logs]


@needs_flink
@pytest.mark.timeout(900)
def test_a_cluster_that_misses_rows_gets_a_copy_with_no_names(tmp_path, monkeypatch):
    archive = archive_in(tmp_path / "archive")
    (work := tmp_path / AWKWARD).mkdir()
    said, copied, run = [], [], Cluster.run

    def blind_to_the_archive(cluster, folder, sources, queries):
        if sources["messages"].folder.is_relative_to(archive):
            return dict.fromkeys(queries, pl.DataFrame({"messages": [7]}))
        copied.extend(pl.read_parquet(path.read_bytes()) for path in folder.rglob("*.parquet"))
        # An empty table has no folder. It joins this job, since each takes many seconds.
        empty = Source(archive / "empty", [], {"n": "BIGINT"})
        nothing = Query("SELECT n FROM `empty`", empty.columns)
        results = run(cluster, folder, sources | {"empty": empty}, queries | {"nothing": nothing})
        assert results["nothing"].shape == (0, 1)
        assert not folder.exists(), "The job itself removes it, since Hexflow may be killed."
        return results

    monkeypatch.setattr(Cluster, "run", blind_to_the_archive)
    asked = archive_tables(archive), "Europe/Berlin", "week"
    flink = FlinkQuestions(*asked, cluster=Cluster(said.append, None, work), archive=archive)

    with addresses_listened_on() as addresses:
        assert_same_answers(flink)

    assert "covers 7 of the 6,000 rows in messages" in said[0]
    texts = pl.concat(copied, how="diagonal").select(pl.col(pl.String)).unpivot()["value"]
    assert set(texts) == {*"01234", None}
    assert not list(work.iterdir()) and addresses == {"127.0.0.1"}


@pytest.mark.parametrize(
    ("overview", "line"),
    [
        ({"flink-version": "1.20.1", "slots-total": 2}, "is Flink '1.20.1'. The job needs 2.3"),
        ({"flink-version": "2.3.0", "slots-total": 0}, "has no task manager"),
        (["another", "server"], "No Flink cluster answers"),
    ],
)
def test_a_cluster_that_cannot_run_the_job_is_named(overview, line, monkeypatch, tmp_path):
    monkeypatch.setattr(httpx, "get", lambda *_, **__: httpx.Response(200, json=overview))

    with pytest.raises(HexflowError, match=line):
        Cluster(print, "cluster:8081").run(tmp_path, {}, {})


def test_the_clusters_group_can_use_the_jobs_files_and_a_failure_is_one_line(tmp_path, monkeypatch):
    modes = "$(mkdir made; stat -c %a . sessions made messages messages/data.parquet | xargs)"
    (job := tmp_path / "python").write_text(f'#!/bin/sh\necho "outcome \\"{modes}\\""\n')
    job.chmod(0o700)
    overview = httpx.Response(200, json={"flink-version": "2.3.0", "slots-total": 2})
    monkeypatch.setattr(httpx, "get", lambda *_, **__: overview)
    monkeypatch.setattr(f"{Cluster.__module__}.flink_python", lambda _: job)
    monkeypatch.setattr(f"{Cluster.__module__}.parquet_jars", lambda _: [])
    tables, cluster = archive_tables(archive_in(tmp_path / "a")), Cluster(print, "c:1", tmp_path)

    usual = os.umask(0o077)
    try:
        with pytest.raises(HexflowError, match=r"failed: 2770 2770 2770 755 644\. .*flink_folder"):
            FlinkQuestions(tables, "UTC", cluster=cluster).sessions()
    finally:
        os.umask(usual)

    assert not list(tmp_path.glob("hexflow-flink-*"))


def test_a_cluster_that_is_not_running_is_named(tmp_path):
    with socket.socket() as closed, pytest.raises(HexflowError, match="No Flink cluster answers"):
        closed.bind(("127.0.0.1", 0))
        Cluster(print, f"127.0.0.1:{closed.getsockname()[1]}").run(tmp_path, {}, {})


@pytest.mark.parametrize(
    ("programs", "line"),
    [
        ({}, "needs Java 17"),
        ({"java": "echo 'openjdk version \"1.8.0\"' >&2"}, "needs Java 17"),
        ({"java": JAVA}, "needs Maven"),
        ({"java": JAVA, "mvn": "echo '[ERROR] No route'; exit 1"}, "reader: No route. Check"),
    ],
)
def test_without_java_or_maven_she_says_so(programs, line, monkeypatch, tmp_path):
    for name, script in programs.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o700)
    monkeypatch.delenv("JAVA_HOME", raising=False)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("HEXFLOW_MODELS", str(tmp_path / "models"))

    with pytest.raises(HexflowError, match=line):
        Cluster(print).run(tmp_path, {}, {})

    assert not list(tmp_path.glob("models/*/"))
