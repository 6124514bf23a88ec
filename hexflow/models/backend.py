"""What the embedded model and a server elsewhere have in common."""

from collections.abc import AsyncGenerator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol

Chat = Sequence[Mapping[str, str]]
Purpose = Literal["reply", "warm-up", "look-up", "background", "chore"]
SHOWN = ("reply", "chore")
"""A person reads these, so one that runs out of tokens ends in `ReplyCut`."""
_SLOW_IF_EMBEDDED, _SLOW_IF_A_SERVER = 300, 50
Handover = Literal["cancel", "await", "overlap"]


@dataclass(frozen=True)
class ModelInfo:
    name: str
    context: int
    reading_speed: float | None = None
    """Prompt tokens a second, when known."""
    keeps_one_prefix: bool = False
    """Whether a background call evicts the conversation, so that it pays to warm it again."""
    better: str | None = None
    """A model that this machine could run in its place, once it is fetched."""
    is_embedded: bool = False

    @property
    def needs_look_up(self) -> bool:
        """Whether it reads so slowly that it must be a small model on a CPU, with a spare cache."""
        # A cloud's distance passes for slowness too, so a server has to be slower still.
        limit = _SLOW_IF_EMBEDDED if self.is_embedded else _SLOW_IF_A_SERVER
        return (self.reading_speed or limit) < limit and not self.keeps_one_prefix


class Backend(Protocol):
    @property
    def info(self) -> ModelInfo | None:
        """None until it is opened, and again once it is lost."""

    @property
    def handover(self) -> Handover:
        """What a reply does about its own conversation's warm-up, so as to keep what that read."""

    async def open(self) -> ModelInfo:
        """Get ready, or raise ModelDown."""

    def complete(
        self, request: dict[str, Any], purpose: Purpose, conversation: str
    ) -> AsyncGenerator[str, None]:
        """The answer's text, without reasoning that comes apart from it. May end in ReplyCut."""

    async def close(self) -> None: ...
