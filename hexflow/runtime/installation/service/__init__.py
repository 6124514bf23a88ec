"""`hexflow run` at login, through what each system has for that."""

import sys

from hexflow.home.folder import Home
from hexflow.runtime.installation.service.interface import Service
from hexflow.runtime.installation.service.launchd import Launchd
from hexflow.runtime.installation.service.systemd import Systemd
from hexflow.runtime.installation.service.task_scheduler import TaskScheduler


def service_of(home: Home) -> Service:
    kinds: dict[str, type[Service]] = {"darwin": Launchd, "win32": TaskScheduler}
    return kinds.get(sys.platform, Systemd)(home)
