"""Turns the name that someone gives into their account."""

from collections import defaultdict
from collections.abc import Iterable

from hexflow.memory.household import Household
from hexflow.memory.store import Store
from hexflow.schemas.names import (
    account_key,
    apart_mark,
    name_in,
    name_key,
    required_name,
    tidy_name,
)
from hexflow.schemas.talk import OWNER, named_account

_ACCOUNTS = """
SELECT account FROM names WHERE account GLOB 'name:*'
UNION SELECT body ->> '$.data.account' FROM household
UNION SELECT subject FROM commands WHERE type = 'link'
UNION SELECT value FROM commands WHERE type = 'link'
"""


class Names:
    """Use it from one thread: that is what makes one of two spellings the first."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._owner = store.settings.owner.name
        self._given: dict[str, str] = {}
        """The accounts of newcomers by name key, since the store hears of them only later."""

    def account(self, name: str) -> str:
        """A new name's account keeps the spelling in which it first came."""
        name = required_name(name)
        exact = named_account(name)
        if name != self._owner and self._store.has_spoken(exact):
            return exact
        return self.accounts([name])[0]

    def accounts(self, names: Iterable[str]) -> list[str]:
        known = spellings(self._store)
        return [self._account(required_name(name), known) for name in names]

    def shown(self, account: str) -> str:
        """The name for the messages of one of these accounts."""
        return self._owner if account == OWNER else tidy_name(name_in(account) or account)

    def _account(self, name: str, known: dict[str, dict[str, str]]) -> str:
        key = name_key(name)
        accounts = known.get(key, {})
        if name in accounts:
            return accounts[name]
        for spelling in dict.fromkeys([name, tidy_name(name)]):
            if spelling not in accounts and self._store.is_kept_apart(named_account(spelling)):
                return named_account(spelling)
        if not accounts:
            return self._given.setdefault(key, named_account(tidy_name(name)))
        if len(accounts) == 1:
            return next(iter(accounts.values()))
        # An older version made a person of each spelling, and their memories stay apart.
        household = Household(self._store)
        return min(
            accounts.values(),
            key=lambda account: (
                not household.is_young(account),
                self.shown(account) != tidy_name(name),
                account != OWNER,
                self._first_heard(account),
                account,
            ),
        )

    def _first_heard(self, account: str) -> float:
        query = "SELECT min(at) FROM messages WHERE account = ?"
        return self._store.rows(query, (account,))[0][0] or float("inf")


def spellings(store: Store) -> dict[str, dict[str, str]]:
    """By name key, each spelling that has an account, the owner's name among them."""
    found: dict[str, dict[str, str]] = defaultdict(dict)
    for (account,) in store.rows(_ACCOUNTS):
        if name := name_in(account):
            found[name_key(name)][name] = account
    owner = store.settings.owner.name
    found[name_key(owner)][owner] = OWNER
    return found


def unlinked_namesakes(store: Store) -> list[list[str]]:
    """Each group of people whose names differ only in spelling, by an account of each."""
    people = store.people()
    groups = (
        {people.person(account): account for account in accounts.values()}
        for accounts in spellings(store).values()
    )
    return [sorted(group.values()) for group in groups if len(group) > 1]


def apart_marks(store: Store, accounts: Iterable[str]) -> list[str]:
    """For those of the accounts that have an unlinked namesake, and for their namesakes."""
    keys = {account_key(account) for account in accounts if name_in(account)}
    if not keys:
        return []
    person = store.people().person
    return [
        apart_mark(account)
        for key, group in spellings(store).items()
        if named_account(key) in keys and len(set(map(person, group.values()))) > 1
        for account in group.values()
        if account != OWNER
    ]
