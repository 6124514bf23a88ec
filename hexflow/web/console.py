"""The console's routes: logging in, and the engine's operations."""

import inspect
import json
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import aclosing

from fastapi import APIRouter, Depends, HTTPException, Request, Response
from fastapi.responses import StreamingResponse
from pydantic import ConfigDict, Field, TypeAdapter, ValidationError

from hexflow.connectors.control import Items, Operation
from hexflow.connectors.http.access import Access
from hexflow.connectors.http.app import owner_only
from hexflow.connectors.http.bodies import Body, explained, read_body
from hexflow.errors import UsageError
from hexflow.schemas.control import describe
from hexflow.schemas.talk import well_formed


class _Login(Body):
    code: str = Field(max_length=200)


class _Arguments(Body):
    model_config = ConfigDict(extra="allow")


def console_routes(access: Access, operations: Mapping[str, Operation]) -> APIRouter:
    router = APIRouter(prefix="/api")

    @router.post("/login")
    async def log_in(request: Request) -> dict[str, str]:
        if token := access.log_in((await read_body(request, _Login)).code):
            return {"token": token}
        raise HTTPException(401, "That link is used or too old. `hexflow console` gives a new one.")

    @router.post("/logout", status_code=204, dependencies=[Depends(owner_only(access))])
    async def log_out(request: Request) -> None:
        access.log_out(request)

    @router.post("/console/{name}", dependencies=[Depends(owner_only(access))])
    async def operate(name: str, request: Request) -> Response:
        """A line of JSON for each item as it comes, or for the error that ends them."""
        if (operation := operations.get(name)) is None:
            raise HTTPException(404, "There is no such operation.")
        arguments = _checked(operation, dict(await read_body(request, _Arguments)))
        lines = _lines(operation(**arguments), lambda: access.role(request) == "owner")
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


async def _lines(items: Items, is_logged_in: Callable[[], bool]) -> AsyncIterator[str]:
    async with aclosing(items):
        try:
            async for item in items:
                if not is_logged_in():
                    raise UsageError("This login has ended.")
                yield json.dumps({"item": item}) + "\n"
        except Exception as error:
            yield json.dumps({"error": describe(error)}) + "\n"
