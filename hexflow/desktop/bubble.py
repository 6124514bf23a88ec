"""Her words, as plain text."""

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QTextEdit, QWidget

_LINGER_MS = 8000
_MS_PER_CHARACTER = 70
_PADDING = 2


class Bubble(QTextEdit):
    changed = Signal()

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, readOnly=True)
        self.setAccessibleName("What she says")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.document().setDocumentMargin(10)
        self._texts: dict[str, str] = {}
        self._fading = QTimer(self, singleShot=True)
        self._fading.timeout.connect(self._fade)
        self.hide()

    def put(self, key: str, text: str, *, stays: bool = False) -> None:
        """Add a paragraph, or replace the one with that key. Without text, take it away."""
        if text:
            self._texts[key] = text
        elif self._texts.pop(key, None) is None:
            return
        self._show()
        if stays:
            self._fading.stop()
        else:
            self._fading.start(_LINGER_MS + _MS_PER_CHARACTER * len(self.toPlainText()))

    def empty(self) -> None:
        self._texts.clear()
        self._show()

    def height_at(self, width: int) -> int:
        self.document().setTextWidth(width - 2 * _PADDING)
        return int(self.document().size().height()) + 2 * _PADDING + 1

    def _show(self) -> None:
        self.setPlainText("\n\n".join(self._texts.values()))
        self.setVisible(bool(self._texts))
        self.changed.emit()
        bar = self.verticalScrollBar()
        bar.setValue(bar.maximum())

    def _fade(self) -> None:
        if self.underMouse():
            self._fading.start(_LINGER_MS)
        else:
            self.empty()
