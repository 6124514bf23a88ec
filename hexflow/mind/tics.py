"""A small model picks up phrases from its own replies, and soon tacks them onto every one."""

import re
from collections import Counter
from collections.abc import Iterable

_WORDS = 4
_LATER_SENTENCE = re.compile(r"(?<=\w)[.!?…]+\s+(?=\S)")
_WORD = re.compile(r"[\w'’]+")
_FEWEST_CHARACTERS = 12

_HELP_DESK = (
    "Let me know if",
    "Just let me know",
    "Feel free to ask",
    "Is there anything else",
    "I'm here to help",
    "How can I help",
    "How can I assist",
    "If you need anything",
)

Phrase = tuple[str, ...]


def worn_phrases(replies: Iterable[str]) -> frozenset[Phrase]:
    """A help desk's, and those that are in two of her replies or more."""
    counts = Counter(phrase for reply in replies for phrase in _phrases(reply))
    return frozenset(p for p, count in counts.items() if count > 1).union(
        *map(_phrases, _HELP_DESK)
    )


def _phrases(text: str) -> set[Phrase]:
    said = _WORD.findall(text.lower())
    return {tuple(said[start : start + _WORDS]) for start in range(len(said) - _WORDS + 1)}


def before_a_tic(text: str, worn: frozenset[Phrase]) -> str | None:
    """The text up to a later sentence that opens with a worn phrase."""
    for gap in _LATER_SENTENCE.finditer(text):
        is_tic = tuple(_WORD.findall(text[gap.end() :].lower())[:_WORDS]) in worn
        if is_tic and len(text[: gap.start()].rpartition("] ")[2]) >= _FEWEST_CHARACTERS:
            return text[: gap.end()].rstrip()
    return None


def without_open_phrase(text: str) -> str:
    """A later sentence is held back until it is long enough to judge."""
    gaps = [*_LATER_SENTENCE.finditer(text)]
    is_open = gaps and len(_WORD.findall(text[gaps[-1].end() :])) <= _WORDS
    return text[: gaps[-1].end()].rstrip() if is_open else text
