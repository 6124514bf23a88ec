"""Which part of a long answer is better retold than read out, and how the model is asked."""

import re

from hexflow.character.persona import Turn
from hexflow.features.voice.aloud.pieces import next_end

LONG = 280
_LEAST_WORTH_RETELLING = 120
_LAYOUT = re.compile(r"^[ \t]*(?:[-*+•] |\d{1,2}[.)] |#{1,6} |\||```)", re.M)
_CODE = re.compile(r"```.*?(?:```|\Z)", re.S)
_INSTRUCTION = (
    "Retell the text as a few short sentences to be said aloud. Keep its facts and its tone. "
    "Add nothing. Use no lists, headings or symbols."
)


def plain_opening(text: str) -> str:
    """What may be spoken as it is written, so that she starts as early as ever."""
    layout = _LAYOUT.search(text)
    return text[: min(LONG, layout.end() if layout else LONG)]


def to_retell(text: str) -> tuple[str, str]:
    """What has been spoken already, and the rest without its code, if that is worth retelling."""
    opening, spoken = plain_opening(text), 0
    while end := next_end(opening, spoken, finished=False):
        spoken = end
    rest = _CODE.sub("", text[spoken:]).strip()
    is_worth_it = opening != text and len(rest) >= _LEAST_WORTH_RETELLING
    return text[:spoken], rest if is_worth_it else ""


def retelling_prompt(rest: str) -> list[Turn]:
    return [{"role": "system", "content": _INSTRUCTION}, {"role": "user", "content": rest}]


def is_a_retelling(prose: str, rest: str) -> bool:
    """A small model may run on, or copy the table out."""
    return 0 < len(prose) <= 1.3 * len(rest) and not _LAYOUT.search(prose)


def retold(text: str, prose: str) -> str:
    """Code cannot be retold, so it follows as it was written."""
    spoken, _ = to_retell(text)
    code = _CODE.findall(text[len(spoken) :])
    return "\n".join([f"{spoken} {prose}".lstrip(), *code])
