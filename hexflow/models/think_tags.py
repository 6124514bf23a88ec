"""Tells a model's reasoning from its answer. Reasoning comes first; after that a tag is text."""

import re

END_OF_THOUGHT = "</think>"
_EMOTION = r"\s*\[(?!THINK\])[^\W\d_][^\[\]\n\d]{1,39}\]"
_BLOCK = (
    r"\s*(?:<(?P<name>(?i:think|thinking|thought|reasoning))>.*?(?:</(?P=name)>|\Z)"
    r"|\[THINK\].*?(?:\[/THINK\]|\Z))"
)
_OPENED = re.compile(rf"(?P<emotion>{_EMOTION}(?!\s*<\w+> [a-z]))?(?:{_BLOCK})+", re.S)
_CLOSED = re.compile(rf"<think>.*?</think>|(?P<end>{END_OF_THOUGHT})", re.S)
_SPOKEN_OF = r"```.*?```|(?<=[ `'\"(])</think>(?= [a-z]|[`'\",.;:)])"
_CLOSED_IN_EARNEST = re.compile(rf"{_SPOKEN_OF}|{_CLOSED.pattern}", re.S)
_OF_THE_ASKER = re.compile(
    r"(?:\A\s*|[.,:] )(?:the )?user(?: just| has| is)? "
    r"(?:sa(?:ys|id|ying)|ask(?:s|ed|ing)|want(?:s|ed)|greet(?:s|ed|ing)|wrote|sent)\b|用户[说问想]",
    re.I,
)
_DELIBERATES = re.compile(
    r"\s*(?:(?:okay|alright|hmm+|first)[,.]|(?:we|i) (?:need|should|must)\b|the user\b"
    r"|let(?: me|'s) (?:think|see|try)|thinking\b)",
    re.I,
)
_OPENING = 300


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


def opens_like_reasoning(output: str) -> bool:
    return bool(_DELIBERATES.match(output)) or speaks_of_the_asker(output)


def speaks_of_the_asker(output: str) -> bool:
    """In the third person, as a model does to itself and never in its answer."""
    return bool(_OF_THE_ASKER.search(output[:_OPENING]))


def _unopened_end(output: str) -> int:
    if END_OF_THOUGHT not in output or re.match(_EMOTION, output) or _OPENED.match(output):
        return 0
    closings = _CLOSED if opens_like_reasoning(output) else _CLOSED_IN_EARNEST
    return next((found.end() for found in closings.finditer(output) if found["end"]), 0)
