"""Flink's own Python environment. Its packages clash with ours, so it cannot be an extra."""

import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock

from hexflow.errors import HexflowError
from hexflow.models.downloads import models_folder

VERSION = "2.3"


def flink_python(say: Callable[[str], None]) -> Path:
    if not shutil.which("java", path=_java_path()):
        raise HexflowError(
            "Flink needs Java 17, and none was found. Install it (openjdk-17-jre-headless on "
            "Debian), or set JAVA_HOME."
        )
    folder = models_folder() / f"flink-{VERSION}-py{sys.version_info.minor}"
    python = folder / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_name(f"{folder.name}.lock")):
        if not ((folder / "ready").exists() and python.exists()):
            say(f"Installing Flink {VERSION} into {folder}. It takes 725 MB, once.")
            _install(folder, python)
            (folder / "ready").touch()
    return python


def _java_path() -> str | None:
    return str(Path(home, "bin")) if (home := os.environ.get("JAVA_HOME")) else None


def _install(folder: Path, python: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    package = f"apache-flink=={VERSION}.*"
    steps = [[sys.executable, "-m", "venv", folder], [python, "-m", "pip", "install", package]]
    if uv := shutil.which("uv"):
        steps = [
            [uv, "venv", "--no-config", "--python", sys.executable, folder],
            [uv, "pip", "install", "--no-config", "--python", python, package],
        ]
    for step in steps:
        done = subprocess.run(
            list(map(str, step)), capture_output=True, text=True, errors="replace"
        )
        if done.returncode:
            last = done.stderr.strip().rpartition("\n")[2]
            raise HexflowError(f"Flink could not be installed: {last}. Check the network and disk.")
