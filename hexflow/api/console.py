"""The console's routes: logging in, the PIN, and the engine's operations."""

import asyncio
import inspect
import json
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import aclosing

from fastapi import APIRouter, Depends, HTTPException, Request, Response
from fastapi.responses import StreamingResponse
from pydantic import ConfigDict, Field, TypeAdapter, ValidationError

from hexflow.api.access import PIN_NEEDED, Access, Role
from hexflow.api.app import owner_only
from hexflow.api.bodies import Body, explained, read_body
from hexflow.connectors.control import Items, Operation
from hexflow.errors import HexflowError, UsageError
from hexflow.schemas.control import describe
from hexflow.schemas.talk import well_formed

# Whoever a camera can see may switch it off.
_WITHOUT_PIN = ("sense_off",)


class _Unlock(Body):
    pin: str = Field(max_length=1000)


class _Login(Body):
    code: str = Field(max_length=200)


class _Arguments(Body):
    model_config = ConfigDict(extra="allow")


def console_routes(access: Access, operations: Mapping[str, Operation]) -> APIRouter:
    router = APIRouter(prefix="/api")
    logged_in = [Depends(owner_only(access, even_locked=True))]

    @router.post("/login")
    async def log_in(request: Request) -> dict[str, str]:
        if token := access.log_in((await read_body(request, _Login)).code):
            return {"token": token}
        raise HTTPException(401, "That link is used or too old. `hexflow console` gives a new one.")

    @router.get("/login", dependencies=logged_in)
    async def login(request: Request) -> dict[str, float | None]:
        return {"seconds_unlocked": access.seconds_unlocked(request)}

    @router.post("/logout", status_code=204, dependencies=logged_in)
    async def log_out(request: Request) -> None:
        access.log_out(request)

    @router.post("/unlock", status_code=204, dependencies=logged_in)
    async def unlock(request: Request) -> None:
        pin = (await read_body(request, _Unlock)).pin
        try:
            await asyncio.to_thread(access.unlock, request, pin)
        except HexflowError as error:
            raise HTTPException(403, str(error)) from None

    @router.post("/lock", status_code=204, dependencies=logged_in)
    async def lock(request: Request) -> None:
        access.lock(request)

    @router.post("/console/{name}")
    async def operate(name: str, request: Request) -> Response:
        """A line of JSON for each item as it comes, or for the error that ends them."""
        await owner_only(access, even_locked=name in _WITHOUT_PIN)(request)
        if (operation := operations.get(name)) is None:
            raise HTTPException(404, "There is no such operation.")
        arguments = _checked(operation, dict(await read_body(request, _Arguments)))
        lines = _lines(operation(**arguments), lambda: access.role(request))
        return StreamingResponse(lines, media_type="application/x-ndjson")

    return router


def _checked(operation: Operation, given: dict[str, object]) -> dict[str, object]:
    signature = inspect.signature(operation)
    try:
        signature.bind(**given)
        kinds = {name: TypeAdapter(signature.parameters[name].annotation) for name in given}
        return {name: _storable(kinds[name].validate_python(given[name])) for name in given}
    except TypeError as error:
        raise HTTPException(400, f"Wrong arguments: {error}.") from None
    except RecursionError:
        raise HTTPException(400, "The body is nested too deeply.") from None
    except ValidationError as error:
        raise HTTPException(400, explained(error.errors()[0])) from None


def _storable(value: object) -> object:
    """JSON can hold half a character or an endless number, and SQLite cannot."""
    match value:
        case str():
            return well_formed(value)
        case int() if value.bit_length() > 63:
            raise HTTPException(400, "A number is too large.")
        case list() | tuple():
            return type(value)(map(_storable, value))
        case dict():
            return {_storable(key): _storable(part) for key, part in value.items()}
    return value


async def _lines(items: Items, role: Callable[[], Role | None]) -> AsyncIterator[str]:
    # The first item answers a request that was let in, even one that has just set the PIN.
    allowed = ["owner", "locked"]
    async with aclosing(items):
        try:
            async for item in items:
                if (now := role()) not in allowed:
                    raise UsageError(PIN_NEEDED if now else "This login has ended.")
                allowed = ["owner"]
                yield json.dumps({"item": item}) + "\n"
        except Exception as error:
            yield json.dumps({"error": describe(error)}) + "\n"
