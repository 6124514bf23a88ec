"""Which of the engine's operations the console may ask for."""

from hexflow.connectors.control import Operation
from hexflow.runtime.browsing import Browsing
from hexflow.runtime.chatting import Chatting
from hexflow.runtime.engine import Engine
from hexflow.runtime.operations import operations
from hexflow.runtime.panels import panel_operations
from hexflow.runtime.panels.gate import gated

_SHARED = ("recall", "pin", "plan_erasure", "erase")
_GATED = ("pin", "erase", "correct_fact")


def console_operations(engine: Engine) -> dict[str, Operation]:
    known = operations(engine)
    own = {
        name: getattr(group, name)
        for group in (Chatting(engine), Browsing(engine))
        for name in vars(type(group))
        if not name.startswith("_")
    }
    offered = {name: known[name] for name in _SHARED} | own | panel_operations(engine)
    return offered | {name: gated(engine.home, offered[name]) for name in _GATED}
