"""What the three kinds of service have in common."""

import hashlib
import os
import sys
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from pathlib import Path

from hexflow.home.files import write_private
from hexflow.home.folder import Home, default_path

COMMAND = (sys.executable, "-P", "-m", "hexflow", "run")
RETRY_SECONDS = 30
STOP_SECONDS = 60


class Service(ABC):
    """Each home has its own."""

    def __init__(self, home: Home) -> None:
        self.home = home
        path = home.path.resolve()
        mark = hashlib.sha256(os.fsencode(path)).hexdigest()[:8]
        self.name = "hexflow" if path == default_path().resolve() else f"hexflow-{mark}"

    @property
    @abstractmethod
    def file(self) -> Path:
        """Where it is defined."""

    @property
    def output(self) -> str:
        """Where to read what she printed."""
        return str(self.home.service_output)

    @property
    def is_installed(self) -> bool:
        return self.file.exists()

    @abstractmethod
    def is_running(self) -> bool: ...

    @abstractmethod
    def install(self) -> None: ...

    @abstractmethod
    def remove(self) -> None: ...

    @abstractmethod
    def start(self) -> None: ...

    @abstractmethod
    def stop(self) -> None: ...

    def _write(self, definition: bytes) -> None:
        self.file.parent.mkdir(parents=True, exist_ok=True)
        write_private(self.file, definition)

    def _variables(self) -> dict[str, str]:
        """Settings in variables are left out: they may be secrets, and would hide config.toml."""
        from hexflow.models.downloads import models_folder

        # MCP servers are found on PATH, and a service gets a bare one.
        carried = {name: os.environ[name] for name in ("PATH", "HF_ENDPOINT") if name in os.environ}
        return {
            "HEXFLOW_HOME": str(self.home.path),
            "HEXFLOW_MODELS": str(models_folder()),
        } | carried


def wait_until(condition: Callable[[], bool], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not (holds := condition()) and time.monotonic() < deadline:
        time.sleep(0.2)
    return holds
