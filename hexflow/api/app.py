"""The routes for health, messages and recall, and what all routes share."""

import asyncio
from collections.abc import Awaitable, Callable, Collection
from datetime import datetime
from typing import Annotated, Any

from fastapi import APIRouter, Depends, FastAPI, HTTPException, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import AfterValidator, BeforeValidator, Field, PositiveInt
from starlette.exceptions import HTTPException as StarletteException

from hexflow.api.access import PIN_NEEDED, Access
from hexflow.api.backlog import Backlog
from hexflow.api.bodies import Body, read_body
from hexflow.api.hosts import HostCheck
from hexflow.api.rate_limit import RateLimiter
from hexflow.attachments.limits import MOST_BODY_MEGABYTES
from hexflow.attachments.uploads import Upload, read_uploads
from hexflow.commands.chat_lookup import ChatsOf, NoSuchChat
from hexflow.commands.context import Context
from hexflow.commands.hub import HeldUp, IdInUse
from hexflow.commands.registry import explained
from hexflow.commands.takes import NoSuchLine
from hexflow.errors import HexflowError, StorageError, UsageError
from hexflow.memory.recall.tables import Kind
from hexflow.schemas.control import describe
from hexflow.schemas.sight import Sense
from hexflow.schemas.talk import Text, TooLong, local_message, message_event, well_formed

Search = Callable[[str, int, Kind | None, str | None], Awaitable[dict[str, Any]]]


def _not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("it is empty")
    return text


def _plausible(time: datetime) -> datetime:
    if not 1900 < time.year < 3000:
        raise ValueError("the year is out of range")
    return time


_UNSET_IF_EMPTY = BeforeValidator(lambda value: value or None)
Filled = Annotated[Text, AfterValidator(_not_blank)]
Name = Annotated[Filled, Field(max_length=1000)]


class PostedMessage(Body):
    id: Name
    user: Name
    text: Text | None = None
    attachments: list[Upload] | None = None
    conversation: Name | None = None
    character: Name | None = None
    chat: Name | None = None
    story: bool = False
    time: Annotated[datetime, AfterValidator(_plausible)] | None = None


def pin_needed() -> HTTPException:
    return HTTPException(403, PIN_NEEDED, {"Hexflow-Pin": "needed"})


def owner_only(
    access: Access, *, even_locked: bool = False
) -> Callable[[Request], Awaitable[None]]:
    async def authorised(request: Request) -> None:
        role = access.role(request)
        if role not in ("owner", "locked"):
            raise HTTPException(
                401, "Send `Authorization: Bearer <api.token>`.", {"WWW-Authenticate": "Bearer"}
            )
        if role == "locked" and not even_locked:
            raise pin_needed()

    return authorised


def create_app(
    context: Context,
    *,
    access: Access,
    hosts: Collection[str],
    health: Callable[[], dict[str, str]],
    live: Callable[[], list[Sense]],
    search: Search,
    metrics: Callable[[], bytes],
    rates: RateLimiter,
    backlog: Backlog,
) -> FastAPI:
    authorised, hub = owner_only(access), context.hub
    app = FastAPI(openapi_url=None)
    app.add_middleware(HostCheck, names=hosts)
    api = APIRouter(prefix="/api")

    @app.get("/healthz")
    async def healthz(response: Response) -> dict[str, Any]:
        parts = health()
        response.status_code = 503 if hub.refusal() else 200
        status = "ok" if set(parts.values()) == {"ok"} else "degraded"
        return {"status": status, "parts": parts, "live": live()}

    @api.post("/messages", status_code=202)
    async def post_message(request: Request) -> dict[str, str]:
        posted = await read_body(
            request, PostedMessage, most_megabytes=MOST_BODY_MEGABYTES, large_field="attachments"
        )
        if not ((posted.text or "").strip() or posted.attachments):
            raise UsageError(f"text: {'Field required' if posted.text is None else 'it is empty'}.")
        user = hub.names.shown(account := hub.account_named(posted.user))
        message = local_message(
            source="http",
            source_id=posted.id,
            user=user,
            account=account,
            text=posted.text or "",
            room_id=posted.conversation,
        )
        at = hub.localised(posted.time) if posted.time else hub.now()
        # A request that is refused must begin no chat.
        message_event(message, at=at)
        rates.admit(account)
        await backlog.admit(account)
        files = await read_uploads(posted.attachments or [])
        place = await ChatsOf(context, account, user, posted.conversation).place(
            posted.chat, posted.character, story=posted.story, request_id=posted.id
        )
        event = message_event(message.moved_to(place), at=at)
        await hub.receive(event, files)
        return {"id": event.id}

    @api.get("/messages/{message_id}/reply")
    async def get_reply(message_id: str) -> dict[str, Any]:
        reply = await hub.reply_to(message_id)
        if reply is None:
            if await asyncio.to_thread(hub.store.has_lost_answer, message_id):
                raise HTTPException(410, "That message, or her reply to it, was erased.")
            raise HTTPException(404, "No reply names that message yet.")
        return reply.as_dict()

    @api.post("/unasked")
    async def take_unasked() -> dict[str, Any]:
        replies = await hub.unasked(None, "http")
        for reply in replies:
            await hub.delivered(reply)
        return {"replies": [reply.as_dict() for reply in replies]}

    @api.get("/recall")
    async def recall(
        q: str,
        k: Annotated[PositiveInt | None, _UNSET_IF_EMPTY] = None,
        kind: Annotated[Kind | None, _UNSET_IF_EMPTY] = None,
        conversation: str | None = None,
    ) -> dict[str, Any]:
        return await search(q, k or 10, kind, conversation or None)

    @app.get("/metrics", dependencies=[Depends(authorised)])
    def get_metrics() -> Response:
        return Response(metrics(), media_type="text/plain; version=0.0.4")

    app.include_router(api, dependencies=[Depends(authorised)])
    for failure in (StarletteException, RequestValidationError, HexflowError, Exception):
        app.add_exception_handler(failure, _error_response)
    return app


async def _error_response(request: Request, error: Exception) -> JSONResponse:
    """Every error has OpenAI's shape, so that its clients show the message."""
    headers: dict[str, str] = {}
    match error:
        case StarletteException():
            status, message = error.status_code, error.detail
            headers.update(error.headers or {})
        case RequestValidationError():
            status, message = 400, explained(error.errors()[0])
        case NoSuchChat() | NoSuchLine():
            status, message = 404, str(error)
        case IdInUse():
            status, message = 409, str(error)
        case UsageError():
            status, message = 413 if isinstance(error, TooLong) else 400, str(error)
        case StorageError():
            status, message = 507, str(error)
        case _:
            status, message = 503 if isinstance(error, HeldUp) else 500, describe(error)
    if status >= 500:
        # OpenAI's clients would send the message again, and it would count as a new one.
        headers["x-should-retry"] = "false"
    kind = "server_error" if status >= 500 else "invalid_request_error"
    # A message may quote a field's name, which can hold anything.
    line = " ".join(well_formed(message).splitlines())
    return JSONResponse({"error": {"message": line, "type": kind}}, status, headers)
