"""A real X server with a window manager and real windows. It needs Debian's packages in .ci/run."""

import os
import shutil
import subprocess
import time
from pathlib import Path

import pytest

_PROGRAMS = ("Xvfb", "openbox", "xterm", "xdotool", "wmctrl")


def until(condition, what):
    deadline = time.monotonic() + 60
    while not (found := condition()):
        assert time.monotonic() < deadline, f"Waited in vain for {what}."
        time.sleep(0.05)
    return found


class Display:
    def __init__(self, folder):
        self._started = []
        read, write = os.pipe()
        options = f"-displayfd {write} -screen 0 1280x800x24 -nolisten tcp -noreset".split()
        self.server = subprocess.Popen(
            ["Xvfb", *options], pass_fds=[write], stderr=subprocess.DEVNULL
        )
        self._started.append(self.server)
        os.close(write)
        with os.fdopen(read) as told:
            self.name = f":{int(told.readline())}"
        self._environment = {
            "PATH": os.environ["PATH"],
            "DISPLAY": self.name,
            "HOME": str(folder),
            "LANG": "C.UTF-8",
        }
        # Openbox runs this once it is ready for windows.
        self.start("openbox", "--sm-disable", "--startup", f"touch '{folder}/managed'")
        until((folder / "managed").exists, "the window manager")

    def start(self, *command):
        self._started.append(
            subprocess.Popen(command, env=self._environment, stderr=subprocess.DEVNULL)
        )

    def run(self, *command):
        done = subprocess.run(
            command, env=self._environment, capture_output=True, text=True, check=False
        )
        return done.stdout.strip()

    def open(self, app, title, text="", *, geometry="50x12+40+40", colour="white"):
        """Show a window with `text` in it, make it the active one, and give its id."""
        before = self._windows()
        looks = ("-fa", "DejaVu Sans Mono", "-fs", "14", "-bg", colour, "-fg", "black")
        names = ("-class", app, "-T", title, "-geometry", geometry)
        # The terminal answers the question in the last code only after it has drawn the text.
        script = (
            r'stty raw -echo; printf "%s\033[?25l\033[5n" "$0"; head -c4 >/dev/null; touch "$1"'
        )
        drawn = f"{self._environment['HOME']}/drawn-{len(self._started)}"
        self.start("xterm", *names, *looks, "-e", "sh", "-c", f"{script}; exec cat", text, drawn)
        (window,) = until(lambda: self._windows() - before, "a window")
        until(lambda: Path(drawn).exists(), "its text")
        self.activate(window)
        return window

    def activate(self, window):
        self.run("xdotool", "windowactivate", window)
        until(lambda: self.run("xdotool", "getactivewindow") == window, "the focus")

    def set(self, window, state):
        """Such as `fullscreen` or `above`."""
        self.run("wmctrl", "-i", "-r", window, "-b", f"add,{state}")

    def close(self):
        for process in reversed(self._started):
            process.terminate()
            process.wait()

    def _windows(self):
        return {str(int(line.split()[0], 16)) for line in self.run("wmctrl", "-l").splitlines()}


@pytest.fixture
def xvfb(tmp_path_factory, monkeypatch):
    """An empty desktop, which DISPLAY names."""
    if missing := [program for program in _PROGRAMS if not shutil.which(program)]:
        pytest.skip(f"{missing[0]} is not installed")
    display = Display(tmp_path_factory.mktemp("display"))
    monkeypatch.setenv("DISPLAY", display.name)
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
    yield display
    display.close()
