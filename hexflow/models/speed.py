"""How fast a model reads prompts, from the calls that it has answered."""

import os.path
from collections import OrderedDict

from hexflow.models.backend import Chat

_TOKENS_REMEMBERED = 256
_CHARACTERS_A_TOKEN = 4
_PROMPTS_KEPT = 8


def blended(known: float | None, tokens: float, seconds: float) -> float:
    """The speed so far, moved toward a new reading by as much as that reading was long."""
    latest = tokens / max(seconds, 1e-3)
    weight = tokens / (tokens + _TOKENS_REMEMBERED) if known else 1
    # As times a token, so that one prompt that was cached after all cannot outweigh the rest.
    return 1 / ((1 - weight) / (known or latest) + weight / latest)


class SentPrompts:
    """A server is taken to have kept the start of the prompts that it was last sent."""

    def __init__(self) -> None:
        self._last: OrderedDict[str, str] = OrderedDict()

    def new_tokens(self, conversation: str, chat: Chat) -> float:
        text = "\n".join(turn["content"] for turn in chat if isinstance(turn["content"], str))
        last = self._last.pop(conversation, None) or next(reversed(self._last.values()), "")
        self._last[conversation] = text
        if len(self._last) > _PROMPTS_KEPT:
            self._last.popitem(last=False)
        kept = last if text.startswith(last) else os.path.commonprefix([last, text])  # noqa: RUF071
        return (len(text) - len(kept)) / _CHARACTERS_A_TOKEN
