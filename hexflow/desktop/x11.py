"""Says which part of an X11 window takes the mouse.

Qt's mask would cut the drawing too, and the window manager's black frame would flash at its edge
whenever she moves.
"""

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QRegion
from PySide6.QtWidgets import QWidget
from Xlib.display import Display
from Xlib.ext import shape
from Xlib.X import Unsorted


class InputShape(QObject):
    def __init__(self, widget: QWidget) -> None:
        super().__init__(widget)
        self._widget = widget
        self._display = Display()
        self._region = QRegion()

    def set(self, region: QRegion) -> None:
        self._region = region
        if (handle := self._widget.windowHandle()) is None:
            return
        handle.installEventFilter(self)
        scale = handle.devicePixelRatio()
        boxes = [
            tuple(round(n * scale) for n in (box.x(), box.y(), box.width(), box.height()))
            for box in (region[place] for place in range(region.rectCount()))  # type: ignore[index]
        ]
        window = self._display.create_resource_object("window", handle.winId())
        window.shape_rectangles(shape.SO.Set, shape.SK.Input, Unsorted, 0, 0, boxes)
        self._display.flush()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        # Openbox heeds only a shape that is set after it has framed the window.
        if event.type() == QEvent.Type.Expose:
            self.set(self._region)
        return False
