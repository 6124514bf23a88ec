"""A story as it stands: the messages and takes that count, and the summaries that still fit them.

Each summary is made of the one before and the next stretch of the story. So another take or an
edit leaves those from there on unused, and going back brings them back.
"""

import json
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from hexflow.memory.chats.lineage import lineage
from hexflow.memory.store import Store
from hexflow.schemas.places import place_of

_TOLD = """
SELECT messages.id, replies.id FROM messages
LEFT JOIN answers ON answers.message_id = messages.id
LEFT JOIN replies ON replies.id = answers.reply_id
WHERE messages.conversation = ? AND keep AND (messages.at, messages.rowid) < (?, ?)
ORDER BY messages.rowid
"""
# A source that is erased while its summary stays has expired.
_SOURCES = """
SELECT summary_id, source_id FROM summaries JOIN summary_sources ON summary_id = summaries.id
WHERE conversation IN (SELECT value FROM json_each(?)) AND level = 'story'
AND source_id NOT IN (SELECT id FROM erased) ORDER BY summaries.rowid
"""


@dataclass(frozen=True)
class Story:
    told: tuple[str, ...]
    """The ids of its messages and replies, in order."""
    summaries: dict[str, int]
    """By id, oldest first: how many of those each has reached."""
    audiences: frozenset[str]
    """Where it was told. They also hold what it has left behind."""

    @property
    def reached(self) -> int:
        return max(self.summaries.values(), default=0)

    @cached_property
    def summed_up(self) -> frozenset[str]:
        return frozenset(self.told[: self.reached])


def story_in(store: Store, conversation: str, *, before: str = "") -> Story:
    """With all that it inherits as a branch; with `before`, up to a message."""
    segments = lineage(store, conversation)
    rows = (
        row
        for each in reversed(segments)
        for row in store.rows(_TOLD, (each.conversation, each.until, each.row))
    )
    left_behind = {reply.id for reply in store.replies_to([each.before for each in segments])}
    told: dict[str, None] = {}
    for message_id, reply_id in rows:
        if message_id == before:
            break
        told[message_id] = None
        if reply_id and reply_id not in left_behind:
            # It follows the last of the messages that it answers.
            told[reply_id] = told.pop(reply_id, None)
    sources: dict[str, set[str]] = defaultdict(set)
    conversations = [each.conversation for each in segments]
    for summary_id, source_id in store.rows(_SOURCES, (json.dumps(conversations),)):
        sources[summary_id].add(source_id)
    audiences = (place_of(each).audience for each in conversations)
    return Story(tuple(told), _furthest_chain(tuple(told), sources), frozenset(audiences))


def _furthest_chain(told: tuple[str, ...], sources: dict[str, set[str]]) -> dict[str, int]:
    following = defaultdict(list)
    for summary_id, own in sources.items():
        following[next((each for each in own if each in sources), "")].append(summary_id)
    ends, earlier, waiting = {"": 0}, {}, [""]
    while waiting:
        start = ends[last := waiting.pop()]
        for summary_id in following[last]:
            own = sources[summary_id] - {last}
            if own == set(told[start : start + len(own)]):
                ends[summary_id], earlier[summary_id] = start + len(own), last
                waiting.append(summary_id)
    chain = [max(reversed(ends), key=ends.__getitem__)]
    while chain[-1]:
        chain.append(earlier[chain[-1]])
    return {summary_id: ends[summary_id] for summary_id in reversed(chain[:-1])}
