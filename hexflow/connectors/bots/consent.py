"""Who is remembered: who must be asked, and taking their answer."""

from collections.abc import Iterable
from contextlib import suppress

from hexflow.connectors.hub import Hub
from hexflow.errors import StorageError

OWNER = "You are my owner, so I always remember you."


class Consents:
    def __init__(self, hub: Hub, *, agreed: str, not_agreed: str, owner: str = "") -> None:
        """The two texts tell a person where they stand, and how to change it on this service."""
        self._hub = hub
        self._agreed = agreed
        self._not_agreed = not_agreed
        self._owner = owner

    async def of(self, account: str) -> bool | None:
        """None if the person has never answered."""
        return await self._is_owner(account) or await self._hub.consent(account)

    async def answer(self, account: str, agreed: bool | None) -> str:
        """Record a person's answer, if they gave one, and say where they stand."""
        if await self._is_owner(account):
            return OWNER
        if agreed is None:
            agreed = await self._hub.consent(account)
        else:
            await self._hub.set_consent(account, agreed=agreed)
        return self._agreed if agreed else self._not_agreed

    async def _is_owner(self, account: str) -> bool:
        return account == self._owner or await self._hub.is_owner(account)


async def who_to_ask(hub: Hub, newcomers: Iterable[str]) -> dict[str, bool]:
    """True for each account that has not answered, or whose answer cannot be read."""
    to_ask = dict.fromkeys(newcomers, True)
    for account in to_ask:
        with suppress(StorageError):
            to_ask[account] = await hub.consent(account) is None
    return to_ask
