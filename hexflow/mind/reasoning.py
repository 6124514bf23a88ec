"""Tells a model's reasoning from its answer. Reasoning comes first; after that a tag is text."""

import re

END_OF_THOUGHT = "</think>"
_EMOTION = r"\s*\[[^\[\]\n]{1,40}\]"
_OPENED = re.compile(
    rf"(?P<emotion>{_EMOTION})?"
    r"(?:\s*<(?P<name>think|thinking|thought|reasoning)>.*?(?:</(?P=name)>|\Z))+",
    re.S | re.I,
)
_PAIRED = r"<think>.*?</think>"
_SPOKEN_OF = r"(?<=[ `'\"(])</think>(?= [a-z]|[`'\",.;:)])"
_CLOSED = re.compile(rf"{_PAIRED}|{_SPOKEN_OF}|(?P<end>{END_OF_THOUGHT})", re.S)
_DELIBERATES = re.compile(
    r"\A\s*(?:(?:okay|alright|hmm+|first)[,.]|(?:we|i) (?:need|should|must)\b|let(?: me|'s) "
    r"(?:think|see|try)|thinking\b)|\b(?:the user|user (?:says|said|asks|asked|wants))\b|用户",
    re.I,
)


def without_reasoning(output: str) -> str:
    if opened := _OPENED.match(output):
        return (opened["emotion"] or "") + output[opened.end() :]
    return output[_unopened_end(output) :]


def has_unopened_reasoning(output: str) -> bool:
    """Some templates open the think block themselves, so the model only closes it."""
    return _unopened_end(output) > 0


def may_be_reasoning(output: str) -> bool:
    """Whether a lone `</think>` could yet turn all of it into reasoning."""
    return not (re.match(_EMOTION, output) or _OPENED.match(output) or _unopened_end(output))


def reads_like_reasoning(output: str) -> bool:
    return bool(_DELIBERATES.search(output[:400]))


def _unopened_end(output: str) -> int:
    if END_OF_THOUGHT not in output or re.match(_EMOTION, output) or _OPENED.match(output):
        return 0
    return next((found.end() for found in _CLOSED.finditer(output) if found["end"]), 0)
