"""A small MCP server. Its first argument is a file in which it notes what happens."""

import os
import sys
from pathlib import Path

from mcp.server.mcpserver import MCPServer
from mcp.types import ToolAnnotations

READS = ToolAnnotations(read_only_hint=True)
server = MCPServer("shed", log_level=None)


def note(line):
    with Path(sys.argv[1]).open("a") as file:
        print(line, file=file)


@server.tool(annotations=READS)
def count_rakes() -> str:
    return f"7 rakes; {os.getenv('SHED_KEY')}; {os.getenv('HEXFLOW_API__TOKEN')}; " + "x" * 50_000


@server.tool()
def paint_door(colour: str) -> str:
    note(colour)
    return "Painted."


@server.tool(annotations=READS)
def collapse() -> str:
    os._exit(1)


if __name__ == "__main__":
    note(os.getpid())
    server.run("stdio")
