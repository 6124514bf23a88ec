"""Settings, senses and profiles, as far as a browser may see and change them."""

import asyncio
import os
import re
from contextlib import suppress
from typing import Any, Literal, get_args, get_origin
from urllib.parse import urlsplit

from pydantic import PositiveInt, SecretStr, ValidationError

from hexflow.connectors.control import Items
from hexflow.errors import HexflowError, UsageError
from hexflow.home.config import load_settings, save_settings
from hexflow.home.pin import read_pin, set_pin
from hexflow.home.settings import Section, Settings
from hexflow.runtime.console.consequences import check_settings, retention_question
from hexflow.runtime.engine import Engine
from hexflow.runtime.operations.householding import Householding
from hexflow.schemas.sight import Sense

_PROGRAMS = ("mcp.servers", "research.chromium", "plugins.enabled", "plugins.options")


class Configuring:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._home = engine.home

    async def settings(self) -> Items:
        for setting in await asyncio.to_thread(self._described):
            yield setting

    async def change_settings(self, changes: dict[str, str], agreed: bool = False) -> Items:
        """Each value is text, as in a variable. An empty one means the default.

        A change that erases memories gives a question instead, until the owner has `agreed`.
        """
        known = {setting["name"]: setting for setting in self._described()}
        for name in changes:
            if name not in known:
                raise UsageError(f"{name} is not a setting.")
            if why := known[name]["locked"]:
                raise UsageError(f"{name} cannot be changed here. {why}")
        values = {name: _typed(name, text.strip()) for name, text in changes.items()}
        await self._engine.settle()
        try:
            saved = load_settings(self._home.config, {})
            coming = self._settings_after(changes)
            await asyncio.to_thread(check_settings, self._engine, saved, coming)
            question = await asyncio.to_thread(retention_question, self._engine, saved, coming)
            if question and not agreed:
                yield {"question": question}
                return
            save_settings(self._home.config, values)
        except HexflowError as error:
            cause = str(error).removeprefix(f"{self._home.config}: ")
            raise UsageError(f"{cause} Nothing was saved.") from None
        yield True

    async def sense_on(self, sense: Sense) -> Items:
        await self._engine.sight.switch(sense, on=True)
        yield True

    async def sense_off(self, sense: Sense) -> Items:
        await self._engine.sight.switch(sense, on=False)
        yield True

    async def has_pin(self) -> Items:
        yield bool(read_pin(self._home).digest)

    async def save_profile(
        self, name: str, child: bool, discord: list[PositiveInt], new_pin: str = ""
    ) -> Items:
        """The first child needs a new PIN for the owner. No saving ends kid mode."""
        household = Householding(self._engine)
        (accounts,) = [each async for each in household.profile_accounts(name, discord, child)]
        if child and not read_pin(self._home).digest:
            await asyncio.to_thread(set_pin, self._home, new_pin)
        async for done in household.add_profile(accounts, child, []):
            yield done

    def _settings_after(self, changes: dict[str, str]) -> Settings:
        variables = {_variable(name): text.strip() for name, text in changes.items()}
        try:
            return load_settings(self._home.config, variables)
        except UsageError as error:
            raise UsageError(re.sub(r"^HEXFLOW_\w+: ", "", str(error))) from None

    def _described(self) -> list[dict[str, Any]]:
        saved, at_next_start = load_settings(self._home.config, {}), self._home.settings()
        variables = {name.upper() for name in os.environ}
        described = []
        for title, section in saved:
            coming, running = getattr(at_next_start, title), getattr(self._engine.settings, title)
            has_secret = any(isinstance(v, SecretStr) for _, v in (*section, *coming, *running))
            for key, field in type(section).model_fields.items():
                name, value = f"{title}.{key}", getattr(section, key)
                variable = _variable(name)
                locked = _lock(name, field.annotation, value, has_secret=has_secret)
                is_set = "set" if value or getattr(coming, key) else "not set"
                described.append(
                    {
                        "name": name,
                        "value": is_set if locked else _text(value),
                        "default": "" if locked else _text(field.default),
                        "choices": _choices(field.annotation),
                        "locked": locked,
                        "variable": variable if variable in variables else None,
                        "waiting": getattr(coming, key) != getattr(running, key),
                    }
                )
        return described


def _variable(name: str) -> str:
    return "HEXFLOW_" + name.replace(".", "__").upper()


def _lock(name: str, kind: object, value: object, *, has_secret: bool) -> str | None:
    is_address = name.endswith("url")
    if name in _PROGRAMS:
        return "It names a program to run, so change it in config.toml."
    if name.startswith("kafka."):
        return "It says where her log is, so change it in config.toml, as docs/kafka.md shows."
    if "SecretStr" in repr(kind):
        return "It is a secret, so change it in config.toml."
    if is_address and has_secret:
        return "A secret is sent to this address, so change it in config.toml."
    if is_address and isinstance(value, str) and ("@" in value or urlsplit(value).query):
        return "This address may hold a secret, so change it in config.toml."
    return None


def _text(value: object) -> str:
    if isinstance(value, tuple):
        return ", ".join(map(str, value))
    if isinstance(value, bool):
        return str(value).lower()
    return "" if value is None else str(value)


def _choices(kind: object) -> list[str]:
    if kind is bool:
        return ["true", "false"]
    return list(get_args(kind)) if get_origin(kind) is Literal else []


def _typed(name: str, text: str) -> object:
    """What cannot be read stays text, for `save_settings` to refuse with its reason."""
    title, key = name.split(".")
    section: Section = getattr(Settings(), title)
    if not text:
        return None
    with suppress(ValidationError):
        return section.model_validate({key: text}).model_dump(mode="json")[key]
    return text
