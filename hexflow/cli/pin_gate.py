"""With a child in the household, every command takes the owner's PIN, unless it is named here."""

import getpass
import os
import sys
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

from hexflow.connectors.terminal.screen import say
from hexflow.errors import HexflowError
from hexflow.runtime.feature import features

PIN_VARIABLE = "HEXFLOW_PIN"
_OPEN = {"run", "doctor", "completion", "service", "service status"} | {
    name for feature in features() for name in feature.without_pin
}


def gate_commands(root: Any) -> None:
    """Put the check in front of each command, after its options and `--help` are read."""
    ask_once = cache(require_pin)

    def gated(name: str, run: Callable[..., object]) -> Callable[..., object]:
        def checked(**options: Any) -> object:
            if not _is_open(name, options):
                ask_once(is_setting_it=name == "household pin")
            return run(**options)

        return checked

    def visit(group: Any, path: str) -> None:
        for name, command in getattr(group, "commands", {}).items():
            if command.callback:
                command.callback = gated(path + name, command.callback)
            visit(command, f"{path}{name} ")

    visit(root, "")


def has_terminal() -> bool:
    return sys.stdin.isatty() or sys.stderr.isatty()


def typed(question: str) -> str:
    """From the terminal itself, so that piped input stays the command's."""
    try:
        return getpass.getpass(f"{question}: ")
    except EOFError:
        raise HexflowError("No PIN was given.") from None


def require_pin(*, is_setting_it: bool = False) -> None:
    from hexflow.home.folder import Home
    from hexflow.home.pin import check_pin, read_pin

    home = Home.find()
    record = read_pin(home)
    if not record.is_needed:
        if record.children and not is_setting_it:
            say("This home has a child and no PIN. Set one with `hexflow household pin`.")
        return
    pin = os.environ.get(PIN_VARIABLE)
    if not (pin or has_terminal()):
        raise HexflowError(
            f"With a child in the household, this takes the owner's PIN. Set {PIN_VARIABLE}, or "
            "run it in a terminal."
        )
    check_pin(home, pin or typed("Owner's PIN"))


def _is_open(name: str, options: Mapping[str, Any]) -> bool:
    if name == "chat":
        # Only the engine knows whom a name means, so `chat` asks unless that is a child.
        return options["user"] is not None
    return name in _OPEN or (name == "household pin" and options["forgot"])
