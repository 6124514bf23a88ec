"""What her eyes add to a reply. They are the owner's, and reach only the owner's private chats."""

import asyncio
from contextlib import suppress
from datetime import UTC, datetime
from urllib.parse import urlsplit

from hexflow.features.vision.context import SILENT_AFTER
from hexflow.features.vision.wording import context_lines, seen_line
from hexflow.home.settings import Settings
from hexflow.log.interface import Log
from hexflow.memory.store import Store
from hexflow.reply.call import Call
from hexflow.reply.window import Window
from hexflow.schemas.event import Event, Payload, derive_id, holds
from hexflow.schemas.sight import KEY, Context, Look, Seen
from hexflow.schemas.talk import OWNER, is_private
from hexflow.schemas.topics import CONTEXT

LOOK_SECONDS = 30.0


def may_show_pictures(settings: Settings) -> bool:
    """To a model that can see, on this machine or on one that the owner has named."""
    hosts = ("127.0.0.1", "::1", "localhost", *map(str.lower, settings.sight.picture_hosts))
    return settings.llm.sees and urlsplit(settings.llm.base_url or "").hostname in hosts


def current_context(log: Log) -> Context:
    for record in reversed(list(log.scan(CONTEXT, {}))):
        if isinstance(event := record.event, Event) and holds(event, Context):
            return event.data if datetime.now(UTC) - event.time < SILENT_AFTER else Context()
    return Context()


def sight_lines(store: Store, log: Log, call: Call, window: Window) -> list[str]:
    aloud = bool(call.last.data.manner)
    lines = context_lines(current_context(log), window, call.last.time, aloud=aloud)
    return lines if lines and _is_owners(store, call) else []


async def look_if_asked(store: Store, log: Log, call: Call) -> None:
    """A request switches nothing on."""
    sense = call.reading.asks_to_look
    if sense is None or call.last.data.pictures or call.last.data.attachments:
        return
    if not await asyncio.to_thread(_is_owners, store, call):
        return
    context = current_context(log)
    live = context.live
    # "Look at this" means the screen to someone who has no camera on, and else it is just talk.
    if sense == "camera" and sense not in live:
        if not live:
            return
        sense = "screen"
    seen = Seen(problem="that sense is switched off")
    if sense in live:
        now = datetime.now(UTC)
        look_id = derive_id(Look.TYPE, call.last.id, now.isoformat())
        seen = await _seen(log, call, Event(look_id, now, KEY, Look(sense=sense), (call.last.id,)))
    if call.for_child and seen.jpeg:
        seen = Seen(problem="pictures are off in kid mode")
    # On Kafka, the worker that looked may have another model than this one.
    if seen.jpeg and not may_show_pictures(store.settings):
        seen = Seen(problem="your model may not be shown pictures")
    call.findings.sights.append(seen_line(sense, seen, is_present=bool(context.present)))
    if seen.jpeg:
        call.findings.pictures += (seen.jpeg,)


async def _seen(log: Log, call: Call, look: Event[Look]) -> Seen:
    loop, answers = asyncio.get_running_loop(), asyncio.Queue[Seen]()

    def relay(event: Event[Payload]) -> None:
        if holds(event, Seen) and look.id in event.caused_by:
            loop.call_soon_threadsafe(answers.put_nowait, event.data)

    with log.watch(relay), suppress(TimeoutError):
        call.emit([look])
        return await asyncio.wait_for(answers.get(), LOOK_SECONDS)
    return Seen(problem="no picture came")


def _is_owners(store: Store, call: Call) -> bool:
    said = call.last.data
    is_here_and_now = said.origin == "live" and is_private(said.audience) and not said.in_story
    return is_here_and_now and store.people().person(said.account) == OWNER
