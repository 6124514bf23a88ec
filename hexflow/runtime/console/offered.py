"""Which of the engine's operations the console may ask for."""

from hexflow.connectors.control import Operation
from hexflow.runtime.console.browsing import Browsing
from hexflow.runtime.console.changes import Changes
from hexflow.runtime.console.charting import Charting
from hexflow.runtime.console.chatting import Chatting
from hexflow.runtime.console.configuring import Configuring
from hexflow.runtime.console.topics import Topics
from hexflow.runtime.engine import Engine
from hexflow.runtime.operations import methods_of, operations

_KINDS = (Chatting, Browsing, Topics, Changes, Charting, Configuring)
_SHARED = (
    *("recall", "plan_erasure", "health", "flows", "why", "monologue", "senses", "household"),
    *("skills", "skills_pending", "skills_unlocked", "skills_log"),
    *("pin", "erase", "remove_profile", "lift_kid_mode"),
    *("skill_approve", "skill_reject", "skill_rollback", "skill_switch"),
)


def console_operations(engine: Engine) -> dict[str, Operation]:
    own = methods_of(*(kind(engine) for kind in _KINDS))
    known = operations(engine) | own
    return {name: known[name] for name in (*_SHARED, *own)}
