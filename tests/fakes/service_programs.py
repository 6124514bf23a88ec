"""Stand-ins for systemctl, launchctl and schtasks, which really start what is defined."""

import json
import os
import plistlib
import shlex
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from xml.etree import ElementTree


class ServicePrograms:
    """With `env`, a command finds only these, and a scratch user folder."""

    def __init__(self, folder, models):
        self.folder = folder
        (programs := folder / "bin").mkdir(parents=True)
        for name in ("systemctl", "launchctl", "schtasks"):
            command = shlex.join([sys.executable, "-IS", __file__, str(folder), name])
            (programs / name).write_text(f'#!/bin/sh\nexec {command} "$@"\n')
            (programs / name).chmod(0o755)
        self.env = {
            "PATH": f"{programs}{os.pathsep}{os.environ['PATH']}",
            "HOME": str(folder),
            "XDG_CONFIG_HOME": str(folder / ".config"),
            "XDG_DATA_HOME": str(folder / "data"),
            "HEXFLOW_MODELS": str(models),
        }

    @property
    def calls(self):
        file = self.folder / "calls"
        return [json.loads(line) for line in file.read_text().splitlines()] if file.exists() else []

    @property
    def pid(self):
        return _running(self.folder)

    def refuse(self, verb):
        (self.folder / "refused").write_text(verb)

    def close(self):
        if pid := self.pid:
            os.killpg(pid, signal.SIGKILL)


def _running(folder):
    with suppress(FileNotFoundError):
        pid = (folder / "pid").read_text()
        with suppress(FileNotFoundError):
            return None if ") Z " in Path("/proc", pid, "stat").read_text() else int(pid)
    return None


def _start(folder, command, variables):
    if not _running(folder):
        given = {k: v for k, v in os.environ.items() if k.startswith("PYTHON") or k == "HOME"}
        with (folder / "output").open("ab") as output:
            streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output}
            process = subprocess.Popen(
                command, env=given | variables, cwd=folder, start_new_session=True, **streams
            )
        (folder / "pid").write_text(str(process.pid))


def _stop(folder, how=signal.SIGTERM):
    if pid := _running(folder):
        os.kill(pid, how)
    while _running(folder):
        time.sleep(0.02)


def systemctl(folder, scope, verb, unit=None):
    assert scope == "--user"
    if verb == "start":
        text = (folder / ".config/systemd/user" / unit).read_text().replace("%%", "%")
        pairs = [line.split("=", 1) for line in text.splitlines() if "=" in line]
        variables = [shlex.split(v)[0].split("=", 1) for k, v in pairs if k == "Environment"]
        _start(folder, shlex.split(dict(pairs)["ExecStart"]), dict(variables))
    if verb == "stop":
        _stop(folder)
    return 3 if verb == "is-active" and not _running(folder) else 0


def launchctl(folder, verb, target, path=None):
    loaded = folder / "loaded"
    if verb == "bootstrap":
        if loaded.exists():
            return "Bootstrap failed: 5: Input/output error"
        loaded.write_bytes(Path(path).read_bytes())
    elif not loaded.exists():
        return "Could not find service"
    agent = plistlib.loads(loaded.read_bytes())
    assert target == f"gui/{os.getuid()}" + ("" if path else f"/{agent['Label']}")
    if verb in ("bootstrap", "kickstart"):
        _start(folder, agent["ProgramArguments"], agent["EnvironmentVariables"])
    elif verb == "bootout":
        _stop(folder)
        loaded.unlink()
    elif pid := _running(folder):
        print(f"{target} = {{\n\tstate = running\n\tpid = {pid}\n}}")
    return 0


def schtasks(folder, verb, *options):
    task = folder / "task"
    if verb == "/Create":
        task.write_bytes(Path(options[options.index("/XML") + 1]).read_bytes())
    elif not task.exists():
        return "ERROR: The system cannot find the file specified."
    elif verb == "/Run":
        arguments = ElementTree.parse(task).findtext(".//{*}Arguments")
        _start(folder, [sys.executable, *shlex.split(arguments)], {})
    elif verb == "/End":
        _stop(folder, signal.SIGKILL)
    elif verb == "/Delete":
        task.unlink()
    return 0


if __name__ == "__main__":
    place, program, *words = sys.argv[1:]
    with Path(place, "calls").open("a") as calls:
        print(json.dumps([program, *words]), file=calls)
    if (refused := Path(place, "refused")).exists() and refused.read_text() in words:
        sys.exit("Access is denied.")
    sys.exit(globals()[program](Path(place), *words))
