"""What answers a question about her memory as a whole."""

from datetime import datetime

from hexflow.language.english.memory_requests import asks_for_important, mood_asked_since
from hexflow.memory.overview import Period, feelings, listed_memories
from hexflow.memory.people import Scope
from hexflow.memory.store import Store
from hexflow.reply.turns import memory_line, mood_line
from hexflow.reply.window import Line
from hexflow.schemas.event import Event
from hexflow.schemas.talk import Message, is_private


def overview_lines(store: Store, event: Event[Message], scope: Scope) -> list[Line]:
    message, now = event.data, event.time
    if asks_for_important(message.text):
        return [
            Line(
                memory_line(
                    "message", m["user"], m["text"], datetime.fromisoformat(m["time"]), now=now
                ),
                (m["id"],),
            )
            for m in listed_memories(store, limit=5, important=True, scope=scope)
        ]
    since = mood_asked_since(message.text, now)
    if since is None or not is_private(message.audience):
        return []
    days = (now - since).days
    by: Period = "day" if days <= 7 else "week" if days <= 45 else "month"
    accounts = store.people().accounts(message.account)
    return [Line(mood_line(feelings(store, accounts, since=since, by=by)))]
