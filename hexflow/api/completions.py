"""Hex as an OpenAI-compatible model. She has her own memory, so only the last turn is read."""

import asyncio
import json
import math
import time
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import JSONResponse, StreamingResponse

from hexflow.api.backlog import Backlog
from hexflow.api.bodies import read_body
from hexflow.api.chat_turns import ChatTurn, ChatTurns
from hexflow.api.front_ends import Completion
from hexflow.api.rate_limit import RateLimiter
from hexflow.commands.hub import Hub, Outbound
from hexflow.errors import HexflowError, StorageError
from hexflow.memory.persona.characters import Characters, NoSuchCharacter
from hexflow.models.llm import ModelDown, ModelRefused, OverBudget
from hexflow.reply.plain_answers import PlainAnswers
from hexflow.schemas.control import Stop
from hexflow.schemas.event import Event, derive_id, holds
from hexflow.schemas.talk import PATIENCE_SECONDS, Notice, Reply, addition, arrival_id, reply_id

# A front end sends every photo of a chat again with each message.
MOST_MEGABYTES = 200
_EVENTS = "text/event-stream"
_CONTINUE = {"role": "user", "content": "Continue your last message, without repeating any of it."}


@dataclass(frozen=True)
class CompletionJson:
    """The JSON of one completion."""

    id: str
    model: str
    has_usage_chunk: bool
    created: int = field(default_factory=lambda: int(time.time()))

    def whole(self, text: str, finish: str, extras: dict[str, Any]) -> JSONResponse:
        message = {"role": "assistant", "content": text}
        return JSONResponse(self._body("chat.completion", finish, message=message) | extras)

    def chunk(self, finish: str | None = None, **delta: str) -> dict[str, Any]:
        return self._body("chat.completion.chunk", finish, delta=delta)

    def ending(self, finish: str, extras: dict[str, Any]) -> str:
        """A client that asks for `usage` gets it as OpenAI sends it, in a chunk with no choice."""
        if not self.has_usage_chunk:
            return _data(self.chunk(finish) | extras)
        last: dict[str, Any] = self.chunk() | {"choices": [], "usage": extras.get("usage")}
        return _data(self.chunk(finish) | extras | {"usage": None}) + _data(last)

    def _body(self, kind: str, finish: str | None, **choice: object) -> dict[str, Any]:
        return {
            "id": f"chatcmpl-{self.id}",
            "object": kind,
            "created": self.created,
            "model": self.model,
            "choices": [{"index": 0, **choice, "finish_reason": finish}],
        }


def completion_routes(
    hub: Hub,
    rates: RateLimiter,
    backlog: Backlog,
    plain: PlainAnswers,
    characters: Characters,
    *,
    owner: str,
) -> APIRouter:
    router, turns = APIRouter(prefix="/v1"), ChatTurns(hub)

    @router.get("/models")
    async def models() -> dict[str, Any]:
        names, default = await asyncio.to_thread(characters.names), characters.default()
        model = {"object": "model", "created": 0, "owned_by": "hexflow"}
        # A front end takes the first for its own default.
        ordered = sorted(names, key=lambda character: character != default)
        return {"object": "list", "data": [{"id": names[each].lower()} | model for each in ordered]}

    @router.post("/chat/completions")
    async def complete(request: Request) -> Response:
        asked = await read_body(request, Completion, most_megabytes=MOST_MEGABYTES)
        account = hub.account_named(owner if asked.user is None else asked.user)
        character, name = await asyncio.to_thread(_chosen, characters, asked.model)
        if asked.is_chore:
            return await _do_chore(plain, asked, account, name)
        if not (asked.said.text.strip() or asked.said.files):
            raise HTTPException(400, "messages: the last user message must hold text.")
        rates.admit(account)
        await backlog.admit(account)
        turn = await turns.begin(asked, account, character)
        wire, answers = (
            CompletionJson(reply_id(turn.request.id), name.lower(), asked.wants_usage_chunk),
            _answers(hub, turn),
        )
        if not asked.stream:
            whole = [answer async for answer in answers][-1]
            return wire.whole(whole.data.text, _finish(whole), _extras(whole))
        # Waiting for her first words lets a failure have a status of its own.
        first = await anext(answers)
        return StreamingResponse(_chunks(hub, turn, wire, first, answers), media_type=_EVENTS)

    return router


def _chosen(characters: Characters, model: object) -> tuple[str, str]:
    """An id and a name. A model that is no character's name means the default one."""
    try:
        character = characters.named(model if isinstance(model, str) else None)
    except NoSuchCharacter:
        character = characters.default()
    return character, characters.name(character)


async def _do_chore(plain: PlainAnswers, asked: Completion, account: str, name: str) -> Response:
    turns = [{"role": turn.role, "content": turn.text} for turn in asked.messages if turn.text]
    if not turns or turns[-1]["role"] == "assistant":
        turns.append(_CONTINUE)
    screen = await plain.filter_after(asked.said.text, name) if asked.continues else None
    try:
        with plain.budget.charged(account, is_reply=False) as charge:
            text, is_cut = await plain.answer(turns, account, asked.max_tokens, screen)
    except OverBudget as over:
        raise _over_budget(str(over), over.resets) from over
    except (ModelDown, ModelRefused) as error:
        raise HTTPException(502, str(error)) from error
    wire = CompletionJson(derive_id(arrival_id()), name.lower(), asked.wants_usage_chunk)
    finish, usage = "length" if is_cut else "stop", _usage(*charge.usage)
    if not asked.stream:
        return wire.whole(text, finish, usage)
    chunks = _data(wire.chunk(role="assistant", content=text)) + wire.ending(finish, usage)
    return Response(f"{chunks}data: [DONE]\n\n", media_type=_EVENTS)


def _over_budget(reason: str, resets: datetime) -> HTTPException:
    seconds = max(1, math.ceil(resets.timestamp() - time.time()))
    # OpenAI's own clients would send the message again at once, and she would hear it thrice.
    return HTTPException(429, reason, {"Retry-After": str(seconds), "x-should-retry": "false"})


async def _answers(hub: Hub, turn: ChatTurn) -> AsyncGenerator[Outbound, None]:
    async with aclosing(
        hub.converse(turn.request, patience=PATIENCE_SECONDS, files=turn.files)
    ) as events:
        async for event in events:
            if holds(event, Reply):
                await hub.delivered(event)
                if event.data.resets:
                    raise _over_budget(event.data.reason, event.data.resets)
                if event.data.outcome == "declined":
                    raise HTTPException(502, event.data.reason)
                yield await _with_postscripts(hub, event, turn.apologies)
                return
            if not isinstance(event.data, Notice):
                yield event
    raise HTTPException(410, "The message was erased before she had answered it.")


async def _with_postscripts(hub: Hub, reply: Event[Reply], apologies: list[str]) -> Event[Reply]:
    """This route cannot speak first, so what timers had her write follows her next reply."""
    if reply.data.is_for_safety:
        return reply
    texts = [reply.data.text, *dict.fromkeys(apologies)]
    with suppress(StorageError):
        for unasked in await hub.unasked(reply.key, reply.data.source):
            await hub.delivered(unasked)
            texts.append(unasked.data.text)
    return replace(reply, data=reply.data.model_copy(update={"text": "\n\n".join(texts)}))


async def _chunks(
    hub: Hub,
    turn: ChatTurn,
    wire: CompletionJson,
    first: Outbound,
    rest: AsyncGenerator[Outbound, None],
) -> AsyncGenerator[str, None]:
    shown, last = first.data.text, first
    try:
        yield _data(wire.chunk(role="assistant", content=shown))
        async for answer in rest:
            last = answer
            if more := addition(shown, answer.data.text):
                yield _data(wire.chunk(content=more))
                shown = answer.data.text
        yield wire.ending(_finish(last), _extras(last))
    except (HexflowError, HTTPException) as error:
        line = error.detail if isinstance(error, HTTPException) else str(error)
        yield _data({"error": {"message": line, "type": "server_error"}})
    except (asyncio.CancelledError, GeneratorExit):
        # Hanging up is how a client's Stop button reaches her.
        if not isinstance(last.data, Reply):
            stop = turn.message.causes(Stop(message_id=turn.message.id), turn.request.id)
            await asyncio.shield(hub.submit(stop))
        raise
    finally:
        await asyncio.shield(rest.aclose())
    yield "data: [DONE]\n\n"


def _finish(answer: Outbound) -> str:
    return "length" if isinstance(answer.data, Reply) and answer.data.cut else "stop"


def _extras(answer: Outbound) -> dict[str, Any]:
    if not isinstance(reply := answer.data, Reply):
        return {}
    usage = _usage(reply.trace.prompt_tokens, reply.trace.reply_tokens)
    return usage | ({"introduction": reply.introduction} if reply.introduction else {})


def _usage(prompt: int, completion: int) -> dict[str, Any]:
    counts = {"prompt_tokens": prompt, "completion_tokens": completion}
    return {"usage": counts | {"total_tokens": prompt + completion}}


def _data(body: dict[str, Any]) -> str:
    return f"data: {json.dumps(body)}\n\n"
