"""Tells quickly whether a message may point at one of a person's facts.

To fold all their facts for each message with a "not" in it would make an import quadratic.
"""

import threading
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from cachetools import LRUCache

from hexflow.language.inline_corrections import cues_of
from hexflow.memory.store import Store
from hexflow.schemas.learned import Assertion, Claim

_ACCOUNTS_KEPT = 1000


@dataclass
class _Seen:
    hashes: set[int] = field(default_factory=set)
    """Those of erased facts stay, which only costs a fold."""
    last: tuple[int, str] = (0, "")
    """A row and its id, since a row's number can be used again after an erasure."""

    def add(self, claims: Iterable[Claim]) -> None:
        self.hashes.update(hash(cue) for claim in claims for cue in cues_of(claim))


class FactCues:
    """Safe to share between threads."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._lock = threading.Lock()
        self._seen: LRUCache[str, _Seen] = LRUCache(_ACCOUNTS_KEPT)

    def add(self, account: str, claims: Iterable[Claim]) -> None:
        """For claims that the store may not have."""
        with self._lock:
            self._seen.setdefault(account, _Seen()).add(claims)

    def has_any(self, accounts: Collection[str], cues: Iterable[str]) -> bool:
        hashes = set(map(hash, cues))
        with self._lock:
            return any(not hashes.isdisjoint(self._caught_up(each).hashes) for each in accounts)

    def _caught_up(self, account: str) -> _Seen:
        store, seen = self._store, self._seen.setdefault(account, _Seen())
        is_whole = store.rows("SELECT 1 FROM assertions WHERE rowid = ? AND id = ?", seen.last)
        after = seen.last[0] if is_whole else 0
        query = "SELECT rowid, id FROM assertions WHERE account = ? ORDER BY rowid DESC LIMIT 1"
        for last in store.rows(query, (account,)):
            query = "SELECT body FROM assertions WHERE account = ? AND rowid > ?"
            seen.add(event.data for event in store.events(Assertion, query, (account, after)))
            seen.last = last
        return seen
