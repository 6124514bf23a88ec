"""A real engine, with what it sends to the model and how soon that answers."""

import os
import time
from contextlib import aclosing, asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from hexflow.home.config import load_settings
from hexflow.models.failures import ReplyCut
from tests.harness import InProcess


@dataclass(frozen=True)
class Answered:
    text: str
    prompt: str
    last_turn: str
    new_characters: int
    """Those after the start that it shares with the last prompt."""
    recalls: bool
    first_token: float


async def whole_text(stream):
    """All that a reply's stream gives, though it be cut short."""
    text = ""
    with suppress(ReplyCut):
        async for piece in stream:
            text += piece
    return text


class Watched:
    def __init__(self, hex):
        self.hex = hex
        self._prompt = ""
        self._calls = []
        self.bare_stream = hex.engine.llm.stream
        hex.engine.llm.stream = self._stream

    async def _stream(self, chat, **options):
        async with aclosing(self.bare_stream(chat, **options)) as pieces:
            async for piece in pieces:
                self._calls.append((chat, time.perf_counter()))
                yield piece

    async def ask(self, message):
        self._calls, began = [], time.perf_counter()
        *_, reply = [event async for event in self.hex.engine.hub.converse(message)]
        chat, first = self._calls[0] if self._calls else ([], time.perf_counter())
        await self.hex.settle()
        prompt = "\n".join(turn["content"] for turn in chat) or self._prompt
        shared = os.path.commonprefix([self._prompt, prompt])  # noqa: RUF071
        self._prompt = prompt
        last_turn = chat[-1]["content"] if chat else ""
        new, recalls = len(prompt) - len(shared), bool(reply.data.trace.recalled)
        return Answered(reply.data.text, prompt, last_turn, new, recalls, first - began)


@asynccontextmanager
async def watched(**llm):
    """`HEXFLOW_LLM__…` variables choose the model or the server, as they do for the command."""
    with TemporaryDirectory() as folder:
        hex = InProcess(Path(folder), None)
        chosen = dict(load_settings(hex.home.config, os.environ).llm) | llm
        await hex.start(llm=chosen, backup={"daily": False})
        try:
            yield Watched(hex)
        finally:
            await hex.stop()
