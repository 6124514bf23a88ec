"""The operations that say whom a name means, and which accounts are one person."""

import asyncio

from hexflow.connectors.control import Items
from hexflow.errors import UsageError
from hexflow.memory.household import Household
from hexflow.runtime.engine import Engine
from hexflow.schemas.control import Link, command_event
from hexflow.schemas.names import accounts_called, name_in, required_name
from hexflow.schemas.talk import OWNER, is_account, named_account


class Linking:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._hub = engine.hub
        self._store = engine.store

    async def person_named(self, name: str) -> Items:
        household = await asyncio.to_thread(Household, self._store)
        account = self._hub.account_named(name)
        shown = self._hub.names.shown(account)
        # Settings can make the owner of a child, and the owner's chat must still take the PIN.
        is_child = household.is_child(account) and household.people.person(account) != OWNER
        yield {"account": account, "name": shown, "child": is_child}

    async def link(self, account: str, to: str | None) -> Items:
        await self._engine.settle()
        account, to = self._account(account), None if to is None else self._account(to)
        if account == OWNER and to:
            account, to = to, OWNER
        if to:
            await asyncio.to_thread(self._check_may_be_one, account, to)
        await self._submit(link := Link(account=account, to=to or account))
        if to is None:
            for other in self._store.people().accounts(account) - {account}:
                if self._store.links().get(other) == account:
                    await self._submit(Link(account=other, to=other))
            if others := self._store.people().accounts(account) - {account}:
                raise UsageError(f"owner.name or a bot's owner_id ties it to {', '.join(others)}.")
        await asyncio.to_thread(self._engine.note_household)
        yield link.model_dump()

    def _check_may_be_one(self, *accounts: str) -> None:
        household = Household(self._store)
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
        if children and others and self._is_someone(household.people.accounts(others[0])):
            raise UsageError(
                f"{children[0]} is a child and {others[0]} may be an adult, so they were not "
                "linked. If they are one child, `hexflow household add --child` the other first."
            )

    def _is_someone(self, accounts: frozenset[str]) -> bool:
        """A service's id may be anyone's, and a name without talk has nothing to give away."""
        query = "SELECT 1 FROM names WHERE account = ?"
        has_talked = any(self._store.rows(query, (each,)) for each in accounts)
        return has_talked and any(map(name_in, accounts))

    async def _submit(self, link: Link) -> None:
        await self._hub.submit(command_event(link, key="links", at=self._hub.now()))
        await self._engine.settle()

    def _account(self, name: str) -> str:
        name = required_name(name)
        if (spelled := name_in(name)) is not None:
            return self._hub.account_named(spelled)
        if is_account(name):
            return name
        if self._store.rows("SELECT 1 FROM names WHERE account = ?", (named_account(name),)):
            return named_account(name)
        persons = self._store.persons_called(name)
        if len(persons) > 1:
            raise UsageError(f"Several people go by {name}. Name one of: {', '.join(persons)}.")
        if not persons:
            raise UsageError(f"Nobody goes by {name}. For someone new, write name:{name}.")
        # The name may be that of one linked account, and not of the one that all are known by.
        known = [(OWNER, self._store.settings.owner.name)]
        known += self._store.rows("SELECT account, user FROM names")
        own = accounts_called(name, known) & self._store.people().accounts(persons[0])
        return min(own, key=lambda a: (a != persons[0], not name_in(a), a), default=persons[0])
