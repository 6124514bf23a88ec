"""An event between what led to it and what came of it."""

import asyncio

from typing_extensions import TypedDict

from hexflow.commands.context import Context, LogEvent, log_event
from hexflow.commands.declaration import CONSOLE, Who, command
from hexflow.errors import UsageError
from hexflow.runtime.commands.dead_letters import letters_in
from hexflow.schemas.reading import reading_id
from hexflow.schemas.topics import topic_of

# The log has no index of causes, and the store has one for each kind of effect.
_POSSIBLE_EFFECTS = """
SELECT reply_id FROM takes WHERE message_id = ?1
UNION SELECT id FROM sentiment WHERE message_id = ?1
UNION SELECT id FROM assertions WHERE message_id = ?1
UNION SELECT id FROM reviews WHERE message_id = ?1
UNION SELECT id FROM deliveries WHERE reply_id = ?1
UNION SELECT summary_id FROM summary_sources WHERE source_id = ?1
UNION SELECT id FROM commands WHERE subject = ?1 OR key = ?1
UNION SELECT id FROM actions WHERE message_id = ?1
UNION SELECT id FROM action_sources WHERE source_id = ?1
UNION SELECT id FROM plugin_sources WHERE source_id = ?1
UNION SELECT id FROM mind WHERE input_id = ?1
UNION SELECT id FROM mind_sources WHERE source_id = ?1
UNION SELECT id FROM replies INDEXED BY replies_by_timer
    WHERE body ->> '$.data.occasion' != '' AND instr(body ->> '$.caused_by', ?1)
"""


class EventLinks(TypedDict):
    event: LogEvent
    topic: str
    causes: list[LogEvent]
    causes_gone: int
    """Those that were erased, or were never kept."""
    effects: list[LogEvent]


@command("event_links", who=Who.OWNER_WITH_PIN, doors=CONSOLE)
async def event_links(context: Context, /, id: str) -> EventLinks:
    """Give an event, with its causes and its effects."""
    await context.settle()
    return await asyncio.to_thread(_links, context, id)


def _links(context: Context, event_id: str) -> EventLinks:
    log = context.log
    if not (found := log.find([event_id])):
        raise UsageError("The log holds no such event. It may have been erased.")
    event, causes = found[0], log.find(found[0].caused_by)
    # What follows from a retry or a task's step is filed under the message that began it.
    filed = (
        context.store.rows(_POSSIBLE_EFFECTS, (each,)) for each in (event.id, *event.caused_by)
    )
    ids = {reading_id(event.id), *(id_ for rows in filed for (id_,) in rows)}
    letters = letters_in(log)
    return {
        "event": log_event(event),
        "topic": topic_of(event).name,
        "causes": list(map(log_event, causes)),
        "causes_gone": len(set(event.caused_by)) - len(causes),
        "effects": [log_event(e) for e in (*log.find(ids), *letters) if event.id in e.caused_by],
    }
