"""What an edit or a deletion at a chat service does to her memory."""

import asyncio
from collections.abc import Collection
from dataclasses import replace
from datetime import datetime

from hexflow.character.inner.planning import local
from hexflow.commands.hub import Hub
from hexflow.connectors.bots.edited_plans import amended, asks_anew, timed_by
from hexflow.home.database import AMONG, json_array
from hexflow.language.english.addressing import without_name
from hexflow.memory.fact_edits import after_edit
from hexflow.memory.forgetting import plan_messages
from hexflow.memory.inner import mind_of, plans_of
from hexflow.schemas.actions import Scheduled
from hexflow.schemas.control import Erasure, Pin
from hexflow.schemas.event import Event, Payload, derive_id
from hexflow.schemas.inner import Contact, Nature, Plan
from hexflow.schemas.talk import CUE_MARK, Message, Reply, message_event
from hexflow.schemas.topics import (
    ACTIONS,
    COMMANDS,
    DELIVERIES,
    FACTS,
    MESSAGES,
    MIND,
    REPLIES,
    SUMMARIES,
)

_EDITED = "@"
_EXPIRED = f"SELECT id FROM erased WHERE expired AND id {AMONG}"
_POSTED_AS = (
    "SELECT body FROM replies WHERE id IN (SELECT reply_id FROM deliveries, json_each(posted) "
    "WHERE value IN (SELECT value FROM json_each(?1)) UNION SELECT key FROM commands "
    "WHERE type = 'posted' AND subject IN (SELECT value FROM json_each(?1))) AND conversation = ?2"
)


def id_at_source(source_id: str) -> str:
    """The service's own id for a message, of which this may name an edit."""
    return source_id.partition(_EDITED)[0]


def holds_edit(kept: Event[Message], edited: Event[Message], at: datetime) -> bool:
    """A service also reports changes that leave the words alone, and old edits again."""
    return kept.data.text == edited.data.text or kept.data.source_id.endswith(_edit_mark(at))


def _edit_mark(at: datetime) -> str:
    return f"{_EDITED}{at.timestamp():.3f}"


def cue_id(source_id: str) -> str:
    """For a message that has her remark on this one. It is deleted with it, and never edited."""
    return source_id + CUE_MARK


def is_cue(message: Event[Message]) -> bool:
    return message.data.source_id.endswith(CUE_MARK)


def is_for_cue(reply: Reply) -> bool:
    return reply.source_id.endswith(CUE_MARK)


async def delete_replies(hub: Hub, conversation: str, source_ids: Collection[str]) -> None:
    """Erase each reply of hers that was posted, wholly or in part, as one of these messages."""
    await hub.caught_up(REPLIES, DELIVERIES, COMMANDS)
    values = json_array(source_ids), conversation
    if replies := await asyncio.to_thread(hub.store.events, Reply, _POSTED_AS, values):
        # Its other takes were shown in the same messages.
        causes = [
            cause for reply in replies if not reply.data.occasion for cause in reply.caused_by
        ]
        replies += await asyncio.to_thread(hub.store.takes_of, causes)
        plan = await asyncio.to_thread(plan_messages, hub.store, [], replies=replies)
        await hub.erase(plan.erasure())


async def delete(hub: Hub, conversation: str, source_ids: Collection[str]) -> list[str]:
    """Erase these messages in all their versions, with what they caused. Gives their ids."""
    ids = [version.id for version in await versions(hub, conversation, source_ids)]
    # What was learned from a message outlives its expiry.
    first_ids = json_array([derive_id(Message.TYPE, conversation, each) for each in source_ids])
    ids += [id_ for (id_,) in await asyncio.to_thread(hub.store.rows, _EXPIRED, (first_ids,))]
    if ids:
        await hub.erase(await _erasure(hub, ids))
    return ids


async def edit(hub: Hub, edited: Event[Message], *, at: datetime) -> list[str]:
    """Put the new words in the place of the old. Gives the ids of the versions that went.

    Her reply goes from memory with the old words. Its pin and its plans stay. She answers
    again only if she had not yet, or if the new words ask for something.
    """
    said = edited.data
    kept = [v for v in await versions(hub, edited.key, [said.source_id]) if not is_cue(v)]
    source_id = said.source_id + _edit_mark(at)
    if not kept or holds_edit(kept[-1], edited, at):
        return []
    old, ids = kept[-1], [version.id for version in kept]
    await hub.caught_up(ACTIONS, MIND)
    made = await asyncio.to_thread(plans_of, hub.store, old.id)
    is_owed = old.data.addressed and await hub.reply_to(old.id) is None
    is_for_her = old.data.addressed or said.addressed or bool(made)
    before, after = (_unnamed(hub, message).data.text for message in (old, edited))
    changes = {
        "source_id": source_id,
        "addressed": is_owed or (is_for_her and asks_anew(before, after, made)),
        "keep": old.data.keep and said.keep,
        "audience": old.data.audience,
    }
    new = message_event(said.model_copy(update=changes), at=old.time)
    events: list[Event[Payload]] = [new]
    if hub.store.is_pinned(old.id):
        events.append(new.causes(Pin(message_id=new.id)))
    # Her mind makes the plans of a message that she has yet to answer.
    if is_for_her and new.data.keep and not new.data.addressed:
        events += await asyncio.to_thread(
            _replanned, hub, _unnamed(hub, old), _unnamed(hub, new), made
        )
    erasure = await _erasure(hub, ids)
    wrong, right = await asyncio.to_thread(after_edit, hub.store, old, new)
    events += right
    named = {"ids": (*erasure.ids, *wrong), "successors": tuple(event.id for event in events)}
    await hub.erase(erasure.model_copy(update=named), *events)
    return ids


def _unnamed(hub: Hub, message: Event[Message]) -> Event[Message]:
    text = without_name(message.data.text, hub.store.her_name(message.data.character))
    return replace(message, data=message.data.model_copy(update={"text": text}))


def _replanned(
    hub: Hub, old: Event[Message], new: Event[Message], made: list[Plan]
) -> list[Event[Scheduled]]:
    ledger, said = mind_of(hub.store, new.data.character), new.data
    nature = ledger.one(Nature)
    if nature is None or "initiative" not in nature.systems:
        return []
    then = local(old.time, ledger.one(Contact, account=said.account) or Contact(), nature)
    made = made or timed_by(old, ledger.all(Plan, account=said.account), then)
    events = []
    for plan in amended(old, new, made, then, hub.now()):
        step = Scheduled(account=said.account, audience=said.audience, plan=plan)
        causes = tuple(dict.fromkeys([new.id, *plan.sources]))
        events.append(replace(new.causes(step, plan.subject), caused_by=causes))
    return events


async def versions(
    hub: Hub, conversation: str, source_ids: Collection[str]
) -> list[Event[Message]]:
    await hub.caught_up(MESSAGES, COMMANDS)
    return await asyncio.to_thread(hub.store.versions, conversation, source_ids)


async def _erasure(hub: Hub, ids: list[str]) -> Erasure:
    await hub.caught_up(REPLIES, FACTS, SUMMARIES, COMMANDS)
    erasure = (await asyncio.to_thread(plan_messages, hub.store, ids)).erasure()
    return erasure.model_copy(update={"ids": tuple(dict.fromkeys([*ids, *erasure.ids]))})
