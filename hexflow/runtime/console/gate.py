"""With a child in the household, a change takes the owner's PIN, as its command does."""

import asyncio
import inspect
from typing import Any

from hexflow.connectors.control import Items, Operation
from hexflow.errors import UsageError
from hexflow.home.folder import Home
from hexflow.home.pin import check_pin, read_pin


async def pass_gate(home: Home, pin: str) -> None:
    record = read_pin(home)
    if record.children and record.digest:
        if not pin:
            raise UsageError("With a child in the household, this takes the owner's PIN.")
        await asyncio.to_thread(check_pin, home, pin)


def gated(home: Home, operation: Operation) -> Operation:
    """The same operation, with one more argument: `pin`."""

    async def checked(*, pin: str = "", **arguments: Any) -> Items:
        await pass_gate(home, pin)
        async for item in operation(**arguments):
            yield item

    signature = inspect.signature(operation)
    parameters = [*signature.parameters.values(), inspect.signature(checked).parameters["pin"]]
    vars(checked)["__signature__"] = signature.replace(parameters=parameters)
    return checked
