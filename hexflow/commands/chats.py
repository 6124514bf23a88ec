"""A person's chats: list, open, begin, rename, search, export and delete."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import aclosing
from typing import Any

from pydantic import PositiveInt
from typing_extensions import TypedDict

from hexflow.commands.chat_lookup import (
    ChatInfo,
    ChatsOf,
    NoSuchChat,
    chat_among,
    chat_infos,
    checked_title,
)
from hexflow.commands.context import Context
from hexflow.commands.declaration import BUTTON, BUTTONS, Caller, Question, Who, command
from hexflow.commands.erasure import described, erase_and_report
from hexflow.commands.registry import Registry
from hexflow.errors import UsageError
from hexflow.memory.chats.deletion import plan_chat
from hexflow.memory.chats.export import Format, exported, file_name
from hexflow.memory.chats.lineage import heirs
from hexflow.memory.chats.listing import Chat, all_chats
from hexflow.memory.chats.search import search_chats
from hexflow.schemas.chats import Titled
from hexflow.schemas.topics import COMMANDS, MESSAGES, REPLIES, STORED_TOPICS


class ChatFound(ChatInfo):
    found: str
    """Some words of the line that matches. Empty if only the title does."""
    line_id: str


class ChatFile(TypedDict):
    name: str
    text: str


def chats_of(context: Context, caller: Caller) -> ChatsOf:
    name = context.hub.names.shown(caller.account) if caller.door == "shell" else caller.name
    return ChatsOf(context, caller.account, name)


@command("chats", who=Who.ANYONE, doors=BUTTONS)
async def chats(
    context: Context,
    caller: Caller,
    /,
    character: str | None = None,
    limit: PositiveInt | None = None,
) -> list[ChatInfo]:
    """List the chats, with the one that was last spoken in first."""
    listed = await _within(context, caller, character)
    return await asyncio.to_thread(chat_infos, context, listed[:limit])


@command("chat_open", who=Who.ANYONE, doors=BUTTONS)
async def chat_open(
    context: Context,
    caller: Caller,
    /,
    chat: str | None = None,
    character: str | None = None,
    story: bool = False,
) -> ChatInfo:
    """Open a chat by its id or title, or begin one with that title."""
    return info(context, await chats_of(context, caller).open(chat, character, story=story))


@command("chat_new", who=Who.ANYONE, doors=BUTTONS)
async def chat_new(
    context: Context,
    caller: Caller,
    /,
    id: str,
    character: str | None = None,
    title: str = "",
    story: bool = False,
) -> ChatInfo:
    """Begin a chat. The same id is the same chat."""
    own = chats_of(context, caller)
    return info(context, await own.new(character, title.strip(), story=story, request_id=id))


@command("chat_rename", who=Who.ANYONE, doors=BUTTONS)
async def chat_rename(context: Context, caller: Caller, /, chat: str, title: str) -> ChatInfo:
    """Give a chat another title."""
    title, found = checked_title(title), await _named(context, caller, chat)
    if found.is_main:
        raise UsageError("A main chat keeps its title. Begin a new chat to give one a title.")
    room = None if found.is_unopened or found.place.kind == "private" else found.place.id
    theirs = ChatsOf(context, found.account, caller.name, room)
    found = await theirs.open(found.id, None) if found.is_unopened else found
    async with context.hub.changing_chats:
        await theirs.require_free(title, found.id, found.character)
        await context.hub.submit_command(Titled(account=found.account, title=title), key=found.id)
    return info(context, await theirs.find(found.id))


@command("chat_search", who=Who.ANYONE, doors=BUTTONS)
async def chat_search(
    context: Context, caller: Caller, /, words: str, character: str | None = None
) -> list[ChatFound]:
    """Find chats by their titles, and by what was said in them."""
    if not words.strip():
        raise UsageError("Say what to look for.")
    among = await _within(context, caller, character)
    await context.hub.caught_up(REPLIES)
    found = await asyncio.to_thread(search_chats, context.store, among, words)
    infos = chat_infos(context, [each.chat for each in found])
    return [
        {**about, "found": each.excerpt, "line_id": each.line_id}
        for each, about in zip(found, infos, strict=True)
    ]


@command("chat_export", who=Who.ANYONE, doors=BUTTONS)
async def chat_export(
    context: Context, caller: Caller, /, chat: str, format: Format = "markdown"
) -> ChatFile:
    """Give a chat as a file."""
    about = info(context, await _named(context, caller, chat))
    await context.hub.caught_up(REPLIES)
    text = await asyncio.to_thread(exported, context.store, about, format)
    return {"name": file_name(about["title"], format), "text": text}


@command("chat_delete", who=Who.ANYONE, doors=BUTTONS)
async def chat_delete(
    context: Context, caller: Caller, /, chat: str, agreed: bool = False
) -> Question | str:
    """Erase a chat, and what came of it."""
    found = await _named(context, caller, chat)
    await context.hub.caught_up(*STORED_TOPICS)
    plan = await asyncio.to_thread(plan_chat, context.store, found)
    if not plan.erasure().ids:
        return "That chat is empty."
    if agreed:
        return await erase_and_report(context, caller, plan)
    taken = f", with {plan.summary()}," if plan.messages or plan.replies or plan.facts else ""
    question = f'Erase "{found.title}"{taken} for good?'
    if found.messages and (branches := heirs(context.store, found.id)):
        whose = "Its branch loses" if len(branches) == 1 else "Its branches lose"
        question += f" {whose} that talk too."
    return Question(question, "Erase", described(plan)["preview"])


@command("chat_action", who=Who.OWNER_WITH_PIN)
async def chat_action(
    registry: Registry, /, account: str, user: str, name: str, arguments: dict[str, Any]
) -> AsyncIterator[Any]:
    """Act on a chat or a reply, with the rights of the person who is chatting in the terminal."""
    invocation = await registry.admit(name, Caller(BUTTON, account, user))
    async with aclosing(invocation.items(arguments)) as items:
        async for item in items:
            yield item


def info(context: Context, chat: Chat) -> ChatInfo:
    return chat_infos(context, [chat])[0]


async def _within(context: Context, caller: Caller, character: str | None) -> list[Chat]:
    """Their own chats; on the command line, which is the owner's, everyone's."""
    if caller.door != "shell":
        return await chats_of(context, caller).listed(character)
    await context.hub.caught_up(MESSAGES, COMMANDS)
    every = await asyncio.to_thread(all_chats, context.store, context.characters)
    hers = None if character is None else context.characters.named(character)
    return [chat for chat in every if hers in (None, chat.character)]


async def _named(context: Context, caller: Caller, named: str) -> Chat:
    if caller.door != "shell":
        return await chats_of(context, caller).find(named)
    if chat := chat_among(await _within(context, caller, None), named):
        return chat
    raise NoSuchChat
