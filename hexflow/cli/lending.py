"""`hexflow mcp`."""

from importlib.util import find_spec
from typing import Annotated

import typer

from hexflow.cli.options import session
from hexflow.errors import HexflowError, UsageError


def mcp(
    user: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only what this person may be told.")
    ] = None,
    read_only: Annotated[bool, typer.Option("--read-only", help="Leave out `remember`.")] = False,
) -> None:
    """Offer her memory to another program, as an MCP server on standard input and output."""
    from hexflow.schemas.names import name_key

    if user is not None and not name_key(user):
        raise UsageError("--user needs a name.")
    if not find_spec("mcp"):
        raise HexflowError("`hexflow mcp` needs the MCP SDK. Run: uv sync --extra mcp")
    from hexflow.runtime.memory_server import memory_server

    memory_server(lambda: session("mcp"), user, writes=not read_only).run("stdio")
