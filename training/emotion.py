"""Trains the emotion reader's weights from `train.tsv` in a GoEmotions folder.

uv run --group train python training/emotion.py FOLDER
"""

import argparse
import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import torch
from distilling import corpus, lessons, thresholds
from distilling.teacher import Pretrained, Teacher
from huggingface_hub import snapshot_download
from torch import Tensor

from hexflow.language.emotion import LABELS
from hexflow.language.emotion.network import Floats
from hexflow.language.emotion.reader import WEIGHTS

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
FOLDS = 4
TEACHER_STEPS = 1050
TRIAL_STEPS = 1300
STUDENT_STEPS = 3500


@dataclass(frozen=True)
class Fold:
    """A teacher, and how its trial student read the comments that neither had seen."""

    teacher: dict[str, Floats]
    chances: Floats
    truth: Floats


def train(folder: Path, encoder: Path, effort: float, out: Path) -> None:
    workers = FOLDS if torch.cuda.is_available() else 1
    with ProcessPoolExecutor(workers, multiprocessing.get_context("spawn")) as pool:
        folds = list(pool.map(partial(_train_fold, folder, encoder, effort), range(FOLDS)))
    chances = np.concatenate([fold.chances for fold in folds])
    truth = np.concatenate([fold.truth for fold in folds])
    chosen = thresholds.choose(chances, truth)
    print(f"macro-F1 over the folds: {thresholds.f1(chances >= chosen, truth).mean():.3f}")

    pretrained, texts, targets, _ = _prepare(folder, encoder, seed=FOLDS)
    teachers = [Teacher(pretrained).to(texts.device).eval() for _ in folds]
    for teacher, fold in zip(teachers, folds, strict=True):
        teacher.load_state_dict({name: torch.tensor(w) for name, w in fold.teacher.items()})
    student = lessons.distil(
        pretrained, teachers, texts, targets, steps=_scaled(STUDENT_STEPS, effort)
    )
    student.export(pretrained.vocabulary.pieces, chosen).save(out)
    print(f"wrote {out}")


def _train_fold(folder: Path, encoder: Path, effort: float, fold: int) -> Fold:
    pretrained, texts, targets, comments = _prepare(folder, encoder, seed=fold)
    rows = torch.arange(len(texts))
    held = (rows % FOLDS == fold) & (rows < comments)
    seen = texts[~held], targets[~held]
    teacher = lessons.teach(pretrained, *seen, steps=_scaled(TEACHER_STEPS, effort))
    trial = lessons.distil(pretrained, [teacher], *seen, steps=_scaled(TRIAL_STEPS, effort))
    print(f"fold {fold + 1} of {FOLDS} is trained", flush=True)
    return Fold(
        teacher={name: w.cpu().numpy() for name, w in teacher.state_dict().items()},
        chances=lessons.chances(trial, texts[held])[:, : len(LABELS)].cpu().numpy(),
        truth=targets[held][:, : len(LABELS)].cpu().numpy(),
    )


def _prepare(folder: Path, encoder: Path, *, seed: int) -> tuple[Pretrained, Tensor, Tensor, int]:
    """The encoder, all texts and targets, and how many of the first rows are GoEmotions'."""
    torch.manual_seed(seed)
    pretrained = Pretrained.load(encoder)
    if torch.cuda.is_available():
        torch.set_default_device("cuda")
    comments = corpus.goemotions(folder / "train.tsv")
    texts, targets = corpus.tensors(comments + corpus.life_events(), pretrained.vocabulary)
    return pretrained, texts, targets, len(comments)


def _scaled(steps: int, effort: float) -> int:
    return max(1, round(steps * effort))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds train.tsv")
    parser.add_argument("--encoder", type=Path, help=f"a copy of {ENCODER}, to skip the download")
    parser.add_argument("--effort", type=float, default=1.0, help="scales the number of steps")
    parser.add_argument("--out", type=Path, default=WEIGHTS)
    given = parser.parse_args()
    if not (given.folder / "train.tsv").is_file():
        parser.error(f"{given.folder} has no train.tsv. Pass the folder with GoEmotions' splits.")
    encoder = given.encoder or Path(
        snapshot_download(ENCODER, allow_patterns=["model.safetensors", "vocab.txt"])
    )
    train(given.folder, encoder, given.effort, given.out)


if __name__ == "__main__":
    main()
