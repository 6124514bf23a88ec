"""What the core's commands need of the engine, and the types that several of them share."""

import asyncio
from collections.abc import AsyncIterator, Callable, Coroutine
from typing import Annotated, Any, Protocol, cast

from pydantic import PlainValidator
from typing_extensions import TypedDict

from hexflow.commands.declaration import BOTS, Caller
from hexflow.commands.hub import Hub
from hexflow.home.folder import Home
from hexflow.home.settings import Settings
from hexflow.log.interface import Log
from hexflow.memory.inner_life import InnerLife
from hexflow.memory.persona.characters import Characters
from hexflow.memory.recall.search import Recall
from hexflow.memory.store import Store
from hexflow.models.llm import Llm
from hexflow.schemas.event import Event, Payload
from hexflow.schemas.places import Place, place_of
from hexflow.schemas.talk import Message
from hexflow.schemas.topics import Topic, event_from_dict

AnyEvent = Annotated[Event[Payload], PlainValidator(event_from_dict)]
MessageEvent = Annotated[Event[Message], PlainValidator(event_from_dict)]


class LogEvent(TypedDict):
    """An event inside a larger result."""

    id: str
    type: str
    version: int
    time: str
    key: str
    caused_by: list[str]
    data: dict[str, Any]


def log_event(event: Event[Payload]) -> LogEvent:
    return cast(LogEvent, event.as_dict())


class Context(Protocol):
    """The engine implements it. It is in a higher layer, so commands cannot import it."""

    home: Home
    settings: Settings
    parts: frozenset[str]
    log: Log
    store: Store
    hub: Hub
    llm: Llm
    recall: Recall
    characters: Characters
    inner: InnerLife
    say: Callable[[str], None]

    async def settle(self) -> None: ...

    async def stored(self, *topics: Topic) -> None: ...

    async def scrubbed(self) -> None: ...

    def indexing(self, query: str | None = None) -> AsyncIterator[int]: ...

    def health(self) -> dict[str, str]: ...

    def wake_models(self) -> None: ...

    def wake_embedder(self) -> None: ...

    def attend(self) -> None: ...

    def warm(self, conversation: str) -> None: ...

    def spawn(self, work: Coroutine[Any, Any, None]) -> None: ...


async def id_of(context: Context, name: str | None) -> str:
    """Of the character with that name, or else of the default one."""
    return await asyncio.to_thread(context.characters.named, name)


def place_of_caller(context: Context, caller: Caller) -> Place:
    """The private chat that a command is about."""
    if caller.conversation is None:
        hers = context.characters.default() if caller.character is None else caller.character
        return Place("private", caller.account, hers)
    place = place_of(caller.conversation)
    return Place(
        "private", caller.account, place.character, place.chat if place.kind == "private" else ""
    )


async def catch_up(context: Context, caller: Caller, *topics: Topic) -> None:
    """A local chat's engine may only just have started. A bot must not wait for a long import."""
    if caller.door in BOTS:
        await context.hub.caught_up(*topics)
    else:
        await context.settle()
