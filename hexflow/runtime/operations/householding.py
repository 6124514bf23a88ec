"""The operations on the household."""

import asyncio

from hexflow.connectors.control import Items
from hexflow.errors import UsageError
from hexflow.memory.household import Household
from hexflow.runtime.engine import Engine
from hexflow.schemas.control import Link, command_event
from hexflow.schemas.event import Payload
from hexflow.schemas.household import HOUSEHOLD, Minor, Presence, Profile
from hexflow.schemas.talk import OWNER, is_account, named_account, well_formed


class Householding:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._store = engine.store

    async def household(self) -> Items:
        household, names = await self._current(), self._store.names()
        people = household.people
        for person in sorted(set(map(people.person, [*household.roles, *household.minors]))):
            accounts = people.accounts(person)
            yield {
                "name": names.get(person, person.removeprefix("name:")),
                "profile": not accounts.isdisjoint(household.roles),
                "child": household.is_child(person),
                "kid_mode": household.is_young(person),
                "accounts": sorted(accounts),
                "rooms": sorted(room for room, here in household.rooms.items() if here & accounts),
            }

    async def profile_accounts(self, name: str, discord: list[int], child: bool) -> Items:
        """The accounts that a profile would cover, the one that it is known by first."""
        people = (await self._current()).people
        accounts = [_account(name), *(f"discord:{number}" for number in discord)]
        if OWNER in map(people.person, accounts) and (child or people.person(accounts[0]) != OWNER):
            raise UsageError("That is the owner's name or account. Give this person their own.")
        yield accounts

    async def add_profile(self, accounts: list[str], child: bool, rooms: list[str]) -> Items:
        people = (await self._current()).people
        person = people.person(accounts[0])
        every = sorted({each for account in accounts for each in people.accounts(account)})
        others = sorted({people.person(account) for account in accounts} - {person})
        await self._commands(
            *(Profile(account=each, role="child" if child else "adult") for each in every),
            *(Link(account=other, to=person) for other in others),
            *(Presence(account=person, room=well_formed(room)) for room in rooms),
            *(Minor(account=each, lifted=True) for each in every if not child),
        )
        yield True

    async def remove_profile(self, name: str) -> Items:
        household = await self._current()
        accounts = self._listed(name, household)
        await self._commands(
            *(Profile(account=each, role="none") for each in accounts),
            *(Minor(account=each, lifted=True) for each in accounts if each in household.minors),
        )
        yield True

    async def lift_kid_mode(self, name: str) -> Items:
        household = await self._current()
        accounts = self._listed(name, household)
        if household.is_child(accounts[0]):
            raise UsageError(f"{name} has a child's profile. `hexflow household remove` ends it.")
        await self._commands(*(Minor(account=each, lifted=True) for each in accounts))
        yield True

    def _listed(self, name: str, household: Household) -> list[str]:
        people = household.people
        listed = set(map(people.person, [*household.roles, *household.minors]))
        found = listed & {people.person(_account(name))}
        found = found or listed.intersection(self._store.persons_called(well_formed(name)))
        if len(found) != 1:
            raise UsageError(f"{name} names no single person in `hexflow household list`.")
        return sorted(people.accounts(found.pop()))

    async def _current(self) -> Household:
        await self._engine.settle()
        return await asyncio.to_thread(Household, self._store)

    async def _commands(self, *commands: Payload) -> None:
        hub = self._engine.hub
        await hub.submit(*(command_event(each, key=HOUSEHOLD, at=hub.now()) for each in commands))
        await self._engine.settle()
        await asyncio.to_thread(self._engine.note_household)


def _account(name: str) -> str:
    if not name.strip():
        raise UsageError("A profile needs a name.")
    return well_formed(name if is_account(name) else named_account(name))
