"""Her memory a page at a time. A page starts at a row, so a deep one costs what the first does."""

from collections.abc import Sequence
from typing import Any, Literal, NotRequired, cast

from typing_extensions import TypedDict

from hexflow.home.database import AMONG, json_array
from hexflow.memory.store import Store

PAGE = 50

Cursor = tuple[float, int]
"""The time and the row of the last entry on the page before."""

_COLUMNS = ("id", "kind", "user", "conversation", "text", "time", "pinned", "at", "number")
_PINNED = "id IN (SELECT message_id FROM pins)"
_SELECT = f"SELECT id, kind, user, conversation, text, time, {_PINNED}, at, number FROM memories"


class MemoryEntry(TypedDict):
    id: str
    kind: Literal["message", "fact", "summary"]
    text: str
    time: str
    user: NotRequired[str]
    conversation: NotRequired[str]
    pinned: NotRequired[int]
    until: NotRequired[str | None]
    successor: NotRequired[str | None]


class MemoryPage(TypedDict):
    entries: list[MemoryEntry]
    next: Cursor | None


def memory_page(store: Store, numbers: Sequence[int]) -> MemoryPage:
    """Newest first. One number more than a page holds says that another page follows."""
    rows = store.rows(
        f"{_SELECT} WHERE number {AMONG} ORDER BY at DESC, number DESC",
        (json_array(numbers[:PAGE]),),
    )
    following = rows[-1][-2:] if rows and len(numbers) > PAGE else None
    return {"entries": [_entry(row) for row in rows], "next": following}


def memories_named(store: Store, ids: Sequence[str]) -> list[MemoryEntry]:
    rows = store.rows(f"{_SELECT} WHERE id {AMONG}", (json_array(ids),))
    return [_entry(row) for row in sorted(rows, key=lambda row: ids.index(row[0]))]


def _entry(row: Sequence[Any]) -> MemoryEntry:
    return cast(MemoryEntry, dict(zip(_COLUMNS[:-2], row, strict=False)))
