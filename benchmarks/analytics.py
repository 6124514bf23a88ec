"""The export and the summary at a million messages and more, beside pandas and plain SQL.

uv run python -m benchmarks.analytics [--messages 1000000] [--times 10]

The store is filled with generated rows directly. The larger archive repeats the first under other
ids and in other conversations. Each measure is a process of its own, start-up included. The
baselines answer only the heavy part of the summary: people, hours, sentiment by month and sessions.
"""

import argparse
import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
import zlib
from contextlib import closing
from pathlib import Path

WORDS = "cat work rain music today friend dinner game tired book train happy city code tea".split()  # noqa: SIM905
SQL = (
    "SELECT account, count(*) FROM messages GROUP BY 1",
    "SELECT strftime('%w %H', at, 'unixepoch'), count(*) FROM messages GROUP BY 1",
    "SELECT strftime('%Y-%m', at, 'unixepoch'), avg(score) FROM messages "
    "JOIN sentiment ON message_id = messages.id GROUP BY 1",
    "SELECT count(*) FROM (SELECT at - lag(at) OVER (PARTITION BY conversation ORDER BY at) gap "
    "FROM messages) WHERE gap IS NULL OR gap > 1800",
)


def opened_store():
    from hexflow.home.folder import Home
    from hexflow.home.key import load_key
    from hexflow.memory.store import Store

    home = Home.find()
    return closing(Store(home.store, load_key(home), home.settings()))


def fill(count):
    from hexflow.schemas.talk import local_message

    chance = random.Random(1)
    example = local_message(source="generated", source_id="", user="", account="", text="")
    with opened_store() as store, store.database.write() as db:
        db.execute("PRAGMA cache_size = -2000000")
        for n in range(int(count)):
            id_, at = f"{chance.getrandbits(96):024x}", 1.7e9 + n * 6.3e7 / int(count)
            user, room = f"user{chance.randrange(200)}", f"room{chance.randrange(50)}"
            text, account = " ".join(chance.choices(WORDS, k=14)), f"name:{user}"
            body = json.dumps({"id": id_, "data": dict(example) | {"text": text, "user": user}})
            db.execute(
                "INSERT INTO messages VALUES (?, ?, ?, ?, 'import', 0, 1, ?)",
                (id_, room, account, at, body),
            )
            db.execute(
                "INSERT INTO memories "
                "VALUES (NULL, ?, 'message', ?, ?, ?, ?, ?, ?, '', 0, 0, 14, ?, ?)",
                (id_, str(n), account, user, room, f"room:{room}", at, "pet " + text[:20], text),
            )
            db.execute(
                "INSERT INTO sentiment VALUES (?, ?, ?, '[\"joy\"]')",
                (id_, id_, chance.uniform(-1, 1)),
            )
            db.execute("INSERT OR REPLACE INTO names VALUES (?, ?, ?)", (account, user, at))


def export(folder):
    from hexflow.features.analytics.archive import export

    with opened_store() as store:
        export(store, Path(folder), home="generated")


def with_sql(_):
    with opened_store() as store:
        for query in SQL:
            store.rows(query)


def with_pandas(folder):
    import pandas as pd

    said = pd.read_parquet(f"{folder}/messages", columns=["account", "conversation", "time"])
    felt = pd.read_parquet(f"{folder}/sentiment", columns=["time", "sentiment"])
    said.account.value_counts()
    said.groupby([said.time.dt.day_of_week, said.time.dt.hour]).size()
    felt.groupby([felt.time.dt.year, felt.time.dt.month]).sentiment.mean()
    gaps = said.sort_values(["conversation", "time"]).groupby("conversation").time.diff()
    (gaps.isna() | (gaps > pd.Timedelta(minutes=30))).sum()


def multiply(folder, times):
    import polars as pl

    from hexflow.features.analytics.archive import MANIFEST, read_manifest

    manifest = read_manifest(Path(folder))
    for name, file in manifest.files.items():
        if name.startswith(("messages/", "sentiment/")):
            rows, path = (
                pl.read_parquet(Path(folder, name), hive_partitioning=False),
                Path(folder, name),
            )
            copies = (
                rows.with_columns(pl.col("id", "conversation") + str(n)) for n in range(int(times))
            )
            pl.concat(copies).sort("time").write_parquet(path)
            file.checksum = zlib.crc32(path.read_bytes())
    Path(folder, MANIFEST).write_text(manifest.model_dump_json())


def measured(label, *command):
    began = time.monotonic()
    child = subprocess.Popen([sys.executable, "-m", *map(str, command)], stdout=subprocess.DEVNULL)
    _, status, used = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"{label} failed.")
    seconds, busy = time.monotonic() - began, used.ru_utime + used.ru_stime
    print(
        f"{label:<40}{seconds:7.1f} s {busy:7.1f} s of processor {used.ru_maxrss / 1024:6.0f} MB",
        flush=True,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--messages", type=int, default=1_000_000)
    parser.add_argument("--times", type=int, default=10)
    chosen, step = parser.parse_args(), ("benchmarks.analytics", "step")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ |= {
            "HEXFLOW_HOME": f"{scratch}/home",
            "PYTHON_KEYRING_BACKEND": "keyring.backends.fail.Keyring",
        }
        folder = Path(scratch, "archive")
        summary = "hexflow", "analytics", "summary", "--json", "--archive", folder
        measured(f"(making {chosen.messages:,} messages)", *step, "fill", chosen.messages)
        measured("export", *step, "export", folder)
        measured("export again", *step, "export", folder)
        measured("summary from the archive", *summary)
        measured("pandas from the archive", *step, "with_pandas", folder)
        measured("SQL on the store", *step, "with_sql", "")
        shutil.rmtree(f"{scratch}/home")
        measured(f"(making {chosen.times} times as many)", *step, "multiply", folder, chosen.times)
        measured("summary from the archive", *summary)
        measured("pandas from the archive", *step, "with_pandas", folder)


if __name__ == "__main__":
    if sys.argv[1:2] == ["step"]:
        globals()[sys.argv[2]](*sys.argv[3:])
    else:
        main()
