"""The operations of an import, which finds the home's people among a file's authors."""

import asyncio
from dataclasses import replace
from typing import Any, cast

from hexflow.connectors.control import Items
from hexflow.errors import UsageError
from hexflow.memory.household import Household
from hexflow.runtime.engine import Engine
from hexflow.schemas.control import Link, command_event
from hexflow.schemas.event import Event, derive_id
from hexflow.schemas.names import name_in
from hexflow.schemas.talk import OWNER, Message, named_account, private
from hexflow.schemas.topics import event_from_dict


class Importing:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._hub = engine.hub

    async def import_messages(self, events: list[dict[str, Any]]) -> Items:
        """The number that were new."""
        messages = [cast(Event[Message], event_from_dict(event)) for event in events]
        homes = self._in_home([message.data.account for message in messages])
        yield await self._hub.submit(*(self._attributed(message, homes) for message in messages))

    async def claim_for_owner(self, account: str, once: bool) -> Items:
        """`once` is for an export that is taken to be the owner's: an unlinking is left alone."""
        account = self._in_home([account]).get(account, account)
        household = await asyncio.to_thread(Household, self._engine.store)
        is_another = household.is_young(account) or (once and household.has_profile(account))
        if is_another and household.people.person(account) != OWNER:
            raise UsageError(
                f"{account} is someone else in the household, so its messages cannot be imported "
                "as yours. If it is you, run `hexflow household remove` for it first."
            )
        link = command_event(Link(account=account, to=OWNER), key="links", at=self._hub.now())
        if once:
            link = replace(link, id=derive_id(Link.TYPE, "import", account))
        yield await self._hub.submit(link)

    def _in_home(self, accounts: list[str]) -> dict[str, str]:
        """The home's account for each of these that is made from a name."""
        names = {account: name for account in accounts if (name := name_in(account))}
        found = self._hub.names.accounts(names.values()) if names else []
        # That is the owner too, but what is imported stays out of their live chat.
        owners = named_account(self._engine.settings.owner.name)
        return {a: owners if to == OWNER else to for a, to in zip(names, found, strict=True)}

    def _attributed(self, message: Event[Message], homes: dict[str, str]) -> Event[Message]:
        """Its id stays that of the file's own spelling, so every import gives the same one."""
        said = message.data
        if (account := homes.get(said.account)) is None:
            return message
        changes = {"account": account, "user": self._hub.names.shown(account)}
        if said.audience == private(said.account):
            changes |= dict.fromkeys(("conversation", "audience"), private(account))
        said = said.model_copy(update=changes)
        return replace(message, key=said.conversation, data=said)
