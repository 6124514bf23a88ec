"""What she keeps of one person, for that person."""

import json
from typing import Any

from hexflow.memory.facts import fact_records
from hexflow.memory.store import Store
from hexflow.schemas.actions import Action, Knowledge, SkillValue
from hexflow.schemas.inner import Entry
from hexflow.schemas.talk import Message

_THEIRS = "account IN (SELECT value FROM json_each(?))"


def own_data(store: Store, account: str) -> dict[str, Any]:
    people = store.people()
    accounts = sorted(people.accounts(account))
    among = (json.dumps(accounts),)
    messages = store.events(
        Message, f"SELECT body FROM messages WHERE {_THEIRS} ORDER BY at, rowid", among
    )
    replies = store.replies_to([message.id for message in messages])
    kept = f"SELECT body FROM actions WHERE {_THEIRS} AND type IN (?, ?) ORDER BY at"
    notes = store.events(Action, kept, (*among, Knowledge.TYPE, SkillValue.TYPE))
    held = f"SELECT id FROM mind_now WHERE {_THEIRS} AND NOT over"
    entries = store.events(Entry, f"SELECT body FROM mind WHERE id IN ({held})", among)
    return {
        "accounts": [{"account": each, "agreed": store.consent(each)} for each in accounts],
        "messages": [
            {"time": each.time.isoformat(), "conversation": each.key, "text": each.data.text}
            for each in messages
        ],
        "replies": [
            {"time": each.time.isoformat(), "conversation": each.key, "text": each.data.text}
            for each in sorted(replies, key=lambda reply: reply.time)
        ],
        "facts": fact_records(store, [people.person(account)], past=True),
        "notes": [{"time": each.time.isoformat(), "text": each.data.words} for each in notes],
        "mind": [{"type": each.data.TYPE} | each.data.model_dump(mode="json") for each in entries],
    }
