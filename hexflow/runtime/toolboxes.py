"""The tools that an engine gives her."""

from typing import TYPE_CHECKING

from hexflow.agency.growing.tools import Growing
from hexflow.agency.research.tool import research_tool
from hexflow.agency.tools.reckoning import ARITHMETIC
from hexflow.agency.tools.remembering import memory_tools
from hexflow.agency.tools.timing import clock_tools
from hexflow.agency.tools.tool import Toolbox

if TYPE_CHECKING:
    from hexflow.runtime.engine import Engine


def toolboxes(engine: "Engine") -> list[Toolbox]:
    patches, seconds = engine.home.path / "patches", engine.settings.agency.growing_seconds
    built_in = [
        *Growing(engine.review, engine.planner, patches, seconds).tools,
        ARITHMETIC,
        *clock_tools(engine.store, engine.inner.nature),
        *memory_tools(engine.store, engine.recall),
        research_tool(engine.store, engine.inner.nature),
    ]
    return [lambda: built_in, engine.skills.tools]
