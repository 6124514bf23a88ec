"""The key that encrypts a home. It is made once, and never replaced behind the owner's back."""

import base64
import binascii
import hashlib
import re
import secrets
from pathlib import Path

from filelock import FileLock

from hexflow.errors import HexflowError, UsageError
from hexflow.home.files import write_private
from hexflow.home.folder import Home

KEY_BYTES = 32
_SERVICE = "hexflow"
_MEND = "Nothing was changed. Run `hexflow setup --recover` and enter your recovery key."


class KeyUnavailable(HexflowError):
    pass


def load_key(home: Home) -> bytes:
    """The home's key. A new one is made only for a home that holds nothing yet."""
    with FileLock(home.path / "key.lock"):
        expected = known_fingerprint(home)
        if home.key_file.exists():
            key = _parsed(home.key_file.read_text(errors="replace"))
            if key is None or expected not in (None, fingerprint(key)):
                raise KeyUnavailable(f"{home.key_file} is not the key of this home. {_MEND}")
            return key
        if expected and (key := _from_keyring(expected)):
            return key
        if home.log.exists() or home.store.exists() or expected:
            raise KeyUnavailable(
                f"The key of {home.path} is in neither the system keyring (is it unlocked?) "
                f"nor {home.key_file}. {_MEND}"
            )
        key = secrets.token_bytes(KEY_BYTES)
        save_key(home, key)
        return key


def save_key(home: Home, key: bytes) -> None:
    """Keep a key in the system keyring, or else in a file that only its owner can read."""
    if home.key_file.exists():
        # It may be the only copy of another home's key.
        home.key_file.replace(home.path / f"key.{secrets.token_hex(4)}.old")
    if not _to_keyring(key):
        write_private(home.key_file, recovery_key(key).encode() + b"\n")
    write_private(home.key_id, fingerprint(key).encode())


def former_keys(home: Home, present: bytes) -> set[bytes]:
    """The other keys that a home, or what a restore has set aside of one, holds or names."""
    files = filter(Path.exists, [home.key_file, *home.path.glob("key.*.old")])
    keys = {_parsed(file.read_text(errors="replace")) for file in files}
    if (key_id := known_fingerprint(home)) and key_id != fingerprint(present):
        keys.add(_from_keyring(key_id))
    return {key for key in keys if key and key != present}


def known_fingerprint(home: Home) -> str | None:
    return home.key_id.read_text(errors="replace").strip() if home.key_id.exists() else None


def fingerprint(key: bytes) -> str:
    return hashlib.blake2b(key, digest_size=8, person=b"hexflow-key-id").hexdigest()


def recovery_key(key: bytes) -> str:
    """The key for writing down, with three check bytes that catch a slip of the pen."""
    letters = base64.b32encode(key + bytes.fromhex(fingerprint(key))[:3]).decode()
    return "-".join(re.findall(".{8}", letters))


def from_recovery_key(text: str) -> bytes:
    key = _parsed(text)
    if key is None:
        raise UsageError("That is not a recovery key: it has seven groups of eight. Check it.")
    return key


def _parsed(text: str) -> bytes | None:
    try:
        decoded = base64.b32decode(re.sub(r"[\s-]", "", text), casefold=True, map01="I")
    except (binascii.Error, ValueError):
        return None
    key, check = decoded[:KEY_BYTES], decoded[KEY_BYTES:]
    return key if check == bytes.fromhex(fingerprint(key))[:3] else None


def _from_keyring(key_id: str) -> bytes | None:
    import keyring

    try:
        return _parsed(keyring.get_password(_SERVICE, key_id) or "")
    except Exception:  # Each platform's back end raises errors of its own.
        return None


def _to_keyring(key: bytes) -> bool:
    import keyring

    try:
        keyring.set_password(_SERVICE, fingerprint(key), recovery_key(key))
    except Exception:
        return False
    # Some back ends accept a secret and keep nothing.
    return _from_keyring(fingerprint(key)) == key
