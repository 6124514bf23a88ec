"""Finds chats by their titles, and by the words of their messages and of the takes that count."""

from collections.abc import Sequence
from dataclasses import dataclass

from hexflow.home.database import AMONG, json_array
from hexflow.language.words import digest, terms, words
from hexflow.memory.chats.listing import Chat
from hexflow.memory.store import Store
from hexflow.schemas.names import name_key

MOST_FOUND = 50
_MOST_TERMS = 32
_AROUND = 60
_LINES_AT_ONCE = 20_000
# Each gives a conversation's last line that holds the words.
_IN_MESSAGES = (
    "SELECT conversation, max(number) FROM keywords(?) CROSS JOIN memories "
    "INDEXED BY memories_by_number ON number = keywords.rowid WHERE kind = 'message' "
    "AND keywords.rowid > ? AND keywords.rowid <= ? GROUP BY 1"
)
_IN_REPLIES = (
    "SELECT conversation, max(number) FROM reply_words(?) CROSS JOIN reply_numbers "
    "ON number = reply_words.rowid WHERE counts "
    "AND reply_words.rowid > ? AND reply_words.rowid <= ? GROUP BY 1"
)
_MESSAGES = f"SELECT number, id, text FROM memories WHERE number {AMONG}"
_REPLIES = (
    "SELECT number, id, body ->> '$.data.text' FROM reply_numbers JOIN replies USING (id) "
    f"WHERE number {AMONG}"
)


@dataclass(frozen=True)
class Found:
    chat: Chat
    line_id: str = ""
    """Empty if only the title matches."""
    excerpt: str = ""


def search_chats(store: Store, chats: Sequence[Chat], query: str) -> list[Found]:
    """Those whose title holds it, and then those with a line that holds all of its words."""
    wanted = list(dict.fromkeys(terms(words(query))))[:_MOST_TERMS]
    # Only digests reach FTS5, so no query can be read as its syntax.
    expression = " ".join(map(digest, wanted))
    among = {id_ for chat in chats for id_ in chat.conversations}
    theirs, hers = (
        _last_lines(store, table, lookup, expression, among) if wanted else {}
        for table, lookup in (("memories", _IN_MESSAGES), ("reply_numbers", _IN_REPLIES))
    )
    parts = name_key(query).split()
    titled = [chat for chat in chats if all(part in name_key(chat.title) for part in parts)]
    spoken = (c for c in chats if any(id_ in theirs or id_ in hers for id_ in c.conversations))
    found = list({chat.id: chat for chat in (*titled, *spoken)}.values())[:MOST_FOUND]

    lines: dict[str, Found] = {}
    for numbers, lookup in ((hers, _REPLIES), (theirs, _MESSAGES)):
        chat_of = {numbers[id_]: c for c in found for id_ in c.conversations if id_ in numbers}
        for number, line_id, text in store.rows(lookup, (json_array(chat_of),)):
            lines[chat_of[number].id] = Found(chat_of[number], line_id, _excerpt(text, wanted))
    return [lines.get(chat.id) or Found(chat) for chat in found]


def _last_lines(
    store: Store, table: str, query: str, expression: str, among: set[str]
) -> dict[str, int]:
    """By conversation. It reads from the newest back, so a common word soon has enough."""
    ((end,),) = store.rows(f"SELECT ifnull(max(number), 0) FROM {table}")
    found: dict[str, int] = {}
    while end > 0 and len(found) < min(MOST_FOUND, len(among)):
        rows = store.rows(query, (expression, end - _LINES_AT_ONCE, end))
        found = {id_: number for id_, number in rows if id_ in among} | found
        end -= _LINES_AT_ONCE
    return found


def _excerpt(text: str, wanted: Sequence[str]) -> str:
    line = " ".join(text.split())
    place = min((at for term in wanted if (at := line.lower().find(term)) >= 0), default=0)
    start, end = max(0, place - _AROUND), place + 2 * _AROUND
    return ("…" if start else "") + line[start:end] + ("…" if end < len(line) else "")
