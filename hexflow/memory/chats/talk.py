"""A chat's talk, inherited talk included: a page at a time to show, or its end for her window."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from math import inf

from hexflow.home.database import AMONG, json_array
from hexflow.memory.chats.greetings import as_reply, counting_among, greetings_in
from hexflow.memory.chats.lineage import Segment, lineage
from hexflow.memory.paging import PAGE, Cursor
from hexflow.memory.store import Store
from hexflow.schemas.chats import OPENING
from hexflow.schemas.event import Event
from hexflow.schemas.places import place_of
from hexflow.schemas.talk import Message, Reply

Line = Event[Message] | Event[Reply]
Talk = tuple[list[Event[Message]], list[Event[Reply]]]

# Some models need a user's turn before each of hers.
_BEGINS = "(The chat begins.)"


@dataclass(frozen=True)
class Page:
    lines: list[Line]
    """In the order to show them, with every take after the last message that it answers."""
    counting: frozenset[str]
    next: Cursor | None


def talk_page(store: Store, conversation: str, before: Cursor | None, size: int = PAGE) -> Page:
    segments, end = lineage(store, conversation), before or (inf, 0)
    rows = sorted(row for each in segments for row in _last(store, each, end, size + 1))
    following = rows[-size][:2] if len(rows) > size else None
    places = {id_: (at, row) for at, row, id_ in rows[-size:]}
    placed: list[tuple[tuple[float, ...], Line]] = []
    for message in store.by_id(Message, "messages", places):
        is_hers = message.data.bot and message.data.origin == "import"
        placed.append((places[message.id], _as_hers([message], [message]) if is_hers else message))
    for number, take in enumerate(store.takes_of(places)):
        if place := places.get(take.caused_by[-1]):
            placed.append(((*place, number), take))
    for each in segments:
        span = following[0] if following else -inf, min(end[0], each.until)
        placed += [((r.time.timestamp(), inf), r) for r in _unasked(store, each, *span)]
    lines = [line for _, line in sorted(placed, key=lambda pair: pair[0])]

    query = f"SELECT reply_id FROM answers WHERE message_id {AMONG}"
    counting = {id_ for (id_,) in store.rows(query, (json_array(places),)) if id_}
    counting |= {
        line.id
        for line in lines
        if isinstance(line.data, Reply) and (line.data.occasion or line.id in places)
    }
    greetings = [] if following else greetings_in(store, segments[-1].conversation)
    if greeting := counting_among(store, greetings):
        lines[:0] = map(as_reply, greetings)
        counting.add(greeting.id)
    return Page(lines, frozenset(counting), following)


def window_talk(store: Store, conversation: str, limit: int) -> Talk:
    """The last messages, oldest first, and the takes that count."""
    messages = store.recent(conversation, limit, live=True)
    _, *inherited = lineage(store, conversation)
    for each in inherited:
        if not each.is_imported:
            messages[:0] = _end_of(store, each, limit - len(messages), "origin != 'import'")
    left_behind = {each.before for each in inherited}
    replies = [
        reply
        for reply in store.replies_to([message.id for message in messages])
        if left_behind.isdisjoint(reply.caused_by)
    ]
    said, answered = imported_end(store, conversation, limit - len(messages))
    return said + messages, answered + replies


def imported_end(store: Store, conversation: str, limit: int) -> Talk:
    """The last lines of the imported chat that it carries on, if it does."""
    first = lineage(store, conversation)[-1]
    return _as_exchanges(_end_of(store, first, limit) if first.is_imported else [], conversation)


def _as_exchanges(lines: Sequence[Event[Message]], conversation: str) -> Talk:
    """Imported lines, as if they had been said to her here."""
    here = {"audience": place_of(conversation).audience, "addressed": True}
    messages: list[Event[Message]] = []
    replies: list[Event[Reply]] = []
    asked: list[Event[Message]] = []
    for is_hers, run in groupby(lines, key=lambda line: line.data.bot):
        turn = list(run)
        if is_hers:
            asked = asked or [_beginning(turn[0], conversation)]
            messages += asked
            replies.append(_as_hers(turn, asked))
            asked = []
        else:
            asked = [replace(line, data=line.data.model_copy(update=here)) for line in turn]
    # What she never answered there is heard with the next message.
    unanswered = {"addressed": False}
    messages += [replace(line, data=line.data.model_copy(update=unanswered)) for line in asked]
    return messages, replies


def _as_hers(lines: Sequence[Event[Message]], asked: Sequence[Event[Message]]) -> Event[Reply]:
    first, text = lines[0], "\n\n".join(line.data.text for line in lines)
    kept = first.data.model_dump(include={"conversation", "audience", "source", "source_id"})
    reply = Reply(**kept, text=text, written=text, origin="import")
    return Event(first.id, first.time, first.key, reply, tuple(each.id for each in asked))


def _beginning(first: Event[Message], conversation: str) -> Event[Message]:
    message = Message(
        conversation=conversation,
        audience=place_of(conversation).audience,
        source=OPENING,
        source_id=OPENING,
        account="",
        user="",
        text=_BEGINS,
    )
    return Event(OPENING, first.time, conversation, message)


def _last(
    store: Store, segment: Segment, end: Cursor, limit: int, condition: str = "1"
) -> list[tuple[float, int, str]]:
    return store.rows(
        "SELECT at, rowid, id FROM messages WHERE conversation = ? AND (at, rowid) < (?, ?) "
        f"AND {condition} ORDER BY at DESC, rowid DESC LIMIT ?",
        (segment.conversation, *min(tuple(end), (segment.until, segment.row)), limit),
    )


def _end_of(
    store: Store, segment: Segment, limit: int, condition: str = "1"
) -> list[Event[Message]]:
    rows = _last(store, segment, (inf, 0), limit, condition)
    return store.by_id(Message, "messages", [id_ for *_, id_ in rows])


def _unasked(store: Store, segment: Segment, since: float, until: float) -> list[Event[Reply]]:
    return store.events(
        Reply,
        "SELECT body FROM replies INDEXED BY replies_by_timer "
        "WHERE body ->> '$.data.occasion' != '' AND conversation = ? AND at >= ? AND at < ?",
        (segment.conversation, since, until),
    )
