"""Reads the TOML that an owner types."""

import tomllib
from pathlib import Path
from typing import Any

from hexflow.errors import UsageError


def toml_text(path: Path) -> str:
    """A missing file is an empty one. PowerShell 5 writes UTF-16."""
    try:
        content = path.read_bytes()
        is_utf16 = content.startswith((b"\xff\xfe", b"\xfe\xff"))
        return content.decode("utf-16" if is_utf16 else "utf-8-sig")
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
