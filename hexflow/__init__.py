"""Hexflow runs Hex, an AI companion, as a stream-processing system.

The names in `__all__` are for other packages' connectors and flows. All others are internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from hexflow.commands.hub import IdInUse
    from hexflow.connectors.plugin import Answer, Connection
    from hexflow.errors import HexflowError
    from hexflow.flows.plugins.claims import Flow
    from hexflow.flows.plugins.plugin import Plugin, Request
    from hexflow.flows.plugins.streams import Streams
    from hexflow.flows.plugins.testing import run_flow
    from hexflow.flows.plugins.topics import Event, Topic
    from hexflow.schemas.learned import Claim

__all__ = [
    "Answer",
    "Claim",
    "Connection",
    "Event",
    "Flow",
    "HexflowError",
    "IdInUse",
    "Plugin",
    "Request",
    "Streams",
    "Topic",
    "__version__",
    "run_flow",
]

__version__ = "0.2.0"

_MODULES = {
    "Answer": "connectors.plugin",
    "Claim": "schemas.learned",
    "Connection": "connectors.plugin",
    "Event": "flows.plugins.topics",
    "Flow": "flows.plugins.claims",
    "HexflowError": "errors",
    "IdInUse": "commands.hub",
    "Plugin": "flows.plugins.plugin",
    "Request": "flows.plugins.plugin",
    "Streams": "flows.plugins.streams",
    "Topic": "flows.plugins.topics",
    "run_flow": "flows.plugins.testing",
}


def __getattr__(name: str) -> object:
    """Each is imported when it is asked for, so that `hexflow --help` stays quick."""
    if name not in _MODULES:
        raise AttributeError(f"module 'hexflow' has no attribute {name!r}")
    return getattr(import_module(f"hexflow.{_MODULES[name]}"), name)
