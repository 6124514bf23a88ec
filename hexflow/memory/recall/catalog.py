"""All that ranking needs to know of each memory, apart from its text, as arrays in memory."""

import json
from bisect import bisect
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from math import inf
from typing import Any, TypeVar, get_args

import numpy as np
from numpy.typing import NDArray

from hexflow.home.database import Connection
from hexflow.memory.people import Scope
from hexflow.memory.recall.tables import Kind, revised_since
from hexflow.schemas.places import place_of

Numbers = NDArray[np.int64]
Floats = NDArray[np.float32]
Flags = NDArray[np.bool_]
Scalar = TypeVar("Scalar", bound=np.generic)

KINDS: tuple[Kind, ...] = get_args(Kind)
_COLUMNS = "number, kind, account, user, conversation, audience, at, importance, traits, length"
_ROWS_AT_ONCE = 5000
_FEW = 20


def grown(array: NDArray[Scalar], size: int) -> NDArray[Scalar]:
    """The array with room for `size` rows, the new ones zero."""
    if size <= len(array):
        return array
    larger = np.zeros((size + size // 8 + 256, *array.shape[1:]), dtype=array.dtype)
    larger[: len(array)] = array
    return larger


@dataclass(frozen=True)
class Narrowing:
    """The part of her memory that the owner looks through. Unlike a scope, it guards nothing."""

    accounts: frozenset[str] | None = None
    character: str | None = None
    since: float = -inf
    until: float = inf


class Catalog:
    """Each array is indexed by a memory's number. Not safe to share between threads."""

    def __init__(self) -> None:
        self.kind = np.zeros(0, np.int8)
        self.account = np.zeros(0, np.int32)
        self.conversation = np.zeros(0, np.int32)
        self.audience = np.zeros(0, np.int32)
        self.at = np.zeros(0, np.float64)
        self.importance = np.zeros(0, np.float32)
        self.traits = np.zeros(0, np.uint8)
        self.length = np.zeros(0, np.int32)
        self.voices = np.zeros(0, np.int32)
        """How many accounts speak in each conversation, by its code."""
        self.revision = 0
        self.last = 0
        """The highest number that it has seen."""
        self._alive = np.zeros(0, np.bool_)
        self._in_order: Numbers = np.zeros(0, np.int64)
        self._last_pool: tuple[object, Numbers] | None = None
        self._accounts: dict[str, int] = {}
        self._conversations: dict[str, int] = {}
        self._audiences: dict[str, int] = {}
        self._users: dict[str, set[str]] = defaultdict(set)
        self._speaking: set[tuple[str, str]] = set()

    def refresh(self, db: Connection) -> None:
        """Catch up with this view of the store, which must be no older than the last."""
        revised, revision = revised_since(db, self.revision)
        if known := [number for number in revised if number <= self.last]:
            query = (
                f"SELECT {_COLUMNS} FROM memories WHERE number IN (SELECT value FROM json_each(?))"
            )
            kept = db.execute(query, (json.dumps(known),)).fetchall()
            self._alive[known] = False
            self._write(kept)
            self._in_order = self._in_order[self._alive[self._in_order]]
            self._last_pool = None
        self.revision = revision
        query = f"SELECT {_COLUMNS} FROM memories WHERE number > ? ORDER BY number LIMIT ?"
        last, added = self.last, []
        while rows := db.execute(query, (last, _ROWS_AT_ONCE)).fetchall():
            added.append(self._write(rows))
            last = rows[-1][0]
        if added:
            self._insert(np.concatenate(added))
            self.last = last

    def pool(
        self, *, kind: Kind | None, conversation: str | None, scope: Scope | None, stories: bool
    ) -> Numbers:
        """The memories that a search may see, each conversation's in the order of their time."""
        asked = kind, conversation, scope, stories
        if not self._last_pool or self._last_pool[0] != asked:
            self._last_pool = asked, self._allowed(*asked)
        return self._last_pool[1]

    def _allowed(
        self, kind: Kind | None, conversation: str | None, scope: Scope | None, stories: bool
    ) -> Numbers:
        allowed = self._alive.copy()
        if not stories:
            told = [each for each in self._audiences if place_of(each).is_story]
            allowed &= ~_chosen(self._audiences, told)[self.audience]
        if kind:
            allowed &= self.kind == KINDS.index(kind)
        if conversation is not None:
            allowed &= self.conversation == self._conversations.get(conversation, -1)
        if scope:
            heard = _chosen(self._audiences, scope.audiences)[self.audience]
            starts = scope.starts
            hers = [each for each in self._audiences if each.startswith(starts)]
            said = _chosen(self._accounts, scope.accounts)[self.account]
            allowed &= heard | (said & _chosen(self._audiences, hers)[self.audience])
        return self._in_order[allowed[self._in_order]]

    def narrowed(self, pool: Numbers, to: Narrowing) -> Numbers:
        kept = (to.since <= self.at[pool]) & (self.at[pool] < to.until)
        if to.accounts is not None:
            kept &= self.said_by(to.accounts, pool)
        if to.character is not None:
            hers = [each for each in self._audiences if place_of(each).character == to.character]
            kept &= _chosen(self._audiences, hers)[self.audience[pool]]
        return pool[kept]

    def speakers(self, codes: NDArray[np.int32]) -> dict[str, set[str]]:
        """The names that each of these accounts has gone by."""
        present = np.bincount(codes, minlength=len(self._accounts))
        return {
            name: set(self._users[name]) for name, code in self._accounts.items() if present[code]
        }

    def said_by(self, accounts: Collection[str], numbers: Numbers) -> Flags:
        return self.are_among(self.account[numbers], accounts)

    def are_among(self, codes: NDArray[np.int32], accounts: Collection[str]) -> Flags:
        return _chosen(self._accounts, accounts).take(codes)

    def _write(self, rows: list[Any]) -> Numbers:
        if not rows:
            return np.zeros(0, np.int64)
        number, kind, account, user, conversation, audience, *figures = zip(*rows, strict=True)
        numbers = np.array(number, np.int64)
        columns = {
            "kind": [KINDS.index(each) for each in kind],
            "account": _coded(self._accounts, account),
            "conversation": _coded(self._conversations, conversation),
            "audience": _coded(self._audiences, audience),
            "_alive": True,
        } | dict(zip(("at", "importance", "traits", "length"), figures, strict=True))
        for name, values in columns.items():
            column = grown(getattr(self, name), int(numbers.max()) + 1)
            column[numbers] = values
            setattr(self, name, column)
        for who, name in set(zip(account, user, strict=True)):
            self._users[who].add(name)
        self.voices = grown(self.voices, len(self._conversations))
        for where, who in set(zip(conversation, account, strict=True)) - self._speaking:
            self._speaking.add((where, who))
            # A summary has no author.
            self.voices[self._conversations[where]] += bool(who)
        return numbers

    def _insert(self, numbers: Numbers) -> None:
        """Equal times keep the order of arrival."""
        if len(numbers) > _FEW:
            # NumPy orders complex numbers by the real part first, and a stable sort of what is
            # nearly in order takes one pass.
            numbers = np.concatenate([self._in_order, numbers])
            stream = self.conversation[numbers] * len(KINDS) + self.kind[numbers]
            self._in_order = numbers[np.argsort(stream + 1j * self.at[numbers], kind="stable")]
        else:
            new = sorted(numbers, key=self._place)
            places = [bisect(self._in_order, self._place(each), key=self._place) for each in new]
            self._in_order = np.insert(self._in_order, places, new)
        self._last_pool = None

    def _place(self, number: int) -> tuple[int, int, float]:
        return self.conversation[number], self.kind[number], self.at[number]


def _coded(codes: dict[str, int], values: Iterable[str]) -> list[int]:
    return [codes.setdefault(value, len(codes)) for value in values]


def _chosen(codes: dict[str, int], values: Collection[str]) -> Flags:
    chosen = np.zeros(len(codes) + 1, np.bool_)
    chosen[[codes[value] for value in values if value in codes]] = True
    return chosen
