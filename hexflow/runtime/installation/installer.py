"""Puts another version in place, with the tool that installed this one."""

import os
import shutil
import sys
import tempfile
import tomllib
from collections.abc import Mapping
from importlib import metadata
from pathlib import Path

from hexflow.errors import HexflowError
from hexflow.runtime.installation.origin import Origin
from hexflow.runtime.installation.programs import output_of, succeeds

_PINS = "pins.txt"


def require_installer(origin: Origin) -> None:
    if origin.installer == "pip" and not succeeds(sys.executable, "-m", "pip", "--version"):
        raise HexflowError("This Python has no pip. Run `python -m ensurepip`, and try again.")
    if origin.installer != "pip" and not shutil.which(_uv()):
        raise HexflowError("uv installed this Hexflow, and is not on PATH. Put it there.")


def versions() -> dict[str, str]:
    """Of the packages that came from an index."""
    return {
        package.name: package.version
        for package in reversed(list(metadata.distributions()))
        if package.name and not package.read_text("direct_url.json") and package.name != "hexflow"
    }


def state() -> object:
    """It stays the same for as long as an installer has changed nothing."""
    return versions(), [p.read_text("RECORD") for p in metadata.distributions(name="hexflow")]


def install(origin: Origin, source: str, earlier: Mapping[str, str] | None = None) -> None:
    """Other packages change only if they must, or to return to their `earlier` versions."""
    now = versions()
    pins = [f"{n}=={version}\n" for n, version in (earlier or {}).items() if now.get(n) != version]
    # uv splits the path of a constraints file at its spaces, so it gets only the name.
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, _PINS).write_text("".join(pins), encoding="utf-8")
        for command in _commands(origin, source, ["-c", _PINS] if pins else []):
            variables = {"UV_PROJECT_ENVIRONMENT": sys.prefix}
            if origin.installer == "uv tool":
                variables = {"UV_TOOL_DIR": str(Path(sys.prefix).parent)}
            output_of(*command, folder=Path(scratch), variables=variables)


def _commands(origin: Origin, source: str, pins: list[str]) -> list[list[str]]:
    extras = f"[{','.join(origin.extras)}]" if origin.extras else ""
    wanted = [f"hexflow{extras} @ {source}", *pins]
    if origin.editable:
        wanted = ["--editable", f"{origin.folder}{extras}", *pins]
    if origin.installer == "pip":
        if source.startswith("git+file:") and not (extras or origin.editable):
            wanted = [source, *pins]  # The pip of Python 3.11 takes no name before this scheme.
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-input"]
        # pip leaves a version of the same number alone, whatever its commit.
        again = [] if origin.editable else [[*pip, "--force-reinstall", "--no-deps", *wanted]]
        return [[*pip, *wanted], *again]
    afresh = ["--quiet", "--reinstall-package", "hexflow"]
    if origin.installer == "uv tool":
        return [[_uv(), "tool", "install", *afresh, *_as_in_receipt(), *wanted]]
    if origin.editable and origin.folder and (origin.folder / "uv.lock").exists():
        project = ["--project", str(origin.folder), "--inexact", "--no-default-groups"]
        return [[_uv(), "sync", *afresh, *project, *(f"--extra={e}" for e in origin.extras)]]
    return [[_uv(), "pip", "install", *afresh, "--python", sys.executable, *wanted]]


def _as_in_receipt() -> list[str]:
    """`uv tool install` forgets the Python and the `--with` packages unless they are repeated."""
    tool = tomllib.loads(Path(sys.prefix, "uv-receipt.toml").read_text("utf-8"))["tool"]
    options = ["--python", tool["python"]] if "python" in tool else []
    for entry in tool["requirements"][1:]:
        extras = f"[{','.join(entry['extras'])}]" if entry.get("extras") else ""
        options += ["--with", f"{entry['name']}{extras}{_where(entry)}"]
    return options


def _where(entry: Mapping[str, str]) -> str:
    if "git" in entry:
        repository, _, query = entry["git"].partition("?")
        return f" @ git+{repository}{query and '@'}{query.rpartition('=')[2]}"
    if path := entry.get("path") or entry.get("directory") or entry.get("editable"):
        return f" @ {Path(path).as_uri()}"
    return f" @ {entry['url']}" if "url" in entry else entry.get("specifier", "")


def _uv() -> str:
    return os.environ.get("UV") or "uv"
