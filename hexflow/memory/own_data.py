"""What she keeps of one person, for that person."""

from typing import Any

from hexflow.home.database import AMONG, json_array
from hexflow.memory.chats.greetings import titles_and_greetings
from hexflow.memory.facts import fact_records
from hexflow.memory.store import Store
from hexflow.schemas.actions import Action, Description, Knowledge, SkillValue
from hexflow.schemas.inner import Entry
from hexflow.schemas.learned import Summary
from hexflow.schemas.talk import Message, Reply

_THEIRS = f"account {AMONG}"


def own_data(store: Store, account: str) -> dict[str, Any]:
    people = store.people()
    accounts = sorted(people.accounts(account))
    among = (json_array(accounts),)
    messages = store.events(
        Message, f"SELECT body FROM messages WHERE {_THEIRS} ORDER BY at, rowid", among
    )
    replies = store.takes_of([message.id for message in messages])
    kept = f"SELECT body FROM actions WHERE {_THEIRS} AND type IN (?, ?, ?) ORDER BY at"
    notes = store.events(Action, kept, (*among, Knowledge.TYPE, SkillValue.TYPE, Description.TYPE))
    held = f"SELECT id FROM mind_now WHERE {_THEIRS} AND NOT over"
    entries = store.events(Entry, f"SELECT body FROM mind WHERE id IN ({held})", among)
    summaries = store.events(
        Summary,
        "SELECT body FROM summaries WHERE json_array_length(body, '$.data.accounts') "
        "AND NOT EXISTS (SELECT 1 FROM json_each(body, '$.data.accounts') "
        f"WHERE value NOT {AMONG}) ORDER BY at, rowid",
        among,
    )
    unasked = "SELECT body FROM replies WHERE body ->> '$.data.recipient' IN "
    replies += store.events(Reply, f"{unasked} (SELECT value FROM json_each(?))", among)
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
        "titles_and_greetings": [text for _, text in titles_and_greetings(store, accounts)],
        "facts": fact_records(store, [people.person(account)], past=True),
        "summaries": [
            {"time": each.time.isoformat(), "conversation": each.key, "text": each.data.text}
            for each in summaries
        ],
        "notes": [{"time": each.time.isoformat(), "text": each.data.words} for each in notes],
        "mind": [{"type": each.data.TYPE} | each.data.model_dump(mode="json") for each in entries],
    }
