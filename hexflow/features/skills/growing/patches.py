"""Level 6: a patch to her own source. The source is only read, and the result only parsed."""

import ast
import difflib
import math
import re
from collections import Counter
from pathlib import Path

from hexflow.character.persona import Turn
from hexflow.errors import UsageError
from hexflow.models.answers import json_in

PACKAGE = Path(__file__).parents[3]
SCHEMA = {
    "type": "object",
    "properties": {"old": {"type": "string"}, "new": {"type": "string"}},
    "required": ["old", "new"],
}


def file_for(what: str) -> tuple[str, str]:
    """The path and text of the file that the request names, or else shares most rare words with."""
    files = {
        path.relative_to(PACKAGE.parent).as_posix(): path.read_text(encoding="utf-8")
        for path in sorted(PACKAGE.rglob("*.py"))
    }
    if named := re.search(r"[\w./]+\.py\b", what):
        found = [path for path in files if f"/{path}".endswith(f"/{named[0]}")]
        if len(found) != 1:
            raise UsageError(f"{named[0]} is no single file of mine. Give its path from hexflow/.")
        return found[0], files[found[0]]
    wanted = _words(what) - _words("patch change edit fix write make your own source code")
    shared = {path: wanted & _words(text) for path, text in files.items()}
    counts = Counter(word for words in shared.values() for word in words)

    def fit(path: str) -> float:
        in_path = _words(path)
        return sum(math.log(len(files) / counts[w]) * (1 + (w in in_path)) for w in shared[path])

    best = max(files, key=fit)
    return best, files[best]


def prompt(path: str, source: str, what: str) -> list[Turn]:
    system = (
        'Change a Python file. Answer in JSON: "old" is text copied exactly from the file, which '
        'occurs in it once, and "new" is the text that takes its place.'
    )
    return [
        {"role": "system", "content": system},
        {"role": "user", "content": f"{path}:\n{source}\n\nRequest: {what}"},
    ]


def patch_in(answer: str, path: str, source: str) -> str:
    try:
        found = json_in(answer)
    except ValueError:
        found = None
    old, new = (found.get("old"), found.get("new")) if isinstance(found, dict) else (None, None)
    if not (isinstance(old, str) and isinstance(new, str) and source.count(old) == 1) or old == new:
        raise UsageError(f"My edit did not fit {path}. Name the file and the change more exactly.")
    changed = source.replace(old, new).rstrip("\n") + "\n"
    try:
        ast.parse(changed)
    except (SyntaxError, ValueError, RecursionError):
        raise UsageError(f"My edit of {path} was not valid Python. Ask in other words.") from None
    return diff(source, changed, path)


def diff(before: str, after: str, path: str) -> str:
    sides = (text.removesuffix("\n").split("\n") for text in (before, after))
    lines = difflib.unified_diff(next(sides), next(sides), f"a/{path}", f"b/{path}", lineterm="")
    return "".join(f"{line}\n" for line in lines)


def _words(text: str) -> set[str]:
    return {word[:6] for word in re.findall("[a-z]{3,}", text.lower())}
