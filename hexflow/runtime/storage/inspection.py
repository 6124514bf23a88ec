"""Looking at a home from outside the engine."""

import time
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, suppress
from typing import Any

from hexflow.commands.client import EngineGone, request
from hexflow.flows.plugins.claims import group_of
from hexflow.home.folder import Home
from hexflow.home.key import load_key
from hexflow.home.lock import EngineLock
from hexflow.log.interface import Log
from hexflow.memory.plugin_events import plugin_topic_counts
from hexflow.memory.store import Store
from hexflow.runtime.storage.opening import open_log
from hexflow.schemas.plugins import TOPIC_NAME
from hexflow.schemas.topics import (
    HISTORY,
    MESSAGES,
    MIND,
    MIND_INPUTS,
    PLUGINS,
    STORED_TOPICS,
    TOPICS,
    UNDERSTAND,
    Topic,
    topic_named,
)


def topic_counts(home: Home) -> Generator[list[dict[str, Any]], None, None]:
    """The counts as they are now, each time it is asked. The log stays open in between."""
    settings, key = home.settings(), load_key(home)
    theirs: list[str] | None = None
    with closing(open_log(home, settings)) as log:
        while True:
            # A store reads its offsets as it opens.
            with closing(Store(home.store, key, settings)) as store:
                counts = [
                    {"topic": t.name, "events": _count(home, log, t), "lag": lag(log, store, t)}
                    for t in TOPICS
                ]
                kept, behind = plugin_topic_counts(store), lag(log, store, PLUGINS)
            # Each reading has the same rows.
            theirs = list(kept) if theirs is None else theirs
            yield counts + [{"topic": t, "events": kept.get(t, 0), "lag": behind} for t in theirs]


def topic_holding(home: Home, name: str, say: Callable[[str], None]) -> Topic:
    """One of ours, or `plugins` for a name that a plugin has written to or yet may."""
    if TOPIC_NAME.fullmatch(name) and all(topic.name != name for topic in TOPICS):
        settings = home.settings()
        with closing(Store(home.store, load_key(home), settings)) as store:
            if name in plugin_topic_counts(store):
                return PLUGINS
        if settings.plugins.enabled:
            say(f"No plugin has written to {name} yet. `hexflow topics list` names the topics.")
            return PLUGINS
    return topic_named(name)


def _count(home: Home, log: Log, topic: Topic) -> int:
    return log.count(topic, {}) if topic.durable else _count_short_lived(home, topic)


def lag(log: Log, store: Store, topic: Topic) -> int:
    """How many events a topic's slowest reader has yet to handle."""
    readers = [store.offsets] if topic in STORED_TOPICS else []
    if topic in (MESSAGES, HISTORY):
        readers.append(log.committed(UNDERSTAND))
    if topic in MIND_INPUTS:
        readers.append(log.committed(MIND.name))
    # Only its offsets tell what a plugin's flow reads.
    theirs = (log.committed(group_of(name)) for name in store.settings.plugins.enabled)
    readers += [each for each in theirs if any(p.topic == topic.name for p in each)]
    return max((log.count(topic, offsets) for offsets in readers), default=0)


def _count_short_lived(home: Home, topic: Topic) -> int:
    """They live in the engine's memory, so there are none while no engine runs."""
    if address := EngineLock(home).address():
        with suppress(EngineGone):
            arguments = {"topic": topic.name, "start": 0, "follow": False}
            return sum(1 for _ in request(address, "ring", arguments))
    return 0


def live_events(
    home: Home, topic: Topic | None, attached: Callable[[], None] = lambda: None
) -> Iterator[dict[str, Any]]:
    """New events for ever, from whichever engine is running."""
    while True:
        if address := EngineLock(home).address():
            with suppress(EngineGone):
                for event in request(address, "watch", {"topic": topic and topic.name}):
                    if event is None:
                        attached()
                    else:
                        yield event
        time.sleep(0.2)
