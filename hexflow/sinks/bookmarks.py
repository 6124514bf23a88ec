"""Keeps one bookmark a place: only the furthest is ever read."""

from hexflow.log.interface import Log, Tombstone
from hexflow.memory.store import Store
from hexflow.schemas.servers import Bookmark
from hexflow.schemas.topics import COMMANDS

_PASSED = (
    "SELECT id FROM (SELECT id, value < max(value) OVER later AS is_passed FROM commands "
    "WHERE type = ? WINDOW later AS (PARTITION BY subject ORDER BY rowid DESC)) WHERE is_passed"
)


def drop_old_bookmarks(store: Store, log: Log) -> None:
    if rows := store.rows(_PASSED, (Bookmark.TYPE,)):
        log.discard([Tombstone(id_, COMMANDS.name) for (id_,) in rows])
        with store.database.write() as db:
            db.executemany("DELETE FROM commands WHERE id = ?", rows)
