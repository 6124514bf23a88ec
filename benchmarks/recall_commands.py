"""Recall@10 as a user gets it: `hexflow import` into a new home, then `hexflow recall`.

uv run python -m benchmarks.recall_commands LOCOMO_FOLDER
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.recall_data import Record, read_locomo, share_found


def hexflow(home: str, *arguments: str, given: str = "") -> list[Record]:
    finished = subprocess.run(
        [sys.executable, "-m", "hexflow", *arguments, "--json"],
        input=given.encode(),
        stdout=subprocess.PIPE,
        env=os.environ | {"HEXFLOW_HOME": home},
        check=True,
    )
    return [json.loads(line) for line in finished.stdout.splitlines()]


def report(home: str, questions: list[Record], *options: str) -> None:
    by_messages, by_any = [], []
    for conversation in sorted({asked["conversation"] for asked in questions}):
        its = [asked for asked in questions if asked["conversation"] == conversation]
        lines = "".join(f"{asked['question']}\n" for asked in its)
        command = ("recall", "-", "--conversation", conversation, "-k", "10", *options)
        for asked, answer in zip(its, hexflow(home, *command, given=lines), strict=True):
            messages = [hit for hit in answer["hits"] if hit["kind"] == "message"]
            by_messages.append(share_found(asked, (hit["source_id"] for hit in messages)))
            by_any.append(share_found(asked, (hit["source_id"] for hit in answer["hits"])))
    print(
        f"{' '.join(options) or 'Any kind'}: {np.mean(by_messages):.3f}; "
        f"{np.mean(by_any):.3f} if a fact counts as the message that it came from",
        flush=True,
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    questions = read_locomo(folder).questions
    with tempfile.TemporaryDirectory() as scratch:
        hexflow(scratch, "import", str(folder / "messages.jsonl"))
        report(scratch, questions, "--kind", "message")
        report(scratch, questions)
