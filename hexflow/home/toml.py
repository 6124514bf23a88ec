"""Reads the TOML that an owner types."""

import re
import tomllib
import unicodedata
from pathlib import Path
from typing import Any

from hexflow.errors import UsageError
from hexflow.home.files import as_text

_BARE_RETURN = re.compile(r"\r+(\n)?")
_STRING_OR_COMMENT = "|".join(
    (
        r'"""(?:\\.|[^\\])*?(?:"{3,5}|\Z)',
        r"'''.*?(?:'{3,5}|\Z)",
        r'"(?:\\.|[^"\\\n])*"?',
        r"'[^'\n]*'?",
        r"#[^\n]*",
    )
)
# Text that is pasted from a web page has them, and they look like a space or like nothing.
_ODD_SPACE = re.compile(rf"({_STRING_OR_COMMENT})|[^\S \t\r\n]|[\u200b\ufeff]", re.DOTALL)
_LINE_ENDS = "\x85\u2028\u2029"
# It is valid TOML, in which `"D:\backups"` holds a backspace.
_UNESCAPED_PATH = re.compile(r'"(?:[A-Za-z]:|\.\.?|~)(?=\\)(?:\\\\|[^\\])*\\[btnfr]\w')
_QUOTE_SINGLY = "Put a value that has backslashes in single quotes."
_PLACE = re.compile(r"at line (\d+), column (\d+)")


def toml_text(path: Path) -> str:
    """With plain spaces and line ends between its values. A missing file is an empty one."""
    try:
        text = as_text(path.read_bytes(), "strict")
    except FileNotFoundError:
        return ""
    except UnicodeDecodeError:
        raise UsageError(f"{path} is not UTF-8. Save it again in that encoding.") from None
    text = _BARE_RETURN.sub(lambda found: "\r\n" if found[1] else "\n" * len(found[0]), text)
    return _ODD_SPACE.sub(lambda found: found[1] or ("\n" if found[0] in _LINE_ENDS else " "), text)


def read_toml(path: Path) -> dict[str, Any]:
    text = toml_text(path)
    for found in re.finditer(_STRING_OR_COMMENT, text, re.DOTALL):
        if _UNESCAPED_PATH.match(found[0]):
            line = text.count("\n", 0, found.start()) + 1
            raise UsageError(f"{path}, line {line}: that path would be misread. {_QUOTE_SINGLY}")
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise UsageError(f"{path} is not valid TOML: {error}.{_cause(text, str(error))}") from None
    except (ValueError, RecursionError):
        raise UsageError(f"{path} is nested too deeply, or holds an endless number.") from None


def _cause(text: str, complaint: str) -> str:
    """What is hard to see on the faulty line. The line is not quoted: it may hold a secret."""
    place = _PLACE.search(complaint)
    line = text.split("\n")[int(place[1]) - 1 if place else -1]
    if line.lstrip().startswith("```"):
        return " Delete the lines of backticks, which belong to the page that it came from."
    if "\\" in line:
        return f" {_QUOTE_SINGLY}"
    if line.lstrip().startswith("{") or re.match(r'\s*"[^"]*" *:', line):
        return " That line is JSON. Write it as docs/settings.md shows."
    for character in line.partition("#")[0]:
        if not character.isascii() and unicodedata.category(character)[0] in "PZC":
            name = unicodedata.name(character, f"U+{ord(character):04X}").lower()
            return f" That line holds a {name}; type plain quotes and signs."
    if complaint.startswith("Invalid value"):
        return " Put a text in quotes, and write true and false in lower case."
    return ""
