"""Reads the TOML that an owner types."""

import tomllib
from pathlib import Path
from typing import Any

from hexflow.errors import UsageError
from hexflow.home.files import as_text


def toml_text(path: Path) -> str:
    """A missing file is an empty one."""
    try:
        return as_text(path.read_bytes(), "strict")
    except FileNotFoundError:
        return ""
    except UnicodeDecodeError:
        raise UsageError(f"{path} is not UTF-8. Save it again in that encoding.") from None


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(toml_text(path))
    except tomllib.TOMLDecodeError as error:
        raise UsageError(f"{path} is not valid TOML: {error}.") from None
    except (ValueError, RecursionError):
        raise UsageError(f"{path} is nested too deeply, or holds an endless number.") from None
