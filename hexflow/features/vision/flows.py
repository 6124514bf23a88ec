"""webcam.frames, screen.captures -> perception; and, with the owner's words, -> context"""

from collections.abc import Callable
from functools import partial

import bytewax.operators as op

from hexflow.features.vision.context_tracker import ContextTracker
from hexflow.features.vision.shot_processor import ShotProcessor, sense_for
from hexflow.features.vision.states import SenseStates
from hexflow.features.vision.workers import SightWorkers
from hexflow.memory.store import Store
from hexflow.schemas.event import Event, Payload
from hexflow.schemas.inner import Nature
from hexflow.schemas.places import place_of
from hexflow.schemas.sight import KEY, Shot, Switch
from hexflow.schemas.talk import OWNER, Message
from hexflow.schemas.topics import (
    CAPTURES,
    COMMANDS,
    CONTEXT,
    FRAMES,
    MESSAGES,
    PERCEPTION,
    REPLIES,
    SENTIMENT,
)
from hexflow.stream.operators import Streams


def see(stream: Streams, models: SightWorkers, states: SenseStates) -> None:
    events = stream.read_live(
        *(FRAMES, CAPTURES, COMMANDS, MESSAGES),
        only=lambda event: not isinstance(event.data, Message) or bool(states.live()),
    )
    shots = op.filter("is_for_eyes", events, lambda e: isinstance(e.data, Shot | Switch | Message))
    seen = stream.keyed("perceive", shots, sense_for, partial(ShotProcessor, models, states))
    stream.write("write_perception", seen, PERCEPTION, CONTEXT)


def _is_the_owners(event: Event[Payload]) -> bool:
    place = place_of(event.key)
    return (place.kind, place.id) == ("private", OWNER) and not place.is_story


def merge_senses(stream: Streams, store: Store, nature: Callable[[str], Nature]) -> None:
    topics = FRAMES, CAPTURES, PERCEPTION, MESSAGES, SENTIMENT, COMMANDS
    owners = stream.read_live(*topics, only=_is_the_owners)
    context = stream.keyed("notice", owners, lambda e: KEY, partial(ContextTracker, store, nature))
    stream.write("write_context", context, CONTEXT, REPLIES)
