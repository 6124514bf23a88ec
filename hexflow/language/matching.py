"""Finds whole words in a text, as `forget` does."""

import re
import unicodedata
from collections.abc import Callable

from hexflow.errors import UsageError
from hexflow.language.words import UNSPACED

_LETTER = re.compile(rf"[^\W_{UNSPACED}]")
_NEGATION = re.compile(r"'t\b")
_SIGNS = str.maketrans(
    dict.fromkeys("’‘‛ʼʻ`´′＇", "'")
    | dict.fromkeys("“”„«»", '"')
    | dict.fromkeys("‐‑‒–—−־", "-")
    | dict.fromkeys("™℠\u200b", " ")
)
# Unicode does not count these as a plain letter with an accent, but people type them as one.
_LETTERS = str.maketrans(
    {"ı": "i", "ø": "o", "ł": "l", "đ": "d", "ð": "d", "ħ": "h", "æ": "ae", "œ": "oe", "þ": "th"}
)
_OPTIONAL = re.compile(
    "(?!(?<=и)\u0306)[\u0300-\u036f]"  # Accents. The short i of Cyrillic is a letter of its own.
    "|[\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u0640\u064b-\u065f\u0670]"  # Hebrew and Arabic points
    "|[\u00ad\u200c-\u200f\u202a-\u202e\u2060\u2066-\u2069\ufe0e\ufe0f\ufeff]"  # Invisible ones
)

Matcher = Callable[[str], object]


def whole_words(text: str) -> Matcher:
    """Finds the words however they are typed. Scripts without spaces match anywhere."""
    wanted = folded(text).split()
    if not wanted:
        raise UsageError("Say which words to forget.")
    pattern = re.compile(r"\s+".join(map(re.escape, wanted)))

    def holds(text: str) -> bool:
        said, start = folded(text), 0
        while match := pattern.search(said, start):
            before, after = said[: match.start()][-1:], said[match.end() :][:3]
            starts = not (_joins(match[0][0]) and _joins(before))
            ends = not (_joins(match[0][-1]) and (_joins(after[:1]) or _NEGATION.match(after)))
            if starts and ends:
                return True
            start = match.start() + 1
        return False

    return holds


def folded(text: str) -> str:
    """Without letter case, accents, ligatures, widths, and the many shapes of punctuation."""
    if text.isascii():
        return text.lower().replace("`", "'")
    apart = unicodedata.normalize("NFKD", plainly_typed(text)).casefold()
    return unicodedata.normalize("NFC", _OPTIONAL.sub("", apart).translate(_LETTERS))


def plainly_typed(text: str) -> str:
    """With the quotation marks and dashes of a keyboard."""
    return text.translate(_SIGNS)


def _joins(character: str) -> bool:
    """Whether it continues a word. Many scripts write their vowels as marks."""
    is_mark = bool(character) and unicodedata.category(character) in ("Mn", "Mc")
    return is_mark or bool(_LETTER.match(character))
