"""A cautious count of tokens that needs no tokenizer, since few servers offer one."""

import re

_PIECE = re.compile(r" ?[A-Za-z]+| +|.", re.S)
_LONGEST_WORD = 14
GAP = " […] "


def estimate_tokens(text: str) -> int:
    tokens = 0.0
    for piece in _PIECE.findall(text):
        if not piece.isascii():
            tokens += 0.8 * len(piece.encode(errors="replace"))
        elif len(piece) > _LONGEST_WORD:
            tokens += len(piece) / 2
        else:
            tokens += max(1, len(piece) / 4)
    return int(tokens) + 1


def clipped(text: str, tokens: int) -> str:
    """Cut the middle out of a text that is too long: the point is usually at one end."""
    shortened, kept = text, len(text)
    while kept and (size := estimate_tokens(shortened)) > tokens:
        kept = max(0, int(kept * tokens / size * 0.95))
        shortened = f"{text[: kept // 2]}{GAP}{text[len(text) - kept // 2 :]}"
    return shortened
