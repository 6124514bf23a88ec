"""Who a request is from: the owner, by token or login; the avatar's page; or nobody.

Every route and socket asks `Access.role`, so that is where the owner's PIN is checked.
"""

import hashlib
import hmac
import json
import secrets
import time
from contextlib import suppress
from pathlib import Path
from typing import Literal

from starlette.requests import HTTPConnection

from hexflow.home.files import write_private
from hexflow.home.folder import Home
from hexflow.home.pin import DamagedPin, check_pin, read_pin

Role = Literal["owner", "locked", "avatar"]
"""`locked` would be the owner, but has yet to give the PIN."""

LINK_MINUTES = 10
LOGIN_DAYS = 30
PIN_MINUTES = 10
PIN_NEEDED = "With a child in the household, this takes the owner's PIN."

_LOGIN_KINDS = ("login", "desktop")
_CONSOLE_ROUTES = ("/api/console/", "/api/avatar/")


class Access:
    def __init__(self, token: str, logins: Path) -> None:
        self._token = token
        self._file = logins
        self._home = Home(logins.parent)
        self._unlocked: dict[str, tuple[str, float]] = {}
        """Which PIN was given and when, by the digest of the credential that gave it."""
        self._links: dict[str, float] = {}
        self._logins: dict[str, float] = {}
        """When each one ends, by the digest of its token. A new `api.token` ends them all."""
        with suppress(OSError, ValueError, TypeError, AttributeError):
            stored = json.loads(logins.read_bytes())
            self._logins = {digest: float(end) for digest, end in stored.items()}

    @property
    def avatar_token(self) -> str:
        return self._digest("avatar")[:32]

    def role(self, connection: HTTPConnection) -> Role | None:
        given = _credential(connection)
        if _is_same(given, self._token) or self._is_logged_in(f"desktop {given}"):
            # A program cannot type a PIN, and has no use for the console's routes.
            takes_pin = connection.scope.get("path", "").startswith(_CONSOLE_ROUTES)
        elif self._is_logged_in(f"login {given}"):
            takes_pin = True
        else:
            return "avatar" if _is_same(given, self.avatar_token) else None
        return "locked" if takes_pin and self.seconds_unlocked(connection) == 0 else "owner"

    def seconds_unlocked(self, connection: HTTPConnection) -> float | None:
        """How long the PIN that it gave is still good for. None if the home needs no PIN."""
        try:
            record = read_pin(self._home)
        except DamagedPin:
            return 0
        if not record.is_needed:
            return None
        pin, at = self._unlocked.get(self._digest(_credential(connection)), ("", 0))
        passed, most = time.time() - at, 60 * PIN_MINUTES
        return most - passed if pin == record.digest and 0 <= passed < most else 0

    def unlock(self, connection: HTTPConnection, pin: str) -> None:
        """A wrong PIN raises. It is slow on purpose, so call it off the loop."""
        if (record := read_pin(self._home)).is_needed:
            check_pin(self._home, pin)
            self._unlocked[self._digest(_credential(connection))] = record.digest, time.time()

    def lock(self, connection: HTTPConnection) -> None:
        self._unlocked.pop(self._digest(_credential(connection)), None)

    def new_link(self, *, for_desktop: bool = False) -> str:
        """The code of a login link, which works once.

        `hexflow desktop` has asked for the PIN, and then stays open, as a terminal's chat does.
        """
        code, now = secrets.token_urlsafe(24), time.time()
        self._links = {digest: end for digest, end in self._links.items() if end > now}
        kind = "desktop" if for_desktop else "login"
        self._links[self._digest(f"link to {kind} {code}")] = now + 60 * LINK_MINUTES
        return code

    def log_in(self, code: str) -> str | None:
        for kind in _LOGIN_KINDS:
            if self._links.pop(self._digest(f"link to {kind} {code}"), 0) >= time.time():
                token = secrets.token_urlsafe(32)
                self._logins[self._digest(f"{kind} {token}")] = time.time() + 86_400 * LOGIN_DAYS
                self._save()
                return token
        return None

    def log_out(self, connection: HTTPConnection | None = None) -> None:
        """Without a connection, everywhere."""
        if connection is None:
            self._logins, self._links, self._unlocked = {}, {}, {}
        else:
            self.lock(connection)
            for kind in _LOGIN_KINDS:
                self._logins.pop(self._digest(f"{kind} {_credential(connection)}"), None)
        self._save()

    def _is_logged_in(self, login: str) -> bool:
        return self._logins.get(self._digest(login), 0) > time.time()

    def _save(self) -> None:
        self._logins = {digest: end for digest, end in self._logins.items() if end > time.time()}
        write_private(self._file, json.dumps(self._logins).encode())

    def _digest(self, text: str) -> str:
        return hmac.new(
            self._token.encode(), text.encode(errors="replace"), hashlib.sha256
        ).hexdigest()


def subprotocol(connection: HTTPConnection) -> str | None:
    """What a WebSocket is to be accepted with."""
    return "bearer" if "bearer" in connection.scope.get("subprotocols", ()) else None


def _is_same(given: str, token: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), token.encode())


def _credential(connection: HTTPConnection) -> str:
    """A browser's socket has no headers, so it offers the subprotocols `bearer` and the token."""
    match connection.scope.get("subprotocols"):
        case ["bearer", token]:
            return str(token)
    scheme, _, token = connection.headers.get("authorization", "").partition(" ")
    return token if scheme.lower() == "bearer" else ""
