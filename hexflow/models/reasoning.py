"""Getting an answer from a model that reasons first, and would spend all its tokens on that."""

from dataclasses import dataclass, replace
from typing import Any

from hexflow.models.client import Piece

ROOM = 4096
"""Tokens for the reasoning and the answer together, where reasoning cannot be turned off."""

# Ollama and the clouds read the first. llama.cpp, vLLM and SGLang read the second.
_SWITCHES = {"reasoning_effort": "none", "chat_template_kwargs": {"enable_thinking": False}}
# A call for fewer tokens is a warm-up or a probe, whose answer nobody reads.
_SHORTEST_ANSWER = 16


@dataclass(frozen=True, order=True)
class Reasoning:
    """What a server is asked for. The greater of two is the one that asks for more."""

    is_switched_off: bool = False
    """Not at first, since a server that does not know the switches may refuse them."""
    room: int = 0

    def applied(self, request: dict[str, Any]) -> dict[str, Any]:
        body = request | _SWITCHES if self.is_switched_off else request
        if wants_an_answer(request):
            return body | {"max_tokens": max(request["max_tokens"], self.room)}
        return body

    def after_running_out(self, room: int) -> "Reasoning":
        """The next thing to try, when reasoning has used up a call's tokens."""
        return Reasoning(is_switched_off=True, room=room if self.is_switched_off else 0)


def wants_an_answer(request: dict[str, Any]) -> bool:
    return bool(request["max_tokens"] >= _SHORTEST_ANSWER)


def without_think_block(whole: Piece) -> Piece:
    """For an answer that came in one piece, from a server that leaves reasoning in the text."""
    if not whole.text.lstrip().startswith("<think>"):
        return whole
    return replace(whole, text=whole.text.partition("</think>")[2].lstrip(), is_reasoning=True)
