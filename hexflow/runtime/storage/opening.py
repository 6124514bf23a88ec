"""Opens a home's log and store, and makes the store again from the log."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from hexflow.errors import HexflowError, StorageError
from hexflow.home.database import Damaged, Undecryptable, remove_database
from hexflow.home.folder import Home
from hexflow.home.key import fingerprint, from_recovery_key, known_fingerprint, load_key, save_key
from hexflow.home.lock import EngineLock
from hexflow.home.settings import Settings
from hexflow.log.embedded import EmbeddedLog
from hexflow.log.interface import Log, Progress
from hexflow.memory.store import Store
from hexflow.runtime.storage.copies.places import note_unlisted
from hexflow.runtime.storage.copies.record import opened_record
from hexflow.schemas.topics import STORED_TOPICS, UNDERSTAND
from hexflow.sinks.memory import MemorySink

# A full check reads about 100 MB a second. `doctor` runs it on a store of any size.
_CHECKED_AT_EVERY_START = 64 * 2**20


def open_log(home: Home, settings: Settings) -> Log:
    if settings.kafka.bootstrap:
        from hexflow.runtime.storage.kafka import open_kafka_home

        return open_kafka_home(home, settings)
    key = load_key(home)
    if _has_content(home.store) and not _has_content(home.log):
        if home.kafka_replica.exists():
            raise HexflowError("This home's log is on Kafka. Set kafka.bootstrap again.")
        raise StorageError(
            f"{home.log} is missing, though the store made from it is there. Nothing was changed. "
            f"Put the log back, or move {home.store.name} away to start afresh."
        )
    return EmbeddedLog(home.log, key)


@contextmanager
def open_storage(home: Home, settings: Settings) -> Iterator[tuple[Log, Store]]:
    crashed, key = _write_ahead_log(home.store).exists(), load_key(home)
    has_record = home.erasures.exists()
    with (
        closing(open_log(home, settings)) as log,
        closing(Store(home.store, key, settings)) as store,
    ):
        if crashed or home.store.stat().st_size < _CHECKED_AT_EVERY_START:
            store.database.check()
        # A log that is new, or was put back by hand, lacks erasures. On a full disk they wait.
        with suppress(StorageError), opened_record(home, key) as record:
            record.sync_with(log)
            if not has_record and store.message_count():
                note_unlisted(home, record)
        with suppress(StorageError):
            _migrate_groups(log)
        yield log, store


def _migrate_groups(log: Log) -> None:
    """In Hexflow 0.1 two groups read the messages. `understand` goes on from the slower."""
    felt, learned = log.committed("sentiment"), log.committed("facts")
    if (felt or learned) and not log.committed(UNDERSTAND):
        start = {each: min(felt.get(each, 0), learned.get(each, 0)) for each in {*felt, *learned}}
        log.append([], Progress(UNDERSTAND, start))


@contextmanager
def sole_use(home: Home, purpose: str) -> Iterator[None]:
    lock = EngineLock(home)
    if not lock.acquire(wait=3):
        raise HexflowError(f"{lock.holder()} is running on this home. Stop it first, to {purpose}.")
    try:
        yield
    finally:
        lock.release()


def rebuild(home: Home, settings: Settings, report: Callable[[int, int], None]) -> int:
    """Project the log into a new store, which replaces the old one only once it is whole."""
    draft = home.store.with_suffix(".rebuilding")
    done = 0
    with sole_use(home, "rebuild"), ExitStack() as stack:
        log = stack.enter_context(closing(open_log(home, settings)))
        key = load_key(home)
        # The key opened the log, so a store that will not open is damaged. A newer one is refused.
        with suppress(Damaged):
            Store(home.store, key, settings).close()
        remove_database(draft)
        stack.callback(remove_database, draft)
        total = sum(log.count(topic, {}) for topic in STORED_TOPICS)

        def advanced(count: int) -> None:
            nonlocal done
            done += count
            report(done, total)

        with closing(Store(draft, key, settings)) as store:
            MemorySink(store, log).catch_up(advanced)
        remove_database(home.store)
        draft.replace(home.store)
    return done


def recover_key(home: Home, recovery_key: str) -> None:
    """Store a key, but only one that opens what the home holds."""
    key = from_recovery_key(recovery_key)
    if _has_content(home.log) and known_fingerprint(home) != fingerprint(key):
        try:
            EmbeddedLog(home.log, key).close()
        except Undecryptable:
            raise HexflowError("That key is another home's. Nothing was changed.") from None
    save_key(home, key)


def _write_ahead_log(path: Path) -> Path:
    return path.with_name(f"{path.name}-wal")


def _has_content(path: Path) -> bool:
    return path.exists() and path.stat().st_size > 0
