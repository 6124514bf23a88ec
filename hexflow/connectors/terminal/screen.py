"""Printing text that others wrote, so that it cannot drive the terminal."""

import json
import re
import sys

_ESCAPE = r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)"
_CONTROL = r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
_UNSAFE = re.compile(f"{_ESCAPE}|{_CONTROL}")
_UNSAFE_IN_JSON = re.compile(rf"{_CONTROL}|[\u2028\u2029]")


def harmless(text: str) -> str:
    return _UNSAFE.sub("", text)


def one_line(text: str) -> str:
    return " ".join(harmless(text).split())


def counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'' if count == 1 else 's'}"


def say(line: str) -> None:
    """Tell the owner something, on standard error."""
    print(harmless(line), file=sys.stderr, flush=True)


def print_json(value: object) -> None:
    line = json.dumps(value, ensure_ascii=False)
    print(_UNSAFE_IN_JSON.sub(lambda match: f"\\u{ord(match[0]):04x}", line), flush=True)
