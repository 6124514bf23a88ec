"""`hexflow desktop`."""

import os
import signal
import sys
from contextlib import ExitStack
from importlib.util import find_spec
from typing import TYPE_CHECKING, Annotated

import typer

from hexflow.cli.options import secret, session
from hexflow.connectors.terminal.screen import say
from hexflow.errors import HexflowError, UsageError

if TYPE_CHECKING:
    from hexflow.features.voice.devices.interface import AudioDevice

TOKEN_VARIABLE = "HEXFLOW_DESKTOP_TOKEN"


def desktop(
    url: Annotated[
        str | None,
        typer.Option(
            metavar="ADDRESS",
            help=f"An engine on another machine. Its token is asked for, or is {TOKEN_VARIABLE}.",
        ),
    ] = None,
) -> None:
    """Put her on the desktop, over your other windows."""
    from hexflow.desktop.address import EngineAddress, logged_in, origin
    from hexflow.home.folder import Home

    url = None if url is None else origin(url)
    if not all(map(find_spec, ("PySide6", "pynput"))):
        raise HexflowError("The desktop needs more packages. Run `uv sync --extra desktop`.")
    if sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY"))):
        raise HexflowError("There is no display. Run this on a desktop, or use `hexflow chat`.")
    try:
        from hexflow.desktop.application import close_display, open_display, run
        from hexflow.desktop.companion import Companion
    except ImportError as error:
        raise HexflowError(f"Qt cannot load ({error}). See docs/desktop.md.") from None

    # Until Qt's loop takes over, so that her login and her engine are ended in good order.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    application = open_display(say)
    with ExitStack() as stack:
        # The page goes last: uvicorn fails to stop if a socket is closing at that moment.
        stack.callback(close_display, application)
        _refuse_root()
        if url:
            address = EngineAddress(
                url, (os.environ.get(TOKEN_VARIABLE) or secret("Token")).strip()
            )
        else:
            # An engine that starts under this name has the HTTP server.
            (link,) = stack.enter_context(session("run")).ask("login_link", for_desktop=True)
            address = stack.enter_context(logged_in(link["url"], link["code"]))
        companion = Companion(address, Home.find().path / "desktop.json", _sound_device, say)
        run(application, companion)
    if companion.is_refused and url:
        raise UsageError(f"{url} refuses that token. Give its api.token, or its api-token file.")
    if companion.is_refused:
        raise HexflowError("The engine has ended this login. Start `hexflow desktop` again.")


def _refuse_root() -> None:
    """Chromium would end the process, and say nothing."""
    flags = os.environ.get("QTWEBENGINE_CHROMIUM_FLAGS", "")
    has_sandbox = not ("--no-sandbox" in flags or "QTWEBENGINE_DISABLE_SANDBOX" in os.environ)
    if sys.platform == "linux" and os.geteuid() == 0 and has_sandbox:
        raise HexflowError("Her web view does not start as root. Run this as another user.")


def _sound_device() -> "AudioDevice":
    from hexflow.features.voice.devices.chat import require_extra
    from hexflow.home.folder import Home

    require_extra()
    from hexflow.features.voice.devices.device import SoundDevice

    return SoundDevice(Home.find().settings().voice)
