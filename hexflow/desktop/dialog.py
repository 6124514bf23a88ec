"""The settings window."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QKeySequenceEdit,
    QLabel,
    QSpinBox,
)

from hexflow.desktop.preferences import FARTHEST, LARGEST, SMALLEST, Hotkeys, Preferences
from hexflow.errors import UsageError

_ACTIONS = {"write": "Write", "talk": "Talk", "hide": "Hide or show", "senses_off": "Senses off"}


class SettingsDialog(QDialog):
    def __init__(self, now: Preferences, adopt: Callable[[Preferences], None]) -> None:
        super().__init__()
        self.setWindowTitle("Hexflow settings")
        self.setWindowFlag(Qt.WindowType.WindowStaysOnTopHint)
        self._adopt = adopt
        self._form = QFormLayout(self)
        self._size = self._pixels("&Size", now.size, SMALLEST, LARGEST)
        self._x = self._pixels("From the &left", now.x or 0, -FARTHEST, FARTHEST)
        self._y = self._pixels("From the &top", now.y or 0, -FARTHEST, FARTHEST)
        self._on_top = QCheckBox("&Always on top")
        self._on_top.setChecked(now.on_top)
        self._form.addRow("", self._on_top)
        self._keys: dict[str, QKeySequenceEdit] = {}
        for action, combination in now.hotkeys:
            edit = self._keys[action] = QKeySequenceEdit(QKeySequence(combination))
            edit.setMaximumSequenceLength(1)
            edit.setClearButtonEnabled(True)
            self._form.addRow(_ACTIONS[action], edit)
        self._fault = QLabel(wordWrap=True, textFormat=Qt.TextFormat.PlainText)
        self._form.addRow(self._fault)
        kinds = QDialogButtonBox.StandardButton
        buttons = QDialogButtonBox(kinds.Save | kinds.Cancel)
        buttons.accepted.connect(self._save)
        buttons.rejected.connect(self.reject)
        self._form.addRow(buttons)

    def _pixels(self, label: str, value: int, least: int, most: int) -> QSpinBox:
        box = QSpinBox(suffix=" px", minimum=least, maximum=most, singleStep=20)
        box.setValue(value)
        self._form.addRow(label, box)
        return box

    def _save(self) -> None:
        keys = {action: edit.keySequence().toString() for action, edit in self._keys.items()}
        chosen = Preferences(
            size=self._size.value(),
            x=self._x.value(),
            y=self._y.value(),
            on_top=self._on_top.isChecked(),
            hotkeys=Hotkeys(**keys),
        )
        try:
            self._adopt(chosen)
        except UsageError as error:
            self._fault.setText(str(error))
        else:
            self.accept()
