"""A small model picks up phrases from its own replies, and soon tacks them onto every one."""

import re
from collections.abc import Iterable

_WORDS = 4
_LATER_SENTENCE = re.compile(r"(?<=\w)[.!?…]+\s+(?=\S)")
_WORD = re.compile(r"[\w'’]+")
_FEWEST_CHARACTERS = 12

HELP_DESK = (
    "Let me know if",
    "Just let me know",
    "Feel free to ask",
    "Is there anything else",
    "I'm here to help",
    "How can I help",
    "How can I assist",
    "If you need anything",
)
"""It learned these before it ever met her."""

Phrase = tuple[str, ...]


def phrases_in(replies: Iterable[str]) -> frozenset[Phrase]:
    return frozenset(
        tuple(said[start : start + _WORDS])
        for said in (_WORD.findall(reply.lower()) for reply in replies)
        for start in range(len(said) - _WORDS + 1)
    )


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
