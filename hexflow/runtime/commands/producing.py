"""Takes in events from outside, so that none doubles, undoes an erasure or reaches anyone."""

import asyncio
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Literal

from typing_extensions import TypedDict

from hexflow.chat_services import CHAT_SERVICES
from hexflow.commands.context import AnyEvent
from hexflow.commands.declaration import Who, command
from hexflow.errors import UsageError
from hexflow.flows.plugins.topics import check_produced
from hexflow.home.database import AMONG, json_array
from hexflow.memory.fingerprints import likeness
from hexflow.runtime.engine import Engine
from hexflow.schemas.actions import Scheduled
from hexflow.schemas.attachments import Document, Media
from hexflow.schemas.control import Erasure, removal_mark
from hexflow.schemas.event import Event, Payload, derive_id, holds
from hexflow.schemas.inner import Entry, Plan
from hexflow.schemas.places import place_of
from hexflow.schemas.plugins import PluginEvent
from hexflow.schemas.reading import Reading
from hexflow.schemas.sight import Switch
from hexflow.schemas.skills import SkillChange
from hexflow.schemas.talk import SERVICES, Message, Reply
from hexflow.schemas.topics import COMMANDS, topic_of

STILL_LIVE = timedelta(minutes=10)
_ERASED_WITH_THEIR_MESSAGE = Media, Document, Reading

Fate = Literal["appended", "replayed", "present", "erased", "refused"]


class Produced(TypedDict):
    fate: Fate
    cause: str
    """Why it was refused."""


@command("produce", who=Who.OWNER_WITH_PIN)
async def produce(engine: Engine, /, events: list[AnyEvent]) -> list[Produced]:
    """Append those that are new here, and say what became of each."""
    hub = engine.hub
    await hub.caught_up(COMMANDS, timeout=3600)
    sifted = await asyncio.to_thread(lambda: list(_sift(engine, events)))
    now, new, results = hub.now(), [], list[Produced]()
    for event, (fate, cause) in zip(events, sifted, strict=True):
        if fate == "appended":
            new.append(_made_harmless(event, now))
            fate = "appended" if new[-1] is event else "replayed"
        results.append({"fate": fate, "cause": cause})
    await hub.submit(*new)
    await hub.caught_up(*{topic_of(e) for e in new} & {COMMANDS}, timeout=3600)
    if any(holds(event, Erasure) for event in new):
        await engine.scrubbed()
    return results


def _sift(engine: Engine, events: Sequence[Event[Payload]]) -> Iterator[tuple[Fate, str]]:
    log, store = engine.log, engine.store
    ids = {id_ for event in events for id_ in _ids_of(event)}
    held = {event.id: event for event in log.find(ids)}
    marks = {mark for event in events for mark in (*_marks_of(event), *_sources_of(event))}
    query = f"SELECT id, expired FROM erased WHERE id {AMONG}"
    erased: dict[str, bool] = dict(store.rows(query, (json_array([*ids, *marks]),)))
    erased |= dict.fromkeys(log.known(ids) - held.keys() - erased.keys(), False)
    for event in events:
        twins = [held[id_] for id_ in _ids_of(event) if id_ in held]
        if any(_is_same(event, twin) for twin in twins):
            yield "present", ""
        elif event.id in held:
            yield "refused", "Its id belongs to another event. Give it an id of its own."
        elif not holds(event, Erasure) and (
            any(id_ in erased for id_ in (*_ids_of(event), *_marks_of(event)))
            # What was learned from a message outlives its expiry.
            or any(not erased.get(id_, True) for id_ in _sources_of(event))
        ):
            yield "erased", ""
        elif cause := _objection(engine, event):
            yield "refused", cause
        else:
            held[event.id] = event
            yield "appended", ""


def _ids_of(event: Event[Payload]) -> tuple[str, ...]:
    """An id need not derive from a message's source, but the message may be here by that one."""
    if holds(event, Message):
        return event.id, derive_id(Message.TYPE, event.data.conversation, event.data.source_id)
    return (event.id,)


def _marks_of(event: Event[Payload]) -> Iterator[str]:
    """What an erasure would have left of it under any id."""
    if holds(event, Message):
        yield likeness(event.key, event.data.account, event.data.text, event.time)
    if character := place_of(getattr(event.data, "audience", event.key)).character:
        yield removal_mark(character)


def _sources_of(event: Event[Payload]) -> tuple[str, ...]:
    return event.data.sources if isinstance(event.data, Entry) else event.caused_by


def _is_same(event: Event[Payload], twin: Event[Payload]) -> bool:
    """What flows and models derive may come out otherwise in each home, and is still one event."""
    if holds(event, Message) and holds(twin, Message):
        ours, theirs = event.data, twin.data
        return (event.key, ours.account, ours.text) == (twin.key, theirs.account, theirs.text)
    return event.data.TYPE == twin.data.TYPE


def _objection(engine: Engine, event: Event[Payload]) -> str:
    if holds(event, Switch) and event.data.on:
        return "It would switch a sense on. Use `hexflow sense` for that."
    if holds(event, SkillChange):
        return "It decides which code may run. Use `hexflow skills` for that."
    is_attached = isinstance(event.data, _ERASED_WITH_THEIR_MESSAGE)
    if is_attached and not engine.log.find(event.caused_by[:1]):
        return "Its message is not here, so no erasure would find it. Produce the message first."
    if holds(event, PluginEvent):
        try:
            check_produced(event.data, engine.plugins.topics.get(event.data.topic))
        except UsageError as error:
            return str(error)
    return ""


def _made_harmless(event: Event[Payload], now: datetime) -> Event[Payload]:
    """What is old, or is a chat service's, is kept as a replay keeps it: for memory alone."""
    data = event.data
    spoken = data.plan if isinstance(data, Scheduled) else data
    if not isinstance(spoken, Message | Reply | Plan) or spoken.origin != "live":
        return event
    goes_out = spoken.source in CHAT_SERVICES or any(
        name.startswith(SERVICES) for name in (spoken.source, spoken.conversation)
    )
    if not goes_out and abs(now - event.time) <= STILL_LIVE:
        return event
    past = spoken.model_copy(update={"origin": "replay"})
    return replace(event, data=past if spoken is data else data.model_copy(update={"plan": past}))
