"""The operations on the household."""

import asyncio
from typing import Any

from hexflow.connectors.control import Items
from hexflow.errors import UsageError
from hexflow.memory.household import Household
from hexflow.runtime.engine import Engine
from hexflow.schemas.control import Link, command_event
from hexflow.schemas.event import Payload
from hexflow.schemas.household import HOUSEHOLD, Minor, Presence, Profile
from hexflow.schemas.names import account_key, name_in, required_name, tidy_name
from hexflow.schemas.talk import OWNER, is_account, named_account, well_formed


class Householding:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._store = engine.store

    async def household(self) -> Items:
        household, names = await self._current(), self._store.names()
        for person in sorted(_listed(household)):
            yield _described(person, household, names)

    async def profile_accounts(self, name: str, discord: list[int], child: bool) -> Items:
        """The accounts that a profile would cover, the one that it is known by first."""
        household = await self._current()
        people = household.people
        accounts = [self._account(name, household), *(f"discord:{number}" for number in discord)]
        person = people.person(accounts[0])
        if OWNER in map(people.person, accounts) and (child or person != OWNER):
            raise UsageError("That is the owner's name or account. Give this person their own.")
        for account in accounts[1:]:
            if people.person(account) != person:
                _check_is_free(account, household, for_child=child or household.is_child(person))
        yield accounts

    async def add_profile(
        self, accounts: list[str], child: bool, rooms: list[str], grown_up: str | None = None
    ) -> Items:
        """Kid mode ends only for `grown_up`, which is this person's name as it is listed."""
        household, names = await self._current(), self._store.names()
        people = household.people
        person = people.person(accounts[0])
        every = sorted({each for account in accounts for each in people.accounts(account)})
        others = sorted({people.person(account) for account in accounts} - {person})
        spelled = (_described(person, household, names)["name"], *every, *map(name_in, every))
        ends_kid_mode = not child and grown_up is not None and grown_up in spelled
        child = child or (household.is_child(person) and not ends_kid_mode)
        await self._commands(
            *(Profile(account=each, role="child" if child else "adult") for each in every),
            *(Link(account=other, to=person) for other in others),
            *(Presence(account=person, room=well_formed(room)) for room in rooms),
            *(Minor(account=each, lifted=True) for each in every if ends_kid_mode),
        )
        yield _described(person, await self._current(), names)

    async def remove_profile(self, name: str) -> Items:
        household = await self._current()
        accounts = self._covered(name, household)
        await self._commands(
            *(Profile(account=each, role="none") for each in accounts),
            *(Minor(account=each, lifted=True) for each in accounts if each in household.minors),
        )
        yield True

    async def lift_kid_mode(self, name: str) -> Items:
        household = await self._current()
        accounts = self._covered(name, household)
        if any(map(household.is_child, accounts)):
            raise UsageError(f"{name} has a child's profile. `hexflow household remove` ends it.")
        await self._commands(*(Minor(account=each, lifted=True) for each in accounts))
        yield True

    def _account(self, name: str, household: Household) -> str:
        """Of the accounts that an older version made of one name, a listed one comes first."""
        name = required_name(name)
        if is_account(name) and name_in(name) is None:
            return name
        name = name.removeprefix(named_account(""))
        account = self._engine.hub.account_named(name)
        listed, person = _listed(household), household.people.person
        if account == OWNER or person(account) in listed:
            return account
        namesakes = (
            each
            for other in sorted(listed - {OWNER})
            for each in sorted(household.people.accounts(other))
            if account_key(each) == account_key(account)
        )
        return next(namesakes, account)

    def _covered(self, name: str, household: Household) -> list[str]:
        """A listed person's accounts; and if they are young, their young namesakes' too."""
        people, listed = household.people, _listed(household)
        found = listed & {people.person(self._account(name, household))}
        found = found or listed.intersection(self._store.persons_called(name))
        if len(found) != 1:
            raise UsageError(f"{name} names no single person in `hexflow household list`.")
        accounts = set(people.accounts(person := found.pop()))
        keys = set(map(account_key, accounts))
        for other in filter(household.is_young, listed) if household.is_young(person) else ():
            if not keys.isdisjoint(map(account_key, people.accounts(other))):
                accounts |= people.accounts(other)
        return sorted(accounts)

    async def _current(self) -> Household:
        await self._engine.settle()
        return await asyncio.to_thread(Household, self._store)

    async def _commands(self, *commands: Payload) -> None:
        hub = self._engine.hub
        await hub.submit(*(command_event(each, key=HOUSEHOLD, at=hub.now()) for each in commands))
        await self._engine.settle()
        await asyncio.to_thread(self._engine.note_household)


def _listed(household: Household) -> set[str]:
    return set(map(household.people.person, [*household.roles, *household.minors]))


def _described(person: str, household: Household, names: dict[str, str]) -> dict[str, Any]:
    accounts = household.people.accounts(person)
    return {
        "name": tidy_name(name_in(person) or names.get(person, person)),
        "profile": household.has_profile(person),
        "child": household.is_child(person),
        "kid_mode": household.is_young(person),
        "accounts": sorted(accounts),
        "rooms": sorted(room for room, here in household.rooms.items() if here & accounts),
    }


def _check_is_free(account: str, household: Household, *, for_child: bool) -> None:
    """A profile links its accounts, so one that is someone else's would make two people one."""
    if names := sorted(filter(None, map(name_in, household.people.accounts(account)))):
        raise UsageError(
            f"{account} already belongs to {tidy_name(names[0])}. Nothing was changed. Check the "
            f"id, or free it with `hexflow link {account}`."
        )
    is_young = household.is_young(account)
    if is_young != for_child and (is_young or household.has_profile(account)):
        raise UsageError(
            f"{account} is listed as {'under 18' if is_young else 'an adult'}. Nothing was "
            f"changed. Check the id, or first run `hexflow household remove {account}`."
        )
