"""What the stages of a reply have to work with."""

from collections.abc import Callable
from dataclasses import dataclass, field

from hexflow.log.interface import Log
from hexflow.memory.forgetting import ForgetPlan
from hexflow.memory.readings import Readings
from hexflow.memory.store import Store
from hexflow.models.llm import Llm
from hexflow.models.seats import Seats
from hexflow.reply.hooks import ReplyHooks
from hexflow.reply.outage import Outage
from hexflow.reply.prompter import Prompter


@dataclass(frozen=True)
class Services:
    llm: Llm
    prompter: Prompter
    outage: Outage
    follow_erasure: Callable[[ForgetPlan], None]
    """Takes what she writes of it in other conversations before the erasure reaches them."""
    preparing: Seats = field(default_factory=lambda: Seats(2))
    """Held while a prompt is drafted, so that a crowd leaves threads for taking messages in."""
    has_untagged_reasoning: dict[str, bool | None] = field(default_factory=dict)
    """By the name of each model that has answered."""

    @property
    def log(self) -> Log:
        return self.prompter.log

    @property
    def store(self) -> Store:
        return self.prompter.store

    @property
    def readings(self) -> Readings:
        return self.prompter.readings

    @property
    def features(self) -> tuple[ReplyHooks, ...]:
        return self.prompter.features

    def name(self, character: str) -> str:
        return self.prompter.persona(character).name
