"""Which talk a chat is made of: its own, and what it inherits as a branch or from an import."""

from dataclasses import dataclass
from math import inf

from hexflow.home.database import AMONG, json_array
from hexflow.memory.store import Store
from hexflow.schemas.actions import Description
from hexflow.schemas.chats import IMPORTED, Begun, Inherited

_MOST_LEFT = 200


@dataclass(frozen=True)
class Segment:
    """The messages of a conversation whose time and row come before `until` and `row`."""

    conversation: str
    until: float = inf
    row: int = 0
    before: str = ""
    """The first message that is not in it."""

    @property
    def is_imported(self) -> bool:
        return self.conversation.startswith(IMPORTED)


def inherited_by(store: Store, conversation: str) -> tuple[Inherited, ...]:
    query = "SELECT value FROM commands INDEXED BY commands_by_key WHERE key = ? AND type = ?"
    begun = store.events(Begun, query, (conversation, Begun.TYPE))
    return begun[0].data.inherits if begun else ()


def lineage(store: Store, conversation: str) -> list[Segment]:
    """Its own talk first, and the oldest last."""
    segments = [Segment(conversation)]
    for each in inherited_by(store, conversation):
        until = each.until.timestamp() if each.until else inf
        rows = store.rows("SELECT rowid FROM messages WHERE id = ?", (each.before,))
        segments.append(Segment(each.conversation, until, rows[0][0] if rows else 0, each.before))
    return segments


def left_behind(store: Store, conversation: str) -> frozenset[str]:
    """The ids of the first messages that a branch has left, and of their files' descriptions."""
    query = (
        "SELECT id FROM messages WHERE conversation = ? AND (at, rowid) >= (?, ?) "
        "ORDER BY at, rowid LIMIT ?"
    )
    messages = [
        id_
        for each in lineage(store, conversation)
        if each.before
        for (id_,) in store.rows(query, (each.conversation, each.until, each.row, _MOST_LEFT))
    ]
    query = f"SELECT id FROM actions WHERE message_id {AMONG} AND type = ?"
    described = store.rows(query, (json_array(messages), Description.TYPE)) if messages else ()
    return frozenset([*messages, *(id_ for (id_,) in described)])


def heirs(store: Store, conversation: str, at: float = -inf) -> list[str]:
    """The chats that begin with some of its talk: with what was said at that time, if given."""
    rows = store.rows(
        "SELECT commands.key, heir.value FROM commands, "
        "json_each(commands.value, '$.data.inherits') AS heir "
        "WHERE commands.type = ? AND heir.value ->> 'conversation' = ?",
        (Begun.TYPE, conversation),
    )
    ends = ((chat, Inherited.model_validate_json(fields).until) for chat, fields in rows)
    return [chat for chat, until in ends if until is None or until.timestamp() > at]
