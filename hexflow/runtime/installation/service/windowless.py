"""What the Windows task starts, with variables as its arguments.

A task can neither set variables, nor keep output, nor hide a console, nor start again a program
that has failed. This does those for `hexflow run`.
"""

import os
import subprocess
import sys
import time
from pathlib import Path

from filelock import FileLock

from hexflow.errors import UsageError
from hexflow.home.folder import Home
from hexflow.runtime.installation.service.interface import COMMAND, RETRY_SECONDS


def main() -> None:
    os.environ.update(dict(argument.split("=", 1) for argument in sys.argv[1:]))
    home, python = Home.find(), Path(sys.executable)
    # With a hidden console to inherit, the programs that she starts open no window either.
    command = [python.with_name(python.name.replace("pythonw", "python")), *COMMAND[1:]]
    with FileLock(home.service_lock, timeout=5), home.service_output.open("ab") as output:
        while subprocess.call(
            list(map(str, command)),
            cwd=Path.home(),
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        ) not in (0, UsageError.exit_status):
            time.sleep(RETRY_SECONDS)


if __name__ == "__main__":
    main()
