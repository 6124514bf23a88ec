"""The tray icon, which has a red dot while a sense is live."""

from collections.abc import Collection

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QMenu, QSystemTrayIcon


class Tray(QSystemTrayIcon):
    def __init__(self, menu: QMenu) -> None:
        super().__init__()
        self.setContextMenu(menu)
        self.indicate(())

    def indicate(self, live: Collection[str]) -> None:
        tip = f"Hexflow. Live: {', '.join(live)}" if live else "Hexflow"
        if tip != self.toolTip():
            self.setToolTip(tip)
            self.setIcon(_goblin(dotted=bool(live)))


def _goblin(*, dotted: bool) -> QIcon:
    picture = QPixmap(64, 64)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor("#7cb350"))
        painter.drawPolygon([QPointF(0, 14), QPointF(32, 28), QPointF(64, 14), QPointF(32, 58)])
        painter.drawEllipse(11, 12, 42, 42)
        painter.setBrush(QColor("#22261f"))
        for x in (21, 36):
            painter.drawEllipse(x, 27, 7, 10)
        if dotted:
            painter.setBrush(QColor("#e5322a"))
            painter.drawEllipse(38, 38, 26, 26)
    return QIcon(picture)
