"""Whom a name means, and which accounts are one person."""

import asyncio
from typing import Annotated

from pydantic import Field
from typing_extensions import TypedDict

from hexflow.commands.context import Context, catch_up
from hexflow.commands.declaration import CHATS, Caller, Who, command
from hexflow.commands.household import note_household
from hexflow.commands.hub import Hub
from hexflow.commands.link_codes import CODE_MINUTES
from hexflow.commands.memory import person_called
from hexflow.errors import UsageError
from hexflow.memory.household import Household
from hexflow.memory.store import Store
from hexflow.schemas.control import Link
from hexflow.schemas.names import accounts_called, name_in, required_name
from hexflow.schemas.talk import OWNER, is_account, named_account
from hexflow.schemas.topics import COMMANDS


class Named(TypedDict):
    account: str
    name: str
    child: bool


@command("person_named", who=Who.OWNER_WITH_PIN)
async def person_named(hub: Hub, /, name: str) -> Named:
    """Find the account of a name."""
    household = await asyncio.to_thread(Household, hub.store)
    account = hub.account_named(name)
    # Settings can make the owner of a child, and the owner's chat must still take the PIN.
    is_child = household.is_child(account) and household.people.person(account) != OWNER
    return {"account": account, "name": hub.names.shown(account), "child": is_child}


@command("link", who=Who.ANYONE, doors=CHATS)
async def link_by_code(
    context: Context,
    caller: Caller,
    /,
    code: Annotated[
        str, Field(description="From /link in the other chat, or none to get one.")
    ] = "",
) -> str:
    """Be the same person to her here and in another chat."""
    hub = context.hub
    await catch_up(context, caller, COMMANDS)
    if Household(hub.store).is_young(caller.account):
        raise UsageError("Only my owner can link the accounts of someone under 18.")
    if not code.strip():
        return (
            f"Within {CODE_MINUTES} minutes, send this to me in private from your other "
            f"account: /link {hub.link_codes.give(caller.account)}\n"
            "Show it to nobody. Whoever uses it is you to me, and hears what you told me."
        )
    people = hub.store.people()
    here, there = people.person(caller.account), people.person(hub.link_codes.redeem(code))
    if here == there:
        return "I already know that as you. Use a new code from the other account."
    account, to = (there, here) if here == OWNER else (here, there)
    await hub.submit_command(Link(account=account, to=to), key="links")
    return "Linked. You're the same person to me in both places."


@command("link", who=Who.OWNER_WITH_PIN)
async def link(context: Context, /, account: str, to: str | None) -> Link:
    """Make two accounts one person, or leave one on its own."""
    await context.settle()
    hub, store = context.hub, context.store
    account, to = _account(hub, account), None if to is None else _account(hub, to)
    if account == OWNER and to:
        account, to = to, OWNER
    if to:
        await asyncio.to_thread(_check_may_be_one, store, account, to)
    await _submit(context, made := Link(account=account, to=to or account))
    if to is None:
        for other in store.people().accounts(account) - {account}:
            if store.links().get(other) == account:
                await _submit(context, Link(account=other, to=other))
        if others := store.people().accounts(account) - {account}:
            raise UsageError(f"owner.name or a bot's owner_id ties it to {', '.join(others)}.")
    await asyncio.to_thread(note_household, context.home, context.hub, context.log)
    return made


def _check_may_be_one(store: Store, *accounts: str) -> None:
    household = Household(store)
    children = [each for each in accounts if household.is_child(each)]
    adults = [
        each
        for each in accounts
        if each not in children
        and (household.has_profile(each) or household.people.person(each) == OWNER)
    ]
    if children and adults:
        raise UsageError(
            f"{children[0]} is a child and {adults[0]} is an adult, so they were not linked. "
            "If they are one person, remove the wrong profile first."
        )
    others = [each for each in accounts if not household.is_young(each)]
    if children and others and _is_someone(store, household.people.accounts(others[0])):
        raise UsageError(
            f"{children[0]} is a child and {others[0]} may be an adult, so they were not "
            "linked. If they are one child, `hexflow household add --child` the other first."
        )


def _is_someone(store: Store, accounts: frozenset[str]) -> bool:
    """A service's id may be anyone's, and a name without talk has nothing to give away."""
    return any(map(store.has_spoken, accounts)) and any(map(name_in, accounts))


async def _submit(context: Context, link: Link) -> None:
    await context.hub.submit_command(link, key="links")
    await context.settle()


def _account(hub: Hub, name: str) -> str:
    store, name = hub.store, required_name(name)
    if (spelled := name_in(name)) is not None:
        return hub.account_named(spelled)
    if is_account(name):
        return name
    if store.has_spoken(named_account(name)):
        return named_account(name)
    if (person := person_called(store, name)) is None:
        raise UsageError(f"Nobody goes by {name}. For someone new, write name:{name}.")
    # The name may be that of one linked account, and not of the one that all are known by.
    known = [(OWNER, store.settings.owner.name)]
    known += store.rows("SELECT account, user FROM names")
    own = accounts_called(name, known) & store.people().accounts(person)
    return min(own, key=lambda a: (a != person, not name_in(a), a), default=person)
