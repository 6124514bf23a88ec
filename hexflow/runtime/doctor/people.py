"""Looks for one person who is known as several, and for two who are known as one."""

import shlex

from hexflow.errors import HexflowError
from hexflow.memory.household import Household
from hexflow.memory.names import unlinked_namesakes
from hexflow.memory.store import Store
from hexflow.schemas.names import name_in, tidy_name
from hexflow.schemas.talk import OWNER

_MOST_LISTED = 10


def people_in(store: Store) -> str:
    if Household(store).is_child(OWNER):
        raise HexflowError(
            "The owner and a child are one person to her. Check owner.name and the bots' owner_id, "
            "or part them with `hexflow link ACCOUNT`."
        )
    commands = [
        f"`hexflow link {_typed(other)} {_typed(first)}`"
        for first, *others in (sorted(group, key=_rank) for group in unlinked_namesakes(store))
        for other in others
    ]
    if not commands:
        return "each name is one person"
    more = f", and {len(commands) - _MOST_LISTED:,} more" if len(commands) > _MOST_LISTED else ""
    return (
        "some names differ only in spelling, and are kept apart. For those that are one person, "
        f"run {', '.join(commands[:_MOST_LISTED])}{more}"
    )


def _rank(account: str) -> tuple[bool, bool, bool, str]:
    """The others are linked to the owner, or else to the neatest spelling."""
    name = name_in(account) or ""
    return account != OWNER, name != tidy_name(name), not name.istitle(), account


def _typed(account: str) -> str:
    """As a shell takes it. A terminal would not show a doubled or unusual space as it is."""
    if account.isprintable() and "  " not in account:
        return shlex.quote(account)
    escaped = (c if c.isalnum() or c == ":" else _escape(c) for c in account)
    return f"$'{''.join(escaped)}'"


def _escape(character: str) -> str:
    return "".join(f"\\x{byte:02x}" for byte in character.encode())
