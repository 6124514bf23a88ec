"""Hotkeys: global through pynput, or else only while she has the focus."""

import sys
from collections.abc import Mapping
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication, QKeySequence, QShortcut
from PySide6.QtWidgets import QWidget

from hexflow.errors import UsageError

_NAMES = {"meta": "cmd", "return": "enter", "pgup": "page_up", "pgdown": "page_down"}
_NAMES |= {"ins": "insert", "del": "delete"}
if sys.platform == "darwin":
    # Qt calls the Command key Ctrl, and the Control key Meta.
    _NAMES |= {"ctrl": "cmd", "meta": "ctrl"}


class Keys(QObject):
    pressed = Signal(str)

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self._listener: Any = None
        self._shortcuts: list[QShortcut] = []
        self.are_global = QGuiApplication.platformName() in ("xcb", "windows", "cocoa")

    def bind(self, keys: Mapping[str, str]) -> None:
        """`keys` has a combination, such as Ctrl+Alt+H, or nothing for each action."""
        chosen = {combination: action for action, combination in keys.items() if combination}
        if len(chosen) < sum(map(bool, keys.values())):
            raise UsageError("Two actions have the same hotkey. Give each its own.")
        calls = {keys: partial(self.pressed.emit, action) for keys, action in chosen.items()}
        if self.are_global:
            from pynput.keyboard import GlobalHotKeys

            listener = GlobalHotKeys({_for_pynput(keys): call for keys, call in calls.items()})
            self.release()
            self._listener = listener
            listener.start()
            return
        self.release()
        for combination, call in calls.items():
            self._shortcuts.append(QShortcut(QKeySequence(combination), self._window, call))

    def release(self) -> None:
        if self._listener:
            self._listener.stop()
        for shortcut in self._shortcuts:
            shortcut.deleteLater()
        self._listener, self._shortcuts = None, []


def _for_pynput(combination: str) -> str:
    from pynput.keyboard import HotKey

    names = (_NAMES.get(name, name) for name in combination.lower().split("+"))
    spelled = "+".join(name if len(name) == 1 else f"<{name}>" for name in names)
    try:
        HotKey.parse(spelled)
    except ValueError:
        raise UsageError(f"{combination} cannot be a hotkey. Choose another in Settings.") from None
    return spelled
