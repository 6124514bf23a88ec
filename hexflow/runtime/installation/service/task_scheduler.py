"""Windows: a task that starts at the owner's logon, and needs no administrator."""

import getpass
import os
import subprocess
import sys
from html import escape
from pathlib import Path

from filelock import FileLock, Timeout

from hexflow.runtime.installation.programs import ProgramFailed, output_of, succeeds
from hexflow.runtime.installation.service.interface import STOP_SECONDS, Service, wait_until
from hexflow.runtime.installation.stopping import ask_to_stop

# By default a task ends after three days or on battery, and runs at a low priority.
_TASK = """\
<?xml version="1.0" encoding="UTF-16"?>
<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
  <Triggers><LogonTrigger><UserId>{user}</UserId></LogonTrigger></Triggers>
  <Principals>
    <Principal id="Owner"><UserId>{user}</UserId><LogonType>InteractiveToken</LogonType></Principal>
  </Principals>
  <Settings>
    <MultipleInstancesPolicy>IgnoreNew</MultipleInstancesPolicy>
    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
    <ExecutionTimeLimit>PT0S</ExecutionTimeLimit>
    <Priority>4</Priority>
  </Settings>
  <Actions Context="Owner">
    <Exec><Command>"{program}"</Command><Arguments>{arguments}</Arguments></Exec>
  </Actions>
</Task>
"""


class TaskScheduler(Service):
    @property
    def file(self) -> Path:
        return self.home.path / f"{self.name}.task.xml"

    def is_running(self) -> bool:
        # schtasks answers in the system's language, so the starter's lock tells instead.
        try:
            with FileLock(self.home.service_lock, timeout=0):
                return False
        except Timeout:
            return True

    def install(self) -> None:
        # A task gets the owner's own PATH.
        variables = [f"{k}={v}" for k, v in self._variables().items() if k != "PATH"]
        arguments = ["-P", "-m", f"{__package__}.windowless", *variables]
        user = "\\".join(filter(None, (os.environ.get("USERDOMAIN"), getpass.getuser())))
        task = _TASK.format(
            user=escape(user),
            program=escape(str(Path(sys.executable).with_name("pythonw.exe"))),
            arguments=escape(subprocess.list2cmdline(arguments)),
        )
        self._write(task.encode("utf-16"))
        try:
            output_of("schtasks", "/Create", "/F", "/TN", self.name, "/XML", self.file)
        except ProgramFailed:
            self.file.unlink()
            raise

    def remove(self) -> None:
        if succeeds("schtasks", "/Query", "/TN", self.name):
            output_of("schtasks", "/Delete", "/F", "/TN", self.name)
        self.file.unlink()

    def start(self) -> None:
        output_of("schtasks", "/Run", "/TN", self.name)

    def stop(self) -> None:
        # Ending a task kills it, so she is asked first.
        if self.is_running() and ask_to_stop(self.home):
            wait_until(lambda: not self.is_running(), STOP_SECONDS)
        succeeds("schtasks", "/End", "/TN", self.name)
