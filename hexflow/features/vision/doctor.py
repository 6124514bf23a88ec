"""What `hexflow doctor` finds of her sight. Nothing is downloaded, and no device is opened."""

import os
import sys
from importlib.util import find_spec
from pathlib import Path

from hexflow.features.vision.replies import may_show_pictures
from hexflow.home.settings import Settings


def camera_in_use(settings: Settings) -> str:
    """Sight is optional. A sense that is on and fails is a fault of the running engine."""
    if not (find_spec("mediapipe") and find_spec("cv2")):
        return "not installed; `uv sync --extra sight` adds it"
    device = Path(f"/dev/video{settings.sight.camera}")
    if sys.platform == "linux" and not os.access(device, os.R_OK | os.W_OK):
        lack = "join the group `video` to open" if device.exists() else "there is no"
        return f"only files and the WebSocket work; {lack} {device}"
    return f"camera {settings.sight.camera}, once switched on; {_looks(settings)}"


def screen_in_use(settings: Settings) -> str:
    if not find_spec("mss"):
        return "not installed; `uv sync --extra screen` adds it"
    if sys.platform == "linux" and not {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys():
        return "there is no display here; start her from your desktop"
    return f"the active window, once switched on; {_looks(settings)}"


def _looks(settings: Settings) -> str:
    if may_show_pictures(settings):
        return "a look shows her model the picture"
    if settings.llm.sees:
        return "a look gives only the writing, as her model's host is not in sight.picture_hosts"
    return "a look gives only the writing"


CHECKS = {
    "camera": lambda home: camera_in_use(home.settings()),
    "screen": lambda home: screen_in_use(home.settings()),
}
