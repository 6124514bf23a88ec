"""The operations behind the console's Inner life, Streams, Persona, Skills and Settings."""

from hexflow.connectors.control import Operation
from hexflow.runtime.engine import Engine
from hexflow.runtime.operations import operations
from hexflow.runtime.panels.browsing import Browsing
from hexflow.runtime.panels.changes import Changes
from hexflow.runtime.panels.charting import Charting
from hexflow.runtime.panels.configuring import Configuring
from hexflow.runtime.panels.gate import gated

_OPEN = (
    *("health", "flows", "why", "monologue", "senses", "household"),
    *("skills", "skills_pending", "skills_unlocked", "skills_log"),
)
_GATED = (
    *("skill_approve", "skill_reject", "skill_rollback", "skill_switch"),
    *("remove_profile", "lift_kid_mode", "persona_rollback", "change_settings", "sense_on"),
)


def panel_operations(engine: Engine) -> dict[str, Operation]:
    own = {
        name: getattr(group, name)
        for group in (kind(engine) for kind in (Browsing, Changes, Charting, Configuring))
        for name in vars(type(group))
        if not name.startswith("_")
    }
    known = operations(engine) | own
    return {name: known[name] for name in (*_OPEN, *own)} | {
        name: gated(engine.home, known[name]) for name in _GATED
    }
