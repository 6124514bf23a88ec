"""Finds the answers of ChatGPT and Claude that would repeat what is to be forgotten."""

from collections.abc import Collection, Sequence

from hexflow.home.database import AMONG, json_array
from hexflow.language.matching import Matcher
from hexflow.memory.store import Store
from hexflow.schemas.event import Event
from hexflow.schemas.imports import ASSISTANT_ACCOUNTS
from hexflow.schemas.talk import Message

_ASSISTANTS = json_array(ASSISTANT_ACCOUNTS.values())


def answers_to(
    store: Store, messages: Sequence[Event[Message]], holds: Matcher | None = None
) -> list[str]:
    """The ids of each message's answer, and of others in its conversation that hold the words."""
    told = {each.id for each in messages}
    query = (
        "SELECT id, account, body ->> '$.data.text' FROM messages "
        "WHERE conversation = ? ORDER BY rowid"
    )
    found = []
    for conversation in {m.key for m in messages if m.data.source in ASSISTANT_ACCOUNTS}:
        is_answer_to_it = False
        for id_, account, text in store.rows(query, (conversation,)):
            if account not in ASSISTANT_ACCOUNTS.values():
                is_answer_to_it = id_ in told
            elif is_answer_to_it or (holds and holds(text)):
                found.append(id_)
    return found


def answers_given(
    store: Store, accounts: Collection[str], holds: Matcher | None = None
) -> list[str]:
    """The ids of all that these accounts were given, or of those that hold the words."""
    query = (
        f"SELECT id, body ->> '$.data.text' FROM messages WHERE account {AMONG} "
        f"AND conversation IN (SELECT conversation FROM messages WHERE account {AMONG})"
    )
    with store.database.read() as db:
        rows = db.execute(query, (_ASSISTANTS, json_array(accounts)))
        return [id_ for id_, text in rows if holds is None or holds(text)]
