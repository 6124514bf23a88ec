"""Finds events by id in a table of them, as the embedded log and Kafka's replica each have."""

import json
from collections.abc import Iterable
from contextlib import suppress

from hexflow.home.database import Database
from hexflow.schemas.event import Event, Payload
from hexflow.schemas.topics import UnreadableEvent, event_from_json

_AMONG = "FROM events WHERE id IN (SELECT value FROM json_each(?))"


def known_ids(database: Database, ids: Iterable[str]) -> set[str]:
    with database.read() as db:
        row = db.execute(f"SELECT json_group_array(id) {_AMONG}", _listed(ids)).fetchone()
    return set(json.loads(row[0]))


def events_by_id(database: Database, ids: Iterable[str]) -> list[Event[Payload]]:
    events = []
    with database.read() as db:
        query = f"SELECT body {_AMONG} AND body IS NOT NULL ORDER BY rowid"
        for (body,) in db.execute(query, _listed(ids)):
            with suppress(UnreadableEvent):
                events.append(event_from_json(body))
    return events


def _listed(ids: Iterable[str]) -> tuple[str]:
    return (json.dumps(list(ids)),)
