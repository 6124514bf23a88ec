"""When two spellings are one name."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from hexflow.errors import UsageError
from hexflow.schemas.event import derive_id
from hexflow.schemas.talk import named_account, well_formed

_NAMED = named_account("")
# Controls, direction marks, zero-width spaces and the fillers that pass for an empty name.
_UNSEEN = re.compile(
    r"[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u034f\u061c\u115f\u1160\u180e\u200b\u200e\u200f"
    r"\u202a-\u202e\u2060-\u206f\u2800\u3164\ufeff\uffa0]"
)
# Joiners, variation selectors and tags shape an emoji or a script, so a shown name keeps them.
_SHAPING = re.compile(r"[\u200c\u200d\ufe00-\ufe0f\U000e0000-\U000e01ef]")
_APOSTROPHE = re.compile(r"[\u2018\u2019\u02bc]")


def tidy_name(name: str) -> str:
    """A name as it is shown: without stray spaces or invisible characters."""
    return " ".join(unicodedata.normalize("NFC", _UNSEEN.sub("", well_formed(name))).split())


@lru_cache(maxsize=2**16)
def name_key(name: str) -> str:
    """What all spellings of a name share. Accents count, since they tell names apart."""
    plain = unicodedata.normalize("NFKD", _SHAPING.sub("", tidy_name(name)))
    # Through upper case, and without the dot, Turkish's four letters i fold as one.
    folded = plain.upper().casefold().replace("i\u0307", "i")
    return " ".join(_APOSTROPHE.sub("'", folded).split())


def required_name(name: str) -> str:
    if not name_key(name):
        raise UsageError("The name is empty. Give the person's name.")
    return well_formed(name)


def name_in(account: str) -> str | None:
    """The name that a `name:` account was made from."""
    return account.removeprefix(_NAMED) if account.startswith(_NAMED) else None


def account_key(account: str) -> str:
    """What the accounts of one name's spellings share. A service's id has one spelling."""
    name = name_in(account)
    return account if name is None else named_account(name_key(name))


def apart_mark(account: str) -> str:
    """What an erasure leaves of an account with a namesake, so that the two never become one."""
    return derive_id("apart", account)


def accounts_called(name: str, known: Iterable[tuple[str, str]]) -> set[str]:
    """Of accounts with their shown names, those that a name or an account means.

    The exact spelling wins, so that people who differ only by that can each be named.
    """
    name, exact, loose = required_name(name), set(), set()
    for account, shown in known:
        own = name_in(account)
        if name in (account, shown if own is None else own):
            exact.add(account)
        elif name_key(name) in (name_key(shown), name_key(own or "")) or (
            account_key(name) == account_key(account)
        ):
            loose.add(account)
    return exact or loose
