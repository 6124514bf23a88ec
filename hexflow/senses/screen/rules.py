"""The owner's rules, in `screen.toml` in the home: further applications, and a game's states."""

import tomllib
from pathlib import Path

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from hexflow.errors import UsageError
from hexflow.schemas.sight import Activity


class Rule(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", str_min_length=1, str_max_length=200)

    name: str
    app: str | None = None
    title: str | None = None
    activity: Activity | None = None
    states: dict[str, str | list[str]] = {}

    @model_validator(mode="after")
    def _says_something(self) -> "Rule":
        if not (self.app or self.title or self.activity or self.states):
            raise ValueError("it needs an app, a title, an activity or states")
        return self

    def fits(self, app: str, title: str, known_as: str) -> bool:
        if not (self.app or self.title):
            return self.name.casefold() == known_as.casefold()
        return _has(f"{app}\n{known_as}", self.app) and _has(title, self.title)

    def state(self, title: str) -> str:
        for state, signs in self.states.items():
            if any(_has(title, sign) for sign in ([signs] if isinstance(signs, str) else signs)):
                return state
        return ""


class _File(BaseModel):
    model_config = ConfigDict(extra="forbid")

    rule: list[Rule] = []


def read_rules(path: Path) -> list[Rule]:
    try:
        content = path.read_bytes()
        is_utf16 = content.startswith((b"\xff\xfe", b"\xfe\xff"))
        text = content.decode("utf-16" if is_utf16 else "utf-8-sig")
        return _File.model_validate(tomllib.loads(text)).rule
    except FileNotFoundError:
        return []
    except OSError as error:
        why = error.strerror or "it cannot be read"
    except UnicodeDecodeError:
        why = "it is not UTF-8"
    except tomllib.TOMLDecodeError as error:
        why = f"it is not valid TOML: {error}"
    except ValidationError as error:
        problem = error.errors()[0]
        place = " ".join(str(p + 1 if isinstance(p, int) else p) for p in problem["loc"][:3])
        why = f"{' '.join(place.split())}: {problem['msg'].removeprefix('Value error, ')}"
    raise UsageError(f"{path}: {why}. Its rules are left out until you mend it.")


def _has(text: str, part: str | None) -> bool:
    return part is None or part.casefold() in text.casefold()
