"""Events in and out of the log, and the engine's condition."""

from collections.abc import AsyncIterator

from hexflow.commands.context import AnyEvent, Context
from hexflow.commands.declaration import CONSOLE, LOCAL_CHATS, Who, command
from hexflow.commands.hub import Hub
from hexflow.schemas.event import Event, Payload
from hexflow.schemas.topics import topic_of


@command("submit", who=Who.OWNER_WITH_PIN)
async def submit(hub: Hub, /, events: list[AnyEvent]) -> int:
    """Append events, and count those that were new."""
    return await hub.submit(*events)


@command("pass_on", who=Who.OWNER_WITH_PIN)
async def pass_on(hub: Hub, /, events: list[AnyEvent]) -> None:
    """Append short-lived events."""
    hub.pass_on(*events)


@command("settle", who=Who.OWNER_WITH_PIN)
async def settle(context: Context, /) -> None:
    """Wait until all that is in the log has been read and stored."""
    await context.settle()


@command("watch", who=Who.OWNER_WITH_PIN)
async def watch(hub: Hub, /, topic: str | None) -> AsyncIterator[Event[Payload] | None]:
    """Give None once it is watching, and then each new event of a topic, or of all."""
    with hub.following(lambda event: topic in (None, topic_of(event).name)) as events:
        yield None
        async for event in events:
            yield event


@command("health", who=Who.OWNER_WITH_PIN, doors=CONSOLE)
async def health(context: Context, /) -> dict[str, str]:
    """Give the condition of each part."""
    return context.health()


# A condition can name a path or a server, so no bot shows it.
@command("status", who=Who.ANYONE, doors=LOCAL_CHATS)
async def status(context: Context, /) -> list[str]:
    """Show the condition of each part."""
    return [f"{part:<9} {' '.join(state.split())}" for part, state in context.health().items()]
