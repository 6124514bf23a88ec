"""The records of a file, whether it is a table or JSON, and what can be wrong with them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from hexflow.errors import HexflowError

LARGEST_RECORD = 2**20
DEEPEST_NESTING = 100
TOO_LARGE = "The record is larger than 1 MB."
TOO_DEEP = f"The record is nested more than {DEEPEST_NESTING} deep."
UNDECODED = "\udc80"
"""Stands for bytes that the file's encoding does not allow. No decoded text can hold it."""

Fields = Mapping[str, Any]

_DECIMAL_WHOLE = re.compile(r"(\d+)\.0+")


class BadFile(HexflowError):
    """The file, or the rest of it, cannot be read."""

    def __init__(self, problem: str, line: int | None = None) -> None:
        super().__init__(problem)
        self.line = line


class BadValue(ValueError):
    """One record cannot become a message."""


@dataclass(frozen=True, slots=True)
class Row:
    line: int
    fields: Fields
    chat: Fields = field(default_factory=dict)
    """In a JSON document, the fields beside the list that holds the record."""


@dataclass(frozen=True, slots=True)
class BadRow:
    line: int
    problem: str


def flaw_in(record: str) -> str | None:
    """What rules a record's raw text out, if anything does."""
    if record.isascii():
        return TOO_LARGE if len(record) > LARGEST_RECORD else None
    if len(record.encode(errors="replace")) > LARGEST_RECORD:
        return TOO_LARGE
    if UNDECODED in record:
        return "It holds bytes that do not fit the file's encoding. Try --encoding."
    return None


def field_name(name: str) -> str:
    return name.strip().casefold()


def fields_of(value: object) -> Fields:
    """An object's members by their names in lower case. Anything else has none."""
    if not isinstance(value, dict):
        return {}
    return {field_name(name): member for name, member in value.items()}


def text_in(fields: Fields, name: str) -> str:
    """A field that may be missing, as text."""
    value = fields.get(name)
    if value is None or isinstance(value, str):
        return value or ""
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise BadValue(f"Its `{name}` is not text.")
    return str(value)


def required(fields: Fields, name: str) -> str:
    text = text_in(fields, name)
    if not text.strip():
        raise BadValue(f"It has no `{name}`.")
    return text


def words_in(fields: Fields, name: str) -> str:
    """A field that must be there, though it may be empty."""
    if fields.get(name) is None:
        raise BadValue(f"It has no `{name}`.")
    return text_in(fields, name)


def whole(number: str) -> str:
    """An id that is known to be a whole number, without the `.0` that a spreadsheet adds."""
    match = _DECIMAL_WHOLE.fullmatch(number)
    return match[1] if match else number


def is_set(fields: Fields, name: str) -> bool:
    return str(fields.get(name)).casefold() in ("true", "1")


def quoted(value: str) -> str:
    shown = " ".join(value[:60].splitlines())
    return f'"{shown}…"' if len(value) > 60 else f'"{shown}"'
