"""Finds what has taken the place of some of a backup's events, such as a corrected fact."""

from collections.abc import Callable, Iterator
from contextlib import closing, suppress

from hexflow.errors import StorageError
from hexflow.home.folder import Home
from hexflow.log.embedded import EmbeddedLog
from hexflow.memory.successors import successors_owed
from hexflow.memory.surviving_facts import without_evidence
from hexflow.runtime.storage.copies.copy import Copy
from hexflow.runtime.storage.copies.finding import CopyFinder
from hexflow.runtime.storage.copies.places import CopyKind, places
from hexflow.runtime.storage.copies.record import opened_record
from hexflow.schemas.control import Erasure
from hexflow.schemas.event import Event, Payload, holds
from hexflow.schemas.learned import Assertion


def successors(
    home: Home,
    key: bytes,
    wishes: list[Event[Payload]],
    backup: EmbeddedLog,
    say: Callable[[str], None],
) -> list[Event[Payload]]:
    """From the home's log; without it, from the backup itself and from the home's other copies."""
    erasures = [wish.data for wish in wishes if isinstance(wish.data, Erasure)]
    owed = successors_owed(erasures, lambda id_: bool(backup.find([id_])))
    if home.log.exists():
        with suppress(StorageError), closing(EmbeddedLog(home.log, key)) as log:
            return log.find(owed)
    owed -= backup.known(owed)
    found = {id_: fact for id_, fact in _spared(erasures, backup).items() if id_ in owed}
    for copy in _copies(home, key) if owed - found.keys() else ():
        with suppress(StorageError):
            found |= {event.id: event for event in copy.events(owed - found.keys())}
    if lost := len(owed - found.keys()):
        say(
            f"Of the facts and messages corrected since this backup, {lost} could not be carried "
            "over. See `hexflow facts`, and tell her again what is missing."
        )
    return list(found.values())


def _spared(erasures: list[Erasure], backup: EmbeddedLog) -> dict[str, Event[Payload]]:
    """A fact that only lost its evidence to an erasure can be made again from the old one."""
    made: dict[str, Event[Payload]] = {}
    for erasure in (each for each in erasures if each.successors):
        old = [*backup.find(erasure.ids), *(made[id_] for id_ in erasure.ids if id_ in made)]
        anew = (without_evidence(fact) for fact in old if holds(fact, Assertion))
        made |= {fact.id: fact for fact in anew if fact.id in erasure.successors}
    return made


def _copies(home: Home, key: bytes) -> Iterator[Copy]:
    if home.store.exists():
        yield Copy(home.store, key)
    with opened_record(home, key) as record:
        folders = [place.path for place in places(home, record) if place.kind is CopyKind.FOLDER]
    yield from CopyFinder(home, key).find(folders, []).copies
