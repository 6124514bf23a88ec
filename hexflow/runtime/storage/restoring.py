"""Going back to a backup, without undoing what people have asked for since."""

import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

from hexflow.errors import HexflowError, StorageError, UsageError
from hexflow.home.database import Damaged, Undecryptable, remove_database
from hexflow.home.files import write_private
from hexflow.home.folder import Home
from hexflow.home.key import KeyUnavailable, from_recovery_key, load_key, save_key
from hexflow.home.settings import Settings
from hexflow.log.embedded import EmbeddedLog
from hexflow.memory.persona.characters import character_ids
from hexflow.memory.persona.file import default_persona
from hexflow.memory.store import Store
from hexflow.runtime.storage.character_files import (
    characters_in,
    name_in_backup,
    restore_characters,
)
from hexflow.runtime.storage.copies.places import CopyKind, note_copy
from hexflow.runtime.storage.copies.record import recorded_erasures
from hexflow.runtime.storage.opening import sole_use
from hexflow.runtime.storage.successors import successors
from hexflow.schemas.control import Consent, Erasure, Link, Sharing, command_event
from hexflow.schemas.event import Event, Payload
from hexflow.schemas.household import STANDINGS
from hexflow.schemas.sight import SENSES, Switch
from hexflow.schemas.topics import COMMANDS, HISTORY, MESSAGES
from hexflow.sinks.memory import MemorySink

_CHOICES = (Erasure, Consent, Link, Sharing, Switch, *STANDINGS)
_SENSES_OFF = [Switch(sense=sense, on=False) for sense in SENSES]


def restore(
    home: Home,
    backup: Path,
    *,
    ask_key: Callable[[], str],
    may_replace: Callable[[], bool],
    say: Callable[[str], None],
) -> Path | None:
    """Verify a backup and make it the home's. Gives the folder that holds what it replaced."""
    if _is_on_kafka(home):
        raise HexflowError("This home's log is on Kafka. Restore into a new home instead.")
    draft_log, draft_store = home.path / "log.restoring", home.path / "store.restoring"
    with sole_use(home, "restore"), ExitStack() as stack:
        for draft in (draft_log, draft_store):
            remove_database(draft)
            stack.callback(remove_database, draft)
        draft_log.touch(mode=0o600)
        shutil.copyfile(backup, draft_log)
        own_key = _own_key(home)
        with _verified(draft_log, backup, own_key, ask_key) as (log, key):
            files = _taken_files(log)
            choices, holds_talk = standing_choices(home, own_key or key, say)
            edited = any(
                file.exists()
                and file.read_bytes()
                not in (files.get(name_in_backup(home, file)), default_persona())
                for file in (home.config, *map(home.persona_of, character_ids(home)))
            )
            if (holds_talk or edited) and not may_replace():
                raise HexflowError(
                    "Nothing was changed. Pass --yes to replace what this home holds."
                )
            log.append([*choices, *successors(home, own_key or key, choices, log, say)])
            with closing(Store(draft_store, key, Settings())) as store:
                MemorySink(store, log).catch_up()
                kept = [each for each in characters_in(files) if not store.is_removed(each)]

        aside = _set_aside(home)
        if key != own_key:
            save_key(home, key)
        with suppress(StorageError):
            note_copy(home, backup, CopyKind.BACKUP)
        draft_log.replace(home.log)
        draft_store.replace(home.store)
        for file in (home.config, home.persona):
            if file.name in files:
                write_private(file, files[file.name])
            else:
                file.unlink(missing_ok=True)
        if home.pin.name in files and not home.pin.exists():
            write_private(home.pin, files[home.pin.name])
        restore_characters(home, files, kept, say)
        return aside


def _is_on_kafka(home: Home) -> bool:
    """Broken settings may be the very reason for restoring."""
    if not home.kafka_replica.exists():
        return False
    try:
        return bool(home.settings().kafka.bootstrap)
    except UsageError:
        return True


def _own_key(home: Home) -> bytes | None:
    try:
        return load_key(home) if home.key_id.exists() or home.key_file.exists() else None
    except KeyUnavailable:
        return None


@contextmanager
def _verified(
    draft: Path, backup: Path, own_key: bytes | None, ask_key: Callable[[], str]
) -> Iterator[tuple[EmbeddedLog, bytes]]:
    def keys() -> Iterator[bytes]:
        if own_key:
            yield own_key
        yield from_recovery_key(ask_key())

    try:
        for key in keys():
            try:
                log = EmbeddedLog(draft, key)
            except Undecryptable:
                continue
            with closing(log):
                log.database.check()
                yield log, key
                return
    except Damaged:
        raise HexflowError(f"{backup} is damaged, and nothing was changed.") from None
    raise HexflowError(f"{backup} is no backup that this key opens. Nothing was changed.")


def _taken_files(log: EmbeddedLog) -> dict[str, bytes]:
    with log.database.write() as db:
        if not db.execute("SELECT 1 FROM sqlite_schema WHERE name = 'files'").fetchone():
            raise HexflowError("That file is not a Hexflow backup. Nothing was changed.")
        files = dict(db.execute("SELECT name, content FROM files"))
        db.execute("DROP TABLE files")
    return files


def standing_choices(
    home: Home, key: bytes, say: Callable[[str], None]
) -> tuple[list[Event[Payload]], bool]:
    """The home's erasures, consents, links, switches and profiles, and whether it holds talk."""
    recorded = recorded_erasures(home, key)
    if stored := _stored_choices(home, key):
        choices, holds_talk = stored
        return [*choices, *(recorded or ())], holds_talk
    has_files = home.log.exists() or home.store.exists()
    if recorded is not None:
        say(
            "This home's log and store are lost. Its erasures still apply, but consents, links and "
            "profiles go back to the backup's, and the senses are switched off."
        )
        return [*recorded, *_commands(_SENSES_OFF)], has_files
    if has_files:
        say("This home's memory cannot be read, so what was erased since the backup comes back.")
    return [], has_files


def _stored_choices(home: Home, key: bytes) -> tuple[list[Event[Payload]], bool] | None:
    if home.log.exists():
        with suppress(StorageError), closing(EmbeddedLog(home.log, key)) as log:
            events = (record.event for record in log.scan(COMMANDS, {}))
            readable = [event for event in events if isinstance(event, Event)]
            choices = [event for event in readable if isinstance(event.data, _CHOICES)]
            return choices, any(log.ends([MESSAGES, HISTORY]).values())
    if home.store.exists():
        with suppress(StorageError), closing(Store(home.store, key, Settings())) as store:
            return _choices_in(store), True
    return None


def _choices_in(store: Store) -> list[Event[Payload]]:
    erased = store.rows("SELECT id, expired FROM erased")
    settled = "SELECT message_id FROM answers WHERE reply_id IN (SELECT id FROM erased)"
    answered = tuple(store.column(f"{settled} OR reply_id IS NULL"))
    choices: list[Payload] = [
        Erasure(ids=tuple(i for i, e in erased if e == expired), answered=answered, expired=expired)
        for expired in (True, False)
    ]
    consents = store.rows("SELECT account, agreed FROM consents")
    choices += (Consent(account=account, agreed=agreed) for account, agreed in consents)
    choices += (Link(account=account, to=to) for account, to in store.links().items())
    choices += [Sharing(characters=tuple(store.sharing()))]
    standings = store.events(Payload, "SELECT body FROM household ORDER BY rowid")
    return [*_commands([*choices, *_SENSES_OFF]), *standings]


def _commands(choices: Iterable[Payload]) -> list[Event[Payload]]:
    return [command_event(choice, key="restored", at=datetime.now(UTC)) for choice in choices]


def _set_aside(home: Home) -> Path | None:
    databases = [
        file for path in (home.log, home.store) for file in home.path.glob(f"{path.name}*")
    ]
    small = [f for f in (home.config, home.persona, home.key_file, home.key_id) if f.exists()]
    if not (databases or small or home.characters.exists()):
        return None
    aside = home.path / f"before-restore-{datetime.now(UTC):%Y%m%d-%H%M%S-%f}"
    aside.mkdir(mode=0o700)
    for file in small:
        shutil.copy2(file, aside)
    if home.characters.exists():
        (aside / home.characters.name).mkdir(mode=0o700)
        for file in filter(Path.is_file, home.characters.iterdir()):
            file.replace(aside / home.characters.name / file.name)
    # The restored log holds the approved skills, and their files are written again from it.
    for file in (*databases, *filter(Path.exists, [home.skills])):
        file.replace(aside / file.name)
    return aside
