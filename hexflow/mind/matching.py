"""Finds whole words in a text, as `forget` does."""

import re
import unicodedata
from collections.abc import Callable

from hexflow.errors import UsageError
from hexflow.mind.words import UNSPACED

_LETTER = re.compile(rf"[^\W_{UNSPACED}]")
_NEGATION = re.compile(r"'t\b")

Matcher = Callable[[str], object]


def whole_words(text: str) -> Matcher:
    """Finds the words in any case and spacing. Scripts without spaces match anywhere."""
    wanted = _folded(text).split()
    if not wanted:
        raise UsageError("Say which words to forget.")
    pattern = re.compile(r"\s+".join(map(re.escape, wanted)))

    def holds(text: str) -> bool:
        said, start = _folded(text), 0
        while match := pattern.search(said, start):
            before, after = said[: match.start()][-1:], said[match.end() :][:3]
            starts = not (_joins(match[0][0]) and _joins(before))
            ends = not (_joins(match[0][-1]) and (_joins(after[:1]) or _NEGATION.match(after)))
            if starts and ends:
                return True
            start = match.start() + 1
        return False

    return holds


def _joins(character: str) -> bool:
    """Whether it continues a word. Many scripts write their vowels as marks."""
    is_mark = bool(character) and unicodedata.category(character) in ("Mn", "Mc")
    return bool(_LETTER.match(character)) or (is_mark and character != "\ufe0f")


def _folded(text: str) -> str:
    if text.isascii():
        return text.lower()
    return unicodedata.normalize("NFKC", text).casefold().replace("’", "'")
