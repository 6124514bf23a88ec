"""Reads and writes `config.toml`, which `HEXFLOW_<SECTION>__<KEY>` overrides."""

import difflib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from hexflow.errors import UsageError
from hexflow.home.files import write_private
from hexflow.home.settings import Settings
from hexflow.home.toml import read_toml, toml_text

_PREFIX = "HEXFLOW_"


def setting_names() -> list[str]:
    return [f"{section}.{key}" for section, values in Settings() for key, _ in values]


def load_settings(path: Path, environment: Mapping[str, str]) -> Settings:
    values = read_toml(path)
    origins: dict[str, str] = {}
    for variable, value in environment.items():
        section, separator, key = variable.removeprefix(_PREFIX).lower().partition("__")
        if not (variable.startswith(_PREFIX) and separator):
            continue
        origins[section] = origins[f"{section}.{key}"] = variable
        if isinstance(table := values.setdefault(section, {}), dict):
            table[key] = value
            if not value:
                del table[key]
    return _validated(values, path, origins)


def save_settings(path: Path, changes: Mapping[str, object]) -> None:
    """Set keys such as `llm.model`, or unset them with None, keeping the owner's comments."""
    import tomlkit

    read_toml(path)
    document = tomlkit.parse(toml_text(path))
    for name, value in changes.items():
        section, key = name.split(".")
        table = document.setdefault(section, tomlkit.table())
        if value is None:
            table.pop(key, None)
        else:
            table[key] = value
    _validated(document.unwrap(), path, {})
    write_private(path, tomlkit.dumps(document).encode())


def _validated(values: dict[str, Any], path: Path, origins: Mapping[str, str]) -> Settings:
    try:
        return Settings.model_validate(values)
    except ValidationError as error:
        problem = error.errors()[0]
    name = ".".join(str(part) for part in problem["loc"][:2])
    origin = origins.get(name, str(path))
    if problem["type"] != "extra_forbidden":
        why = problem["msg"].removeprefix("Value error, ")
        raise _refusal(f"{origin}: {name} is wrong: {why[0].lower()}{why[1:]}.")
    if isinstance(table := values.get(name), dict) and table:
        name = f"{name}.{next(iter(table))}"
    close = difflib.get_close_matches(name, setting_names(), n=1, cutoff=0.75)
    hint = f"Did you mean {close[0]}?" if close else "docs/settings.md lists them."
    raise _refusal(f"{origin}: {name} is not a setting. {hint}")


def _refusal(message: str) -> UsageError:
    """A quoted key can hold a line break."""
    return UsageError(" ".join(message.splitlines()))
