"""A backup is one encrypted file: a copy of the log, with the settings and persona inside it."""

import time
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from hexflow.errors import HexflowError, UsageError
from hexflow.home.folder import Home
from hexflow.home.key import load_key
from hexflow.home.settings import BackupSettings
from hexflow.log.embedded import EmbeddedLog
from hexflow.log.interface import Log
from hexflow.runtime.persona.cards import card_in_use
from hexflow.runtime.storage.opening import remove_database
from hexflow.schemas.topics import HISTORY, MESSAGES

SUFFIX = ".hexbackup"
_DAY_SECONDS = 86_400


def backup_folder(home: Home, settings: BackupSettings) -> Path:
    return home.path / Path(settings.folder).expanduser()


def write_backup(home: Home, log: Log, target: Path) -> Path:
    """Safe while she runs. Given a folder, it names the file by the time."""
    if not isinstance(log, EmbeddedLog):
        raise HexflowError("Only a home with the embedded log can be backed up this way.")
    if target.is_dir():
        target /= f"hex-{datetime.now(UTC):%Y%m%d-%H%M%S-%f}{SUFFIX}"
    if target.exists():
        raise UsageError(f"{target} already exists. Choose another name.")
    draft, key = target.with_name(f".{target.name}.partial"), load_key(home)
    small = (home.config, home.persona, home.pin, card_in_use(home))
    remove_database(draft)
    try:
        with closing(EmbeddedLog(draft, key)) as copy:
            log.database.copy_into(copy.database)
            with copy.database.write() as db:
                db.execute("CREATE TABLE files (name TEXT PRIMARY KEY, content BLOB NOT NULL)")
                for file in filter(Path.exists, filter(None, small)):
                    db.execute("INSERT INTO files VALUES (?, ?)", (file.name, file.read_bytes()))
            copy.database.check()
        draft.replace(target)
    finally:
        remove_database(draft)
    return target


def back_up_daily(home: Home, log: Log, settings: BackupSettings) -> None:
    """Only the files that this writes are rotated, and only once a new one is whole."""
    folder = backup_folder(home, settings)
    prefix = f"daily-{home.key_id.read_text()[:8]}-"
    kept = sorted(folder.glob(f"{prefix}*{SUFFIX}"))
    is_fresh = kept and abs(time.time() - kept[-1].stat().st_mtime) < _DAY_SECONDS
    if is_fresh or not any(log.ends([MESSAGES, HISTORY]).values()):
        return
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    write_backup(home, log, folder / f"{prefix}{datetime.now(UTC):%Y%m%d-%H%M%S}{SUFFIX}")
    for old in kept[: max(0, len(kept) + 1 - settings.keep)]:
        old.unlink()
