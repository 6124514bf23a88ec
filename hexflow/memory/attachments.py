"""What the store knows of attachments."""

from collections.abc import Callable, Collection

from hexflow.home.database import AMONG, json_array
from hexflow.memory.chats.lineage import lineage
from hexflow.memory.store import Store
from hexflow.schemas.actions import Description
from hexflow.schemas.event import Event
from hexflow.schemas.talk import Message


def messages_with_files(store: Store, conversation: str, limit: int) -> list[Event[Message]]:
    """The latest first, with those that it inherits as a branch."""
    query = (
        "SELECT body FROM messages WHERE id IN (SELECT message_id FROM attachments "
        "WHERE conversation = ?) AND (at, rowid) < (?, ?) ORDER BY rowid DESC LIMIT ?"
    )
    found: list[Event[Message]] = []
    for each in lineage(store, conversation):
        arguments = each.conversation, each.until, each.row, limit - len(found)
        found += store.events(Message, query, arguments)
    return found


def descriptions(store: Store, message_ids: Collection[str]) -> list[Event[Description]]:
    query = f"SELECT body FROM actions WHERE message_id {AMONG} AND type = ? ORDER BY rowid"
    return store.events(Description, query, (json_array(message_ids), Description.TYPE))


def attached_to(
    store: Store, holds: Callable[[str], object], accounts: Collection[str] | None
) -> list[str]:
    """The messages with a file whose name, text or description holds some words."""
    query = (
        "SELECT messages.id, account, words FROM (SELECT message_id, name AS words "
        "FROM attachments UNION ALL SELECT message_id, text FROM documents UNION ALL "
        "SELECT message_id, body ->> '$.data.text' FROM actions WHERE type = ?) "
        "JOIN messages ON messages.id = message_id"
    )
    with store.database.read() as db:
        return [
            id_
            for id_, account, words in db.execute(query, (Description.TYPE,))
            if (accounts is None or account in accounts) and holds(words)
        ]


def messages_between(store: Store, first: Event[Message], last: Event[Message]) -> int:
    query = "SELECT count(*) FROM messages WHERE conversation = ? AND at > ? AND at < ?"
    start, end = first.time.timestamp(), last.time.timestamp()
    return sum(
        store.rows(query, (each.conversation, start, min(end, each.until)))[0][0]
        for each in lineage(store, last.key)
    )
