"""Projects `mind` and `thoughts`: every event, and which one holds for each entry."""

from hexflow.home.database import Connection
from hexflow.schemas.event import Event
from hexflow.schemas.inner import Entry, Thought

_KEY = "type, subject, audience, account"


def add_entry(db: Connection, event: Event[Entry]) -> None:
    entry = event.data
    key = (entry.TYPE, entry.subject, entry.audience, entry.account)
    _add(db, event, key, entry.sequence, entry.is_over, entry.sources)
    db.execute(
        "INSERT INTO mind_now VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET "
        "id = excluded.id, sequence = excluded.sequence, over = excluded.over "
        "WHERE excluded.sequence > sequence",
        (*key, event.id, entry.sequence, entry.is_over),
    )


def add_thought(db: Connection, event: Event[Thought]) -> None:
    _add(db, event, (event.data.TYPE, "", event.data.audience, ""), None, False, event.caused_by)


def remove(db: Connection, event_id: str) -> list[tuple[str, str]]:
    """Remove the event with that id, and all that hold its words. Gives ids and types."""
    gone = []
    query = f"DELETE FROM mind WHERE id = ? RETURNING {_KEY}"
    for key in db.execute(query, (event_id,)).fetchall():
        gone.append((event_id, key[0]))
        db.execute("DELETE FROM mind_sources WHERE id = ?", (event_id,))
        # The value before it holds again, as it would after a rebuild.
        db.execute(f"DELETE FROM mind_now WHERE ({_KEY}) = (?, ?, ?, ?)", key)
        db.execute(
            f"INSERT INTO mind_now SELECT {_KEY}, id, sequence, over FROM mind "
            f"WHERE ({_KEY}) = (?, ?, ?, ?) AND sequence ORDER BY sequence DESC LIMIT 1",
            key,
        )
    query = "DELETE FROM mind_sources WHERE source_id = ? RETURNING id"
    for (holder,) in db.execute(query, (event_id,)).fetchall():
        gone += remove(db, holder)
    return gone


def _add(
    db: Connection,
    event: Event[Entry] | Event[Thought],
    key: tuple[str, ...],
    sequence: int | None,
    is_over: bool,
    sources: tuple[str, ...],
) -> None:
    db.execute(
        "INSERT OR IGNORE INTO mind VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (event.id, *key, sequence, is_over, event.caused_by[0], event.data.words, event.as_json()),
    )
    rows = [(source_id, event.id) for source_id in sources]
    db.executemany("INSERT OR IGNORE INTO mind_sources VALUES (?, ?)", rows)
