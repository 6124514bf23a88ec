"""Notices when a model has fallen into saying the same thing over and over."""

import re

_LONGEST_UNIT = 400
_FEWEST_REPEATS = 4
_A_SENTENCE = 24
# A chorus, a ruled line or a row of zeros repeats on purpose, though not for this long.
_LONGEST_CHORUS = 240
_TAIL = 8
_WORDS = re.compile(r"[^\W\d_]{2}")


def without_loop(text: str) -> str | None:
    """The text up to where it began to repeat itself, or None if it does not end in a loop."""
    earliest, start = max(0, len(text) - _TAIL - _LONGEST_UNIT), len(text) - _TAIL
    while start > 0 and (start := text.rfind(text[-_TAIL:], earliest, start + _TAIL - 1)) >= 0:
        unit = text[start + _TAIL :]
        is_plain = "```" in unit or (len(unit) >= _A_SENTENCE and _is_prose(unit))
        repeats = max(_FEWEST_REPEATS, 0 if is_plain else _LONGEST_CHORUS // len(unit) + 1)
        if text.endswith(unit * repeats):
            return _closed(_first_round(text, len(unit)))
    return None


def _is_prose(unit: str) -> bool:
    """Words, and not a shorter unit several times over."""
    return bool(_WORDS.search(unit)) and unit not in (unit + unit)[1:-1]


def _first_round(text: str, period: int) -> str:
    end = len(text)
    while end > period and text[end - 1] == text[end - 1 - period]:
        end -= 1
    # The stretch that repeats may begin with the last marks of the sentence before it.
    first = text[end - period : end]
    marks = len(first) - len(first.lstrip(".!?:\n "))
    return text[: end + marks].rstrip()


def _closed(text: str) -> str:
    """With no code block left open or empty."""
    if text.count("```") % 2:
        text += "\n```"
    return re.sub(
        r"```.*?```", lambda b: "" if _is_empty(b[0]) else b[0], text, flags=re.S
    ).rstrip()


def _is_empty(block: str) -> bool:
    return bool(re.fullmatch(r"```\w*\s*```", block))
