"""What goes when a message or a chat is deleted."""

from dataclasses import replace

from hexflow.home.database import AMONG, json_array
from hexflow.memory.chats.listing import Chat
from hexflow.memory.forgetting import (
    ForgetPlan,
    drawing_on,
    echoes_from,
    echoes_of_facts,
    plan_messages,
)
from hexflow.memory.store import Store
from hexflow.schemas.event import Event
from hexflow.schemas.talk import Message, Reply


def plan_message(store: Store, message: Event[Message]) -> ForgetPlan:
    """The message and what came of it."""
    own = plan_messages(store, [message.id])
    return own.joined(echoes_from(store, own)) if own.messages else own


def plan_chat(store: Store, chat: Chat) -> ForgetPlan:
    """All that was said in it, what came of that, and its titles and greetings."""

    def ids(table: str, column: str = "conversation") -> list[str]:
        query = f"SELECT id FROM {table} WHERE {column} {AMONG}"
        return store.column(query, (json_array(chat.conversations),))

    messages, facts, summaries = ids("messages"), ids("assertions"), ids("summaries")
    said = {*ids("replies"), *drawing_on(store, [*messages, *facts, *summaries])}
    replies = store.by_id(Reply, "replies", said)
    plan = plan_messages(store, messages, replies=replies, facts=facts, summaries=summaries)
    plan = plan.joined(echoes_of_facts(store, plan))
    inner = [*ids("actions"), *(ids("mind", "audience") if chat.place.is_story else ())]
    # A main chat's id is also its person's audience, and may be the key of their settings.
    query = (
        f"SELECT id FROM commands WHERE key {AMONG} "
        "AND (type GLOB 'chat*' OR type IN ('retry', 'choice', 'stop', 'study'))"
    )
    commands = store.column(query, (json_array(chat.conversations),))
    return replace(plan, commands=commands, inner=inner)
