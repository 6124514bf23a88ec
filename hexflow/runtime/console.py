"""Which of the engine's operations the console may ask for."""

from hexflow.connectors.control import Operation
from hexflow.runtime.engine import Engine
from hexflow.runtime.operations import operations
from hexflow.runtime.panels import panel_operations

_SHARED = ("recall",)


def console_operations(engine: Engine) -> dict[str, Operation]:
    known = operations(engine)
    return {name: known[name] for name in _SHARED} | panel_operations(engine)
