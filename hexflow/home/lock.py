"""One engine a home: its lock, and the address at which other commands reach it."""

import json
from dataclasses import asdict, dataclass

from filelock import FileLock, Timeout

from hexflow.home.files import patiently, write_private
from hexflow.home.folder import Home


@dataclass(frozen=True)
class Address:
    pid: int
    command: str
    port: int
    token: str
    settings: str = ""
    """A digest of the settings that shape her replies."""


class EngineLock:
    def __init__(self, home: Home) -> None:
        self._lock = FileLock(home.path / "engine.lock", thread_local=False)
        # Windows does not let others read a locked file, so the address lies beside it.
        self._address = home.path / "engine.json"

    def acquire(self, *, wait: float = 0) -> bool:
        try:
            self._lock.acquire(timeout=wait)
        except Timeout:
            return False
        self._withdraw()
        return True

    def publish(self, address: Address) -> None:
        write_private(self._address, json.dumps(asdict(address)).encode())

    def address(self) -> Address | None:
        try:
            return Address(**json.loads(self._address.read_bytes()))
        except (OSError, ValueError, TypeError):
            return None

    def holder(self) -> str:
        address = self.address()
        if address is None:
            return "Another hexflow command"
        return f"`hexflow {address.command}` (process {address.pid})"

    def release(self) -> None:
        self._withdraw()
        self._lock.release()

    def _withdraw(self) -> None:
        patiently(lambda: self._address.unlink(missing_ok=True))
