"""Asking for another take of a reply, and choosing among them."""

from typing import Annotated

from fastapi import APIRouter, Request
from pydantic import Field

from hexflow.api.bodies import Body, read_body
from hexflow.api.rate_limit import RateLimiter
from hexflow.commands.hub import Hub
from hexflow.commands.takes import ask_again, choose, take_named
from hexflow.schemas.takes import Retry
from hexflow.schemas.talk import Text


class Asked(Body):
    id: Annotated[Text, Field(min_length=1, max_length=1000)]


def take_routes(hub: Hub, rates: RateLimiter) -> APIRouter:
    router = APIRouter(prefix="/api/replies")

    @router.post("/{take_id}/retry", status_code=202)
    async def retry(take_id: str, request: Request) -> dict[str, str]:
        asked = await read_body(request, Asked)
        take = await take_named(hub, take_id)
        for message in take.answered[-1:]:
            rates.admit(message.data.account)
        return {"id": await ask_again(hub, take, Retry(source="http", source_id=asked.id))}

    @router.post("/{take_id}/choose")
    async def choose_take(take_id: str) -> dict[str, str]:
        await choose(hub, await take_named(hub, take_id))
        return {"id": take_id}

    return router
