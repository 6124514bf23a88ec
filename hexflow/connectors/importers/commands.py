"""The engine's side of an import: who a file's authors are, what it added, and undoing it.

Every command that hosts the engine loads this, so the readers of files are imported on demand.
"""

import asyncio
from collections import Counter
from dataclasses import replace

from typing_extensions import TypedDict

from hexflow.commands.context import Context, MessageEvent
from hexflow.commands.declaration import CONSOLE, Who, command
from hexflow.commands.hub import Hub
from hexflow.errors import UsageError
from hexflow.memory.forgetting import ForgetPlan
from hexflow.memory.household import Household
from hexflow.memory.imports import ImportRecord, Learned, all_imports, learned_from, undoing
from hexflow.schemas.control import Link, command_event
from hexflow.schemas.event import Event
from hexflow.schemas.imports import Import, import_key
from hexflow.schemas.names import name_in
from hexflow.schemas.places import FIRST, place_of
from hexflow.schemas.talk import OWNER, Message, named_account, private
from hexflow.schemas.topics import COMMANDS, HISTORY, MESSAGES

LARGEST_UPLOAD = 2 * 10**9


class KnownChat(TypedDict):
    conversation: str | None
    shifts: list[int]
    """The seconds by which its times may have been different in an earlier export."""


class Undone(TypedDict):
    counts: dict[str, int]
    summary: str
    unreached: list[str]
    """The copies that may still hold it."""


@command("upload_limit", who=Who.OWNER_WITH_PIN, doors=CONSOLE)
async def upload_limit() -> int:
    """Give the size in bytes of the largest export that the console may upload."""
    return LARGEST_UPLOAD


@command("begin_import", who=Who.OWNER_WITH_PIN)
async def begin_import(context: Context, hub: Hub, /, import_id: str) -> None:
    """Note an import before any of it goes in."""
    context.wake_embedder()
    await hub.submit(
        command_event(Import(import_id=import_id), key=import_key(import_id), at=hub.now())
    )


@command("import_messages", who=Who.OWNER_WITH_PIN)
async def import_messages(hub: Hub, /, events: list[MessageEvent]) -> int:
    """Append messages, and count those that were new."""
    homes = _in_home(hub, [message.data.account for message in events])
    told = [_attributed(hub, message, homes) for message in events]
    if hub.store.default_character() != FIRST:
        told = [_to_default(hub, message) for message in told]
    return await hub.submit(*told)


@command("stored", who=Who.OWNER_WITH_PIN)
async def stored(context: Context, /) -> None:
    """Wait until what was imported can be found by keyword."""
    await context.stored(HISTORY)


@command("last_stored_row", who=Who.OWNER_WITH_PIN)
async def last_stored_row(context: Context, /) -> int | None:
    """Say where the stored messages end."""
    from hexflow.connectors.importers.twins import last_row

    await context.stored(MESSAGES, HISTORY, COMMANDS)
    return await asyncio.to_thread(last_row, context.store)


@command("row_standings", who=Who.OWNER_WITH_PIN)
async def row_standings(
    hub: Hub, /, events: list[MessageEvent], last: int, shifts: list[int]
) -> tuple[tuple[str, bool, list[str]], ...]:
    """Say which rows of a file are stored already, or forgotten, in any spelling."""
    from hexflow.connectors.importers.twins import standings

    return tuple(await asyncio.to_thread(standings, hub.store, events, last, shifts))


@command("chat_holding", who=Who.OWNER_WITH_PIN)
async def chat_holding(hub: Hub, /, events: list[MessageEvent]) -> KnownChat:
    """Find the conversation that a sample of a WhatsApp export belongs to."""
    from hexflow.connectors.importers import same_chat

    shifts = await asyncio.to_thread(same_chat.zone_shifts, hub.store, events)
    conversation = await asyncio.to_thread(same_chat.chat_holding, hub.store, events, shifts)
    return {"conversation": conversation, "shifts": shifts}


@command("claim_for_owner", who=Who.OWNER_WITH_PIN)
async def claim_for_owner(hub: Hub, /, account: str, once: bool, import_id: str) -> None:
    """Make an author the owner.

    `once` is for an export that is taken to be the owner's: an unlinking is left alone.
    """
    account = _in_home(hub, [account]).get(account, account)
    household = await asyncio.to_thread(Household, hub.store)
    is_another = household.is_young(account) or (once and household.has_profile(account))
    if is_another and household.people.person(account) != OWNER:
        raise UsageError(
            f"{account} is someone else in the household, so its messages cannot be imported "
            "as yours. If it is you, run `hexflow household remove` for it first."
        )
    if not (once and hub.store.links().get(account, OWNER) != OWNER):
        link = Link(account=account, to=OWNER)
        await hub.submit(command_event(link, key=import_key(import_id), at=hub.now()))


@command("imports", who=Who.OWNER_WITH_PIN, doors=CONSOLE)
async def imports(context: Context, /) -> list[ImportRecord]:
    """List the imports, the latest first."""
    await context.stored(HISTORY, COMMANDS)
    return await asyncio.to_thread(all_imports, context.store)


@command("learned_from_import", who=Who.OWNER_WITH_PIN, doors=CONSOLE)
async def learned_from_import(context: Context, /, import_id: str | None = None) -> Learned:
    """Wait until she has read an import, or the last one, and say what she learned."""
    await context.settle()
    found = await imports(context)
    wanted = (each for each in found if import_id is None or each["id"] == import_id.strip())
    if not (record := next(wanted, None)):
        raise UsageError(
            f"There is no import {import_id!r}. `hexflow imports list` names them."
            if found
            else "There is no import."
        )
    return await asyncio.to_thread(learned_from, context.store, record)


@command("undo_import", who=Who.OWNER_WITH_PIN, doors=CONSOLE)
async def undo_import(context: Context, /, import_id: str) -> Undone:
    """Erase what an import added and what came of it, and take back the links that it made."""
    await context.settle()
    erasures, counts = undoing(context.store, import_id), Counter(ForgetPlan().counts())
    linked = [
        a for each in await imports(context) if each["id"] == import_id for a in each["linked"]
    ]
    while step := await asyncio.to_thread(next, erasures, None):
        await context.hub.erase(step[0])
        counts.update(step[1])
    await context.settle()
    await context.scrubbed()
    person = context.store.people().person
    summary = f"Erased {_in_words(counts)}."
    if unlinked := ", ".join(each for each in linked if person(each) != OWNER):
        summary += f" No longer taken to be you: {unlinked}."
    unreached = await asyncio.to_thread(context.store.unreached_copies)
    return {"counts": dict(counts), "summary": summary, "unreached": list(unreached)}


def _in_words(counts: dict[str, int]) -> str:
    one = {"messages": "message", "replies": "reply", "facts": "fact", "summaries": "summary"}
    *most, last = [f"{n:,} {one[k] if n == 1 else k}" for k, n in counts.items() if n] or [
        "no message"
    ]
    return f"{', '.join(most)} and {last}" if most else last


def _to_default(hub: Hub, message: Event[Message]) -> Event[Message]:
    """Unless it is in a chat of its own, which has its character."""
    return (
        message
        if place_of(message.key).chat
        else replace(message, data=hub.to_default(message.data))
    )


def _in_home(hub: Hub, accounts: list[str]) -> dict[str, str]:
    """The home's account for each of these that is made from a name."""
    names = {account: name for account in accounts if (name := name_in(account))}
    found = hub.names.accounts(names.values()) if names else []
    # That is the owner too, but what is imported stays out of their live chat.
    owners = named_account(hub.store.settings.owner.name)
    return {a: owners if to == OWNER else to for a, to in zip(names, found, strict=True)}


def _attributed(hub: Hub, message: Event[Message], homes: dict[str, str]) -> Event[Message]:
    """Its id stays that of the file's own spelling, so every import gives the same one."""
    said = message.data
    if (account := homes.get(said.account)) is None:
        return message
    changes = {"account": account, "user": hub.names.shown(account)}
    if said.audience == private(said.account):
        changes |= dict.fromkeys(("conversation", "audience"), private(account))
    said = said.model_copy(update=changes)
    return replace(message, key=said.conversation, data=said)
