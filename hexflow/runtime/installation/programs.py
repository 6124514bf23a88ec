"""Runs other programs, and puts their failure in one line."""

import os
import shutil
import subprocess
from collections.abc import Mapping
from pathlib import Path

from hexflow.errors import HexflowError

_MOST_QUOTED = 400


class ProgramFailed(HexflowError):
    def __init__(self, program: str, cause: str) -> None:
        super().__init__(f"{program} failed: {cause}")
        self.cause = cause


def output_of(
    *command: str | Path,
    folder: Path | None = None,
    variables: Mapping[str, str] | None = None,
    given: str = "",
    seconds: float | None = None,
) -> str:
    program, *arguments = map(str, command)
    name = Path(program).stem
    try:
        done = subprocess.run(
            [shutil.which(program) or program, *arguments],
            cwd=folder,
            env={**os.environ, **(variables or {})},
            input=given,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=seconds,
            check=False,
        )
    except FileNotFoundError:
        raise ProgramFailed(name, "it is not on PATH.") from None
    except subprocess.TimeoutExpired:
        raise ProgramFailed(name, f"it gave no answer in {seconds:g} s.") from None
    if done.returncode:
        words = " ".join((done.stderr.strip() or done.stdout).split())[-_MOST_QUOTED:]
        raise ProgramFailed(name, f"{words.rstrip('.') or f'status {done.returncode}'}.")
    return done.stdout.strip()


def succeeds(*command: str | Path) -> bool:
    try:
        output_of(*command)
    except ProgramFailed:
        return False
    return True
