"""All that a chat service's bot needs of the engine."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from hexflow.connectors.hub import Hub
from hexflow.features.skills.growing.review import Review
from hexflow.features.voice.models import VoiceModels
from hexflow.schemas.inner import Nature


@dataclass(frozen=True)
class Reception:
    hub: Hub
    say: Callable[[str], None]
    """Tells the owner. It is never given what people said."""
    name: Callable[[], str]
    nature: Callable[[], Nature]
    voice: VoiceModels
    ready_to_talk: Callable[[str], Awaitable[None]]
    """Loads the models for a spoken conversation."""
    review: Callable[[], Review]
