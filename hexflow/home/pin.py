"""The owner's PIN, and the children that make it needed.

It is a file and no event, so that no recording holds it, and so that it can be checked without
opening the log or the store.
"""

import hashlib
import hmac
import math
import secrets
import time
from collections.abc import Collection

from filelock import FileLock
from pydantic import BaseModel, ValidationError

from hexflow.errors import HexflowError, UsageError
from hexflow.home.files import write_private
from hexflow.home.folder import Home

SHORTEST = 4
FREE_TRIES = 3
_FIRST_WAIT_SECONDS = 15
_LONGEST_WAIT_SECONDS = 3600
_RESET = "`hexflow household pin --forgot` resets it with the recovery key."


class PinRecord(BaseModel):
    children: list[str] = []
    """Their accounts, as the engine last saw them."""
    salt: str = ""
    digest: str = ""
    failures: int = 0
    failed_at: float = 0

    @property
    def is_needed(self) -> bool:
        return bool(self.children and self.digest)


class DamagedPin(HexflowError):
    pass


def read_pin(home: Home) -> PinRecord:
    try:
        return PinRecord.model_validate_json(home.pin.read_bytes())
    except FileNotFoundError:
        return PinRecord()
    except ValidationError:
        raise DamagedPin(f"{home.pin} is damaged. {_RESET}") from None


def set_pin(home: Home, pin: str) -> None:
    if len(pin) < SHORTEST:
        raise UsageError(f"A PIN has at least {SHORTEST} characters.")
    salt = secrets.token_hex(16)
    with _lock(home):
        try:
            children = read_pin(home).children
        except DamagedPin:
            children = ["unknown"]
        _write(home, PinRecord(children=children, salt=salt, digest=_digest(pin, salt)))


def note_children(home: Home, accounts: Collection[str]) -> None:
    if accounts or home.pin.exists():
        with _lock(home):
            if (record := read_pin(home)).children != sorted(accounts):
                _write(home, record.model_copy(update={"children": sorted(accounts)}))


def check_pin(home: Home, pin: str) -> None:
    with _lock(home):
        record = read_pin(home)
        if record.failures >= FREE_TRIES:
            doublings = min(record.failures - FREE_TRIES, 10)
            wait = min(_FIRST_WAIT_SECONDS * 2**doublings, _LONGEST_WAIT_SECONDS)
            if (left := wait - abs(time.time() - record.failed_at)) > 0:
                raise HexflowError(f"Too many wrong PINs. Try again in {math.ceil(left)} seconds.")
        is_right = hmac.compare_digest(_digest(pin, record.salt), record.digest)
        if failures := 0 if is_right else record.failures + 1:
            _write(home, record.model_copy(update={"failures": failures, "failed_at": time.time()}))
            raise HexflowError(f"That is not the owner's PIN. {_RESET}")
        if record.failures:
            _write(home, record.model_copy(update={"failures": 0}))


def _digest(pin: str, salt: str) -> str:
    typed = pin.encode(errors="replace")
    return hashlib.scrypt(typed, salt=salt.encode(), n=2**15, r=8, p=2, maxmem=2**26).hex()


def _write(home: Home, record: PinRecord) -> None:
    write_private(home.pin, record.model_dump_json().encode())


def _lock(home: Home) -> FileLock:
    return FileLock(home.path / "pin.lock")
