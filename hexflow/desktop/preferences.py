"""The overlay's settings, which belong to this machine's screen and keyboard."""

from collections.abc import Callable
from pathlib import Path

from pydantic import BaseModel, Field, ValidationError

from hexflow.errors import UsageError
from hexflow.home.files import write_private

SMALLEST, LARGEST = 160, 1200
FARTHEST = 32_000


class Hotkeys(BaseModel, extra="forbid"):
    write: str = "Ctrl+Alt+H"
    talk: str = "Ctrl+Alt+V"
    hide: str = "Ctrl+Alt+B"
    senses_off: str = "Ctrl+Alt+O"


class Preferences(BaseModel, extra="forbid"):
    size: int = Field(default=400, ge=SMALLEST, le=LARGEST)
    x: int | None = Field(default=None, ge=-FARTHEST, le=FARTHEST)
    y: int | None = Field(default=None, ge=-FARTHEST, le=FARTHEST)
    on_top: bool = True
    hotkeys: Hotkeys = Hotkeys()


def load(path: Path) -> Preferences:
    try:
        return Preferences.model_validate_json(path.read_bytes().removeprefix(b"\xef\xbb\xbf"))
    except FileNotFoundError:
        return Preferences()
    except ValidationError as error:
        fault = error.errors()[0]
        where = ", ".join([str(path), *map(str, fault["loc"])])
        raise UsageError(f"{where}: {fault['msg']}. Mend the file, or delete it.") from None


def save(preferences: Preferences, path: Path, say: Callable[[str], None]) -> None:
    try:
        write_private(path, preferences.model_dump_json(indent=2).encode())
    except OSError as error:
        say(f"{path}: {error.strerror}. The settings hold until she quits.")
