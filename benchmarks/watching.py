"""An engine in this process with the real model: what it sends, and how soon that answers."""

import asyncio
import os
import time
from contextlib import aclosing, asynccontextmanager, suppress
from dataclasses import dataclass

from hexflow.connectors.terminal.interactive import DRAFT_SECONDS
from hexflow.home.config import load_settings
from hexflow.models.failures import ReplyCut
from hexflow.reply.emotion_tags import speech_in
from hexflow.schemas.talk import message_event
from tests.harness import InProcess

_TYPED_IN_A_PAUSE = round(250 / 60 * DRAFT_SECONDS)


@dataclass(frozen=True)
class Call:
    chat: list
    options: dict
    first_token_at: float


@dataclass(frozen=True)
class Answered:
    text: str
    last_turn: str
    reused: float
    """The share of the prompt that is the start of the one before."""
    recalls: bool
    first_token: float


class Watched:
    def __init__(self, hex):
        self.hex, self.engine = hex, hex.engine
        self.calls = []
        self._prompt = ""
        self.bare_stream = hex.engine.llm.stream
        hex.engine.llm.stream = self._stream

    async def _stream(self, chat, **options):
        call = None
        async with aclosing(self.bare_stream(chat, **options)) as pieces:
            async for piece in pieces:
                if not call:
                    self.calls.append(call := Call(chat, options, time.perf_counter()))
                yield piece

    async def warm(self, conversation):
        """As the terminal does, while the person types their first line."""
        await self.engine.answerer.warm(conversation, None)

    async def ask(self, message):
        earlier, began = len(self.calls), time.perf_counter()
        *_, reply = [event async for event in self.engine.hub.converse(message)]
        text, recalls = reply.data.text, bool(reply.data.trace.recalled)
        call = next(iter(self.calls[earlier:]), None)
        await self.hex.settle()
        if not call:
            return Answered(text, "", 1, recalls, 0)
        prompt = "\n".join(turn["content"] for turn in call.chat)
        reused = len(os.path.commonprefix([self._prompt, prompt])) / len(prompt)  # noqa: RUF071
        self._prompt = prompt
        last_turn = call.chat[-1]["content"]
        return Answered(text, last_turn, reused, recalls, call.first_token_at - began)

    async def type_and_ask(self, message):
        """As the terminal passes on a draft, for someone who types 50 words a minute."""
        text, reads = message.data.text, []
        for typed in range(_TYPED_IN_A_PAUSE, len(text), _TYPED_IN_A_PAUSE):
            draft = message.data.model_copy(update={"text": text[:typed], "source_id": "draft"})
            reading = self.engine.prefill.read(message_event(draft, at=message.time))
            reads.append(asyncio.create_task(reading))
            await asyncio.sleep(DRAFT_SECONDS)
        self.engine.prefill.drop()
        answered = await self.ask(message)
        await asyncio.gather(*reads)
        return answered

    async def bare_reply(self, chat, **options):
        """What the model alone writes, though it be cut short, and the speech in that."""
        written = ""
        with suppress(ReplyCut):
            async for piece in self.bare_stream(chat, **options | {"conversation": "bare"}):
                written += piece
        return written, speech_in(written, name="Hex", finished=True).text


@asynccontextmanager
async def watched(folder, *, llm=None, **sections):
    """`HEXFLOW_LLM__…` variables choose the model or the server, as they do for the command."""
    hex = InProcess(folder, None)
    chosen = dict(load_settings(hex.home.config, os.environ).llm) | (llm or {})
    await hex.start(llm=chosen, backup={"daily": False}, **sections)
    try:
        print(f"The model is {(await hex.engine.llm.info()).name}.", flush=True)
        yield Watched(hex)
    finally:
        await hex.stop()
