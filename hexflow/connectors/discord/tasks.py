"""The Discord bot's background work."""

from collections.abc import Callable

from hexflow.connectors.discord.failures import explain
from hexflow.connectors.tasks import Background


class Tasks(Background):
    def __init__(self, say: Callable[[str], None]) -> None:
        super().__init__(lambda error: say(f"Discord: a step failed: {explain(error)}."))
