"""Starts and ends Qt."""

import os
import signal
from collections.abc import Callable

from PySide6.QtCore import QEvent, QTimer, QtMsgType, qInstallMessageHandler
from PySide6.QtNetwork import QNetworkProxy
from PySide6.QtWidgets import QApplication

from hexflow.desktop.companion import Companion

_CHROMIUM = "--disable-background-networking --disable-component-update --no-pings --log-level=3"


def open_display(say: Callable[[str], None]) -> QApplication:
    def report(kind: QtMsgType, context: object, text: str) -> None:
        if kind == QtMsgType.QtFatalMsg:
            say(
                "Qt cannot use this display. Check DISPLAY, and install the libraries that "
                "docs/desktop.md lists."
                if "platform plugin" in text
                else f"Qt gave up: {' '.join(text.split())}"
            )
            # Qt would abort next, with a core dump.
            os._exit(1)

    variable = "QTWEBENGINE_CHROMIUM_FLAGS"
    os.environ[variable] = f"{_CHROMIUM} {os.environ.get(variable, '')}".strip()
    qInstallMessageHandler(report)
    application = QApplication(["hexflow"])
    application.setQuitOnLastWindowClosed(False)
    QNetworkProxy.setApplicationProxy(QNetworkProxy(QNetworkProxy.ProxyType.NoProxy))
    return application


def run(application: QApplication, companion: Companion) -> None:
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: QTimer.singleShot(0, application.exit))
    # Python handles a signal only when some Python runs.
    pulse = QTimer(interval=500)
    pulse.timeout.connect(lambda: None)
    pulse.start()
    companion.start()
    application.exec()
    companion.stop()


def close_display(application: QApplication) -> None:
    application.sendPostedEvents(None, QEvent.Type.DeferredDelete)
