"""Linux and WSL: a systemd user unit."""

import os
from pathlib import Path

import platformdirs

from hexflow.errors import HexflowError, UsageError
from hexflow.runtime.installation.programs import ProgramFailed, output_of, succeeds
from hexflow.runtime.installation.service.interface import (
    COMMAND,
    RETRY_SECONDS,
    STOP_SECONDS,
    Service,
)

_SYSTEMCTL = ("systemctl", "--user")


class Systemd(Service):
    @property
    def file(self) -> Path:
        return platformdirs.user_config_path() / "systemd" / "user" / f"{self.name}.service"

    @property
    def output(self) -> str:
        return f"`journalctl --user -u {self.name}`"

    def is_running(self) -> bool:
        return succeeds(*_SYSTEMCTL, "is-active", self.file.name)

    def install(self) -> None:
        if not succeeds(*_SYSTEMCTL, "show-environment"):
            raise HexflowError(_without_systemd())
        self._write(os.fsencode(self._unit()))
        try:
            output_of(*_SYSTEMCTL, "daemon-reload")
            output_of(*_SYSTEMCTL, "enable", self.file.name)
        except ProgramFailed:
            self.file.unlink()
            raise

    def remove(self) -> None:
        output_of(*_SYSTEMCTL, "disable", self.file.name)
        self.file.unlink()
        output_of(*_SYSTEMCTL, "daemon-reload")

    def start(self) -> None:
        output_of(*_SYSTEMCTL, "start", self.file.name)

    def stop(self) -> None:
        output_of(*_SYSTEMCTL, "stop", self.file.name)

    def _unit(self) -> str:
        variables = self._variables().items()
        lines = [
            "[Unit]",
            "Description=Hexflow",
            "",
            "[Service]",
            f"ExecStart={' '.join(map(_quoted, COMMAND))}",
            *(f"Environment={_quoted(f'{name}={value}')}" for name, value in variables),
            "Restart=on-failure",
            f"RestartSec={RETRY_SECONDS}",
            f"RestartPreventExitStatus={UsageError.exit_status}",
            # SIGTERM goes to the engine alone, which ends its model and its cameras itself.
            "KillMode=mixed",
            f"TimeoutStopSec={STOP_SECONDS}",
            "",
            "[Install]",
            "WantedBy=default.target",
        ]
        return "".join(f"{line}\n" for line in lines)


def _quoted(word: str) -> str:
    escapes = str.maketrans({"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r", "%": "%%"})
    return f'"{word.translate(escapes)}"'


def _without_systemd() -> str:
    if "WSL_DISTRO_NAME" in os.environ:
        return (
            "systemd is off in this WSL. Put systemd=true under [boot] in /etc/wsl.conf, run "
            "`wsl --shutdown` in Windows, and try again."
        )
    return (
        "No systemd runs for your user here, so nothing was installed. Log in without su or sudo, "
        "or add `hexflow run` to your desktop's startup programs."
    )
