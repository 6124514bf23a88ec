"""How the value of a setting is read and checked."""

import json
import re
from typing import Annotated
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError, available_timezones

from pydantic import (
    AfterValidator,
    SecretStr,
)

from hexflow.schemas.names import name_key


def visible_name(name: str) -> str:
    if not name_key(name):
        raise ValueError("it is empty")
    return name


def known_zone(name: str) -> str:
    try:
        return ZoneInfo(name).key
    except (ZoneInfoNotFoundError, ValueError, OSError):
        typed = name.strip().replace(" ", "_").casefold()
    # Listing them all takes a moment, so only a name that is not exact pays for it.
    for zone in available_timezones():
        if zone.casefold() == typed:
            return zone
    raise ValueError("it is not an IANA zone such as Europe/Berlin")


def country(code: str) -> str:
    if not re.fullmatch("[A-Za-z]{2}", code):
        raise ValueError("it is not a country's two-letter code, such as GB")
    return "GB" if code.upper() == "UK" else code.upper()


def language_code(tag: str) -> str:
    """A recogniser takes `de` for `DE`, `de-AT` and `de_DE.UTF-8`."""
    return re.split("[-_]", tag.strip())[0].lower()


def address(*schemes: str) -> AfterValidator:
    def check(url: str) -> str:
        parts = urlsplit(url)
        if parts.scheme not in schemes or not parts.hostname or parts.port == 0:
            raise ValueError(f"it must be an address that starts with {schemes[0]}://")
        return url.rstrip("/")

    return AfterValidator(check)


def exact_address(url: str) -> str:
    """To some servers, a closing slash matters."""
    if urlsplit(url).scheme not in ("http", "https") or not urlsplit(url).hostname:
        raise ValueError("it must be an address that starts with http://")
    return url


def on_this_machine(url: str) -> str:
    if urlsplit(url).hostname not in ("127.0.0.1", "::1", "localhost"):
        raise ValueError("it must be on 127.0.0.1; reach another machine through a tunnel")
    return url


def _fits_a_header(secret: SecretStr) -> SecretStr:
    text = secret.get_secret_value().strip()
    if not (text and text.isascii() and text.isprintable()):
        raise ValueError("it must be printable ASCII, and not empty")
    return SecretStr(text)


def as_list(value: object) -> object:
    """An environment variable gives a list as JSON, or with commas."""
    if not isinstance(value, str):
        return value
    return json.loads(value) if value.startswith("[") else value.replace(",", " ").split()


def as_phrases(value: object) -> object:
    """As `as_list`, but a space parts nothing."""
    if isinstance(value, str) and not value.startswith("["):
        return [phrase.strip() for phrase in value.split(",")]
    return as_list(value)


def as_table(value: object) -> object:
    return json.loads(value) if isinstance(value, str) else value


def broker(place: str) -> str:
    found = re.fullmatch(r"(\[[\da-fA-F:.]+\]|[\w.-]+)(?::(\d{1,5}))?", place)
    if not (found and 0 < int(found[2] or 9092) < 65536):
        raise ValueError("it must be brokers as HOST:PORT, such as 127.0.0.1:9092")
    return place


Secret = Annotated[SecretStr, AfterValidator(_fits_a_header)]
WebAddress = Annotated[str, address("http", "https")]
