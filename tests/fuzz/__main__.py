"""Fuzz one parser with atheris. It stops at the first input that fails, and saves that."""

import argparse
import random
import sys
from pathlib import Path

import atheris

from tests.fuzz.mutations import mutated

with atheris.instrument_imports(include=["hexflow"]):
    from tests.fuzz.targets import TARGETS


def mutate(content, longest, seed):
    chance = random.Random(seed)
    if chance.random() < 0.5:
        return atheris.Mutate(content, longest)
    return mutated(content, chance)[:longest]


parser = argparse.ArgumentParser(prog="python -m tests.fuzz", description=__doc__)
parser.add_argument("target", choices=TARGETS)
parser.add_argument("--seconds", type=int, default=60)
parser.add_argument("--folder", type=Path, default=Path(".fuzz"), help="Where inputs are kept.")
parser.add_argument("--only", metavar="FILE", help="Run one saved input.")
options = parser.parse_args()

target, corpus = TARGETS[options.target], options.folder / options.target
corpus.mkdir(parents=True, exist_ok=True)
for number, content in enumerate(target.seeds):
    (corpus / f"seed-{number}").write_bytes(content)
limits = [
    f"-max_total_time={options.seconds}",
    "-max_len=8192",
    "-timeout=10",
    "-rss_limit_mb=1024",
]
atheris.Setup(
    [sys.argv[0], *limits, f"-artifact_prefix={corpus}-", options.only or str(corpus)],
    target.check,
    custom_mutator=mutate,
)
atheris.Fuzz()
