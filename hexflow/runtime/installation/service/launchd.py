"""macOS: a launchd agent."""

import plistlib
import re
from pathlib import Path

from hexflow.errors import HexflowError
from hexflow.runtime.installation.programs import ProgramFailed, output_of, succeeds
from hexflow.runtime.installation.service.interface import (
    COMMAND,
    RETRY_SECONDS,
    STOP_SECONDS,
    Service,
    wait_until,
)


class Launchd(Service):
    @property
    def file(self) -> Path:
        return Path.home() / "Library" / "LaunchAgents" / f"{self._label}.plist"

    def is_running(self) -> bool:
        try:
            state = output_of("launchctl", "print", self._target)
        except ProgramFailed:
            return False
        return bool(re.search(r"^\s*pid = \d+", state, re.MULTILINE))

    def install(self) -> None:
        agent = {
            "Label": self._label,
            "ProgramArguments": COMMAND,
            "EnvironmentVariables": self._variables(),
            "WorkingDirectory": str(Path.home()),
            "RunAtLoad": True,
            "KeepAlive": {"SuccessfulExit": False},
            "ThrottleInterval": RETRY_SECONDS,
            "ExitTimeOut": STOP_SECONDS,
            # Otherwise launchd throttles her processor and her disk.
            "ProcessType": "Interactive",
            "StandardErrorPath": self.output,
        }
        self._write(plistlib.dumps(agent))

    def remove(self) -> None:
        self.file.unlink()

    def start(self) -> None:
        if not self._is_loaded():
            output_of("launchctl", "bootstrap", _domain(), self.file)
        output_of("launchctl", "kickstart", self._target)

    def stop(self) -> None:
        # It returns before the agent has gone, and until then loading it again fails.
        succeeds("launchctl", "bootout", self._target)
        if not wait_until(lambda: not self._is_loaded(), STOP_SECONDS + 5):
            raise HexflowError(f"launchd did not stop her. See `launchctl print {self._target}`.")

    @property
    def _label(self) -> str:
        return f"local.{self.name}"

    @property
    def _target(self) -> str:
        return f"{_domain()}/{self._label}"

    def _is_loaded(self) -> bool:
        return succeeds("launchctl", "print", self._target)


def _domain() -> str:
    return f"gui/{Path.home().stat().st_uid}"
