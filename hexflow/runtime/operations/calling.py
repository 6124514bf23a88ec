"""The operations of a voice chat."""

from typing import Any

from hexflow.connectors.control import Items
from hexflow.connectors.voice.calls import Call
from hexflow.runtime.engine import Engine
from hexflow.schemas.topics import event_from_dict


async def ready_to_talk(engine: Engine, conversation: str) -> None:
    engine.wake_models()
    engine.sight.attend()
    await engine.voice.ready()
    if "respond" in engine.parts:
        engine.spawn(engine.answerer.warm(conversation, None))


class Calling:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    async def voice_call(self, conversation: str, lines: list[str]) -> Items:
        """Her name once she can hear, and then each event to play or show."""
        engine = self._engine
        async with Call(engine.hub, conversation, frozenset(lines)).connected() as events:
            # The call comes first: a reply that is still owed is spoken as soon as it can be.
            await ready_to_talk(engine, conversation)
            yield {"name": engine.persona.current().name}
            async for event in events:
                yield event.as_dict()

    async def pass_on(self, events: list[dict[str, Any]]) -> Items:
        self._engine.hub.pass_on(*map(event_from_dict, events))
        yield True
