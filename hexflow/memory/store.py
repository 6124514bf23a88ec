"""The store: the log projected into tables. Only sinks write memories to it."""

import json
import threading
from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from typing import Any, cast

from hexflow.errors import HexflowError, StorageError
from hexflow.home.database import AMONG, Database, json_array
from hexflow.home.settings import Settings
from hexflow.log.interface import Offsets, Partition, reached
from hexflow.memory.format import FORMAT
from hexflow.memory.people import People, Scope
from hexflow.schemas.control import removal_mark
from hexflow.schemas.event import Event, P, derive_id
from hexflow.schemas.imports import id_after_undo, undone_mark
from hexflow.schemas.learned import Assertion
from hexflow.schemas.names import accounts_called, apart_mark, name_in
from hexflow.schemas.places import FIRST
from hexflow.schemas.takes import Retry
from hexflow.schemas.talk import OWNER, Message, Reply, named_account, well_formed
from hexflow.schemas.topics import event_from_json

_UNSTUDIED = (
    "FROM messages WHERE conversation IN (SELECT subject FROM commands WHERE type = 'study') "
    "AND origin = 'import' AND id NOT IN (SELECT message_id FROM reviews)"
)

_OWED = (
    "FROM messages INDEXED BY messages_to_her "
    "WHERE addressed AND origin = 'live' AND id NOT IN (SELECT message_id FROM answers)"
)

LAST_ROW = 2**63 - 1


class Store:
    def __init__(self, path: Path, key: bytes, settings: Settings) -> None:
        self.database = Database(path, key, FORMAT)
        self.settings = settings
        self.only_in_copies: Callable[[], Store | None] = lambda: None
        """Gives a store of what backups hold and the log does not, as after a restore."""
        self.unreached_copies: Callable[[], list[str]] = list
        """Names the copies that an erasure does not reach."""
        self.her_name: Callable[[str], str] = lambda character: ""
        self.default_character: Callable[[], str] = lambda: FIRST
        """The engine sets all four."""
        self.hurry: Callable[[], None] = lambda: None
        """Tells its writer that a thread waits for it."""
        self.on_erased: Callable[[Sequence[str]], None] = lambda ids: None
        """Told of erased events before they leave the log. It must not block."""
        self._advanced = threading.Condition()
        self._is_final = False
        self._followers: list[Callable[[], None]] = []
        try:
            rows = self.rows("SELECT topic, part, next FROM offsets")
        except StorageError:
            self.close()
            raise
        self.offsets: Offsets = {Partition(topic, part): end for topic, part, end in rows}

    def adopt(self, identity: int) -> None:
        """Belong to the log with this identity, unless it already holds another's offsets."""
        if self.rows("PRAGMA application_id")[0][0] == identity:
            return
        if self.offsets:
            raise HexflowError(
                f"{self.database.path} was made from another log, and nothing was changed. Check "
                "kafka.bootstrap, or run `hexflow rebuild` to make it again from this one."
            )
        with self.database.write() as db:
            db.execute(f"PRAGMA application_id = {identity:d}")

    def advance(self, offsets: Offsets) -> None:
        """Announce that the events before these offsets are committed."""
        with self._advanced:
            self.offsets = {**self.offsets, **offsets}
            self._advanced.notify_all()
        for follower in self._followers:
            follower()

    def follow(self, follower: Callable[[], None]) -> None:
        """Call `follower`, which must not block, after each commit."""
        self._followers.append(follower)

    def wait_for(self, goal: Callable[[], Offsets], *, timeout: float = 10) -> None:
        """Wait until the store holds what the log holds now.

        The goal is asked again after each commit, since an erasure can take its last event away.
        """
        first = goal()

        def is_there() -> bool:
            return reached(self.offsets, first) or reached(self.offsets, goal())

        if not reached(self.offsets, first):
            self.hurry()
        with self._advanced:
            self._advanced.wait_for(lambda: self._is_final or is_there(), timeout)
            if not is_there():
                raise StorageError("The store is behind the log. Run `hexflow doctor`.")

    def end_waiting(self) -> None:
        """Its writer has stopped, so a thread that waits for it would only hold up the exit."""
        with self._advanced:
            self._is_final = True
            self._advanced.notify_all()

    def people(self) -> People:
        return People.of(self.settings, self.links(), self.sharing())

    def sharing(self) -> list[str]:
        """The characters that share what they are told."""
        query = "SELECT value FROM commands WHERE type = 'sharing' ORDER BY rowid DESC LIMIT 1"
        return [each for (group,) in self.rows(query) for each in json.loads(group)]

    def is_removed(self, character: str) -> bool:
        return self.is_erased(removal_mark(character))

    def links(self) -> dict[str, str]:
        links = self.rows("SELECT subject, value FROM commands WHERE type = 'link' ORDER BY rowid")
        return dict(links)

    def names(self) -> dict[str, str]:
        """What each person is called, by the account that they are known by."""
        people = self.people()
        rows = self.rows("SELECT account, user FROM names ORDER BY at, account")
        names = {people.person(account): user for account, user in rows}
        names |= {account: user for account, user in rows if account in names}
        return names | {OWNER: self.settings.owner.name}

    def persons_called(self, name: str) -> list[str]:
        """The people who go by a name, or have it as an account. The exact spelling wins."""
        people, names = self.people(), self.names()
        known = [*names.items(), *self.rows("SELECT account, user FROM names")]
        if self.is_kept_apart(exact := named_account(well_formed(name_in(name) or name))):
            known.append((exact, name))
        return sorted({people.person(account) for account in accounts_called(name, known)})

    def is_kept_apart(self, account: str) -> bool:
        """Whether a spelling keeps its own account, even with all of its talk erased."""
        return self.is_erased(apart_mark(account))

    def consent(self, account: str) -> bool | None:
        rows = self.rows("SELECT agreed FROM consents WHERE account = ?", (account,))
        return bool(rows[0][0]) if rows else None

    def is_pinned(self, message_id: str) -> bool:
        return bool(self.rows("SELECT 1 FROM pins WHERE message_id = ?", (message_id,)))

    def has_spoken(self, account: str) -> bool:
        return bool(self.rows("SELECT 1 FROM names WHERE account = ?", (account,)))

    def has_household(self) -> bool:
        return bool(self.rows("SELECT 1 FROM household LIMIT 1"))

    def message_count(self) -> int:
        return int(self.rows("SELECT count(*) FROM messages")[0][0])

    def owed(self) -> list[Event[Message]]:
        """Messages to her that no reply names, in the order in which they came."""
        return self.events(Message, f"SELECT body {_OWED} ORDER BY rowid")

    def owed_retries(self) -> list[Event[Retry]]:
        return self.events(
            Retry,
            "SELECT value FROM commands WHERE type = 'retry' AND subject NOT IN "
            "(SELECT id FROM replies) AND subject NOT IN (SELECT id FROM erased) ORDER BY rowid",
        )

    def waiting(self) -> dict[str, int]:
        """The number of owed messages, by account."""
        return dict(self.rows(f"SELECT account, count(*) {_OWED} GROUP BY account"))

    def outbox(self, source: str) -> list[Event[Reply]]:
        return self.events(
            Reply,
            "SELECT body FROM replies WHERE source = ? AND origin = 'live' "
            "AND id NOT IN (SELECT reply_id FROM deliveries) ORDER BY rowid",
            (source,),
        )

    def unasked(self, source: str) -> list[Event[Reply]]:
        """The part of the outbox that timers caused."""
        return self.events(
            Reply,
            "SELECT body FROM replies INDEXED BY replies_by_timer "
            "WHERE body ->> '$.data.occasion' != '' AND source = ? AND origin = 'live' "
            "AND id NOT IN (SELECT reply_id FROM deliveries) ORDER BY rowid",
            (source,),
        )

    def recent(self, conversation: str, limit: int, *, live: bool = False) -> list[Event[Message]]:
        """A conversation's last messages, oldest first; with `live`, none that were imported."""
        query = (
            "SELECT body FROM messages WHERE conversation = ? ORDER BY at DESC, rowid DESC LIMIT ?"
        )
        if live:
            # They keep the order in which she heard them, even if the clock was set back.
            query = (
                "SELECT body FROM messages WHERE origin != 'import' AND rowid IN "
                "(SELECT rowid FROM messages WHERE conversation = ?) ORDER BY rowid DESC LIMIT ?"
            )
        return self.events(Message, query, (conversation, limit))[::-1]

    def versions(self, conversation: str, source_ids: Collection[str]) -> list[Event[Message]]:
        """The messages with these ids at their source, edited ones too."""
        first_ids = [derive_id(Message.TYPE, conversation, each) for each in source_ids]
        while undone := self.undone_among(first_ids):
            first_ids = [id_after_undo(id_) if id_ in undone else id_ for id_ in first_ids]
        edits = self.events(
            Message,
            "SELECT body FROM messages INDEXED BY edited_messages WHERE origin != 'import' "
            "AND instr(body ->> '$.data.source_id', '@') AND conversation = ? ORDER BY rowid",
            (conversation,),
        )
        theirs = [e for e in edits if e.data.source_id.partition("@")[0] in source_ids]
        return self.by_id(Message, "messages", first_ids) + theirs

    def is_erased(self, event_id: str) -> bool:
        return bool(self.rows("SELECT 1 FROM erased WHERE id = ?", (event_id,)))

    def erased_among(self, ids: Collection[str]) -> set[str]:
        query = f"SELECT id FROM erased WHERE id {AMONG}"
        return set(self.column(query, (json_array(ids),)))

    def undone_among(self, message_ids: Collection[str]) -> set[str]:
        """Those that went with an undone import. A later one gives them another id."""
        marks = {undone_mark(id_): id_ for id_ in message_ids}
        return {marks[mark] for mark in self.erased_among(marks)}

    def has_lost_answer(self, message_id: str) -> bool:
        """Whether the message, or her reply to it, was erased. No reply is then owed."""
        query = (
            "SELECT 1 FROM erased WHERE id = ?1 UNION ALL SELECT 1 FROM answers "
            "WHERE message_id = ?1 AND NOT EXISTS (SELECT 1 FROM replies WHERE id = reply_id)"
        )
        return bool(self.rows(query, (message_id,)))

    def erased_count(self) -> int:
        return int(self.rows("SELECT count(*) FROM erased")[0][0])

    def replies_to(self, message_ids: Collection[str]) -> list[Event[Reply]]:
        """The takes that count."""
        return self._replies_in("answers", message_ids)

    def takes_of(self, message_ids: Collection[str]) -> list[Event[Reply]]:
        return self._replies_in("takes", message_ids)

    def _replies_in(self, table: str, message_ids: Collection[str]) -> list[Event[Reply]]:
        return self.events(
            Reply,
            f"SELECT body FROM replies WHERE id IN (SELECT reply_id FROM {table} "
            f"WHERE message_id {AMONG}) ORDER BY rowid",
            (json_array(message_ids),),
        )

    def unreviewed(self, limit: int, *, besides: Collection[str] = ()) -> list[Event[Message]]:
        """Of the last live messages, those that the language model has not read for facts."""
        return self.events(
            Message,
            "SELECT body FROM (SELECT rowid, id, body FROM messages WHERE origin = 'live' "
            "AND keep ORDER BY rowid DESC LIMIT ?) "
            "WHERE id NOT IN (SELECT message_id FROM reviews) "
            f"AND id NOT {AMONG} ORDER BY rowid",
            (limit, json_array(besides)),
        )

    def unstudied(self, limit: int, *, besides: Collection[str]) -> list[Event[Message]]:
        """Imported messages that the owner wants the language model to read, and it has not."""
        query = f"SELECT body {_UNSTUDIED} AND id NOT {AMONG} LIMIT ?"
        return self.events(Message, query, (json_array(besides), limit))

    def unstudied_count(self) -> int:
        return int(self.rows(f"SELECT count(*) {_UNSTUDIED}")[0][0])

    def by_id(self, payload: type[P], table: str, ids: Collection[str]) -> list[Event[P]]:
        query = f"SELECT body FROM {table} WHERE id {AMONG}"
        return self.events(payload, f"{query} ORDER BY at, rowid", (json_array(ids),))

    def assertions(
        self,
        accounts: Collection[str],
        scope: Scope | None = None,
        *,
        after_row: int = 0,
        last_row: int = LAST_ROW,
    ) -> list[Event[Assertion]]:
        query = (
            "SELECT body FROM assertions WHERE account IN (SELECT value FROM json_each(:of)) "
            "AND rowid > :after AND rowid <= :last"
        )
        parameters = {"of": json_array(accounts), "after": after_row, "last": last_row}
        if scope is None:
            return self.events(Assertion, query, parameters)
        return self.events(Assertion, f"{query} AND {Scope.SQL}", parameters | scope.parameters())

    def events(
        self, payload: type[P], query: str, parameters: Sequence[object] | dict[str, Any] = ()
    ) -> list[Event[P]]:
        """The events whose bodies a query selects."""
        rows = self.rows(query, parameters)
        return [cast(Event[P], event_from_json(body)) for (body,) in rows]

    def column(self, query: str, parameters: Sequence[object] | dict[str, Any] = ()) -> list[Any]:
        """The values of a query that selects one column."""
        return [row[0] for row in self.rows(query, parameters)]

    def rows(self, query: str, parameters: Sequence[object] | dict[str, Any] = ()) -> list[Any]:
        with self.database.read() as db:
            return db.execute(query, parameters).fetchall()

    def close(self) -> None:
        self.database.close()
