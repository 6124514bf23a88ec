"""Keeps what was found of each person's allergies, since every turn asks and few change it."""

from collections.abc import Callable, Hashable

from cachetools import LRUCache

from hexflow.home.database import Connection
from hexflow.language.english.allergies import reactions
from hexflow.language.words import digest, stem
from hexflow.memory.corrections import Corrections
from hexflow.memory.recall.catalog import Catalog
from hexflow.memory.recall.hits import Hit

_PEOPLE_KEPT = 256
_MOST_NEW = 500


class AllergyCache:
    """Not safe to share between threads."""

    def __init__(self) -> None:
        self._found: LRUCache[Hashable, list[Hit]] = LRUCache(_PEOPLE_KEPT)
        self._reactions: frozenset[str] = frozenset()
        self._stamp: tuple[int, Corrections] | None = None
        self._last = 0

    def refresh(self, db: Connection, catalog: Catalog) -> None:
        """Start over if a memory was revised or corrected, or a new one names a reaction."""
        stamp = catalog.revision, Corrections.read(db)
        if self._found and (stamp != self._stamp or self._may_be_news(db, catalog.last)):
            self._found.clear()
        self._stamp, self._last = stamp, catalog.last

    def get(self, key: Hashable, find: Callable[[], list[Hit]]) -> list[Hit]:
        if key not in self._found:
            self._found[key] = find()
        return self._found[key]

    def _may_be_news(self, db: Connection, last: int) -> bool:
        if last - self._last > _MOST_NEW:
            return True
        self._reactions = self._reactions or frozenset(digest(stem(word)) for word in reactions())
        rows = db.execute("SELECT terms FROM keywords WHERE rowid > ?", (self._last,))
        return any(not self._reactions.isdisjoint(terms.split()) for (terms,) in rows)
