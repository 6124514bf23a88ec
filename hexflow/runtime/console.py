"""Which of the engine's operations the console may ask for."""

from hexflow.connectors.control import Operation
from hexflow.runtime.browsing import Browsing
from hexflow.runtime.chatting import Chatting
from hexflow.runtime.engine import Engine
from hexflow.runtime.operations import operations
from hexflow.runtime.panels import panel_operations

_SHARED = ("recall", "pin", "plan_erasure", "erase")


def console_operations(engine: Engine) -> dict[str, Operation]:
    known = operations(engine)
    own = {
        name: getattr(group, name)
        for group in (Chatting(engine), Browsing(engine))
        for name in vars(type(group))
        if not name.startswith("_")
    }
    return {name: known[name] for name in _SHARED} | own | panel_operations(engine)
