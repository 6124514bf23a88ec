"""Who a request is from: the owner, by token or login; the avatar's page; or nobody."""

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

Role = Literal["owner", "avatar"]

LINK_MINUTES = 10
LOGIN_DAYS = 30


class Access:
    def __init__(self, token: str, logins: Path) -> None:
        self._token = token
        self._file = logins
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
        if hmac.compare_digest(given.encode(errors="replace"), self._token.encode()):
            return "owner"
        if self._logins.get(self._digest(f"login {given}"), 0) > time.time():
            return "owner"
        is_avatar = hmac.compare_digest(given.encode(errors="replace"), self.avatar_token.encode())
        return "avatar" if is_avatar else None

    def new_link(self) -> str:
        """The code of a login link, which works once."""
        code, now = secrets.token_urlsafe(24), time.time()
        self._links = {digest: end for digest, end in self._links.items() if end > now}
        self._links[self._digest(f"link {code}")] = now + 60 * LINK_MINUTES
        return code

    def log_in(self, code: str) -> str | None:
        if self._links.pop(self._digest(f"link {code}"), 0) < time.time():
            return None
        token = secrets.token_urlsafe(32)
        self._logins[self._digest(f"login {token}")] = time.time() + 86_400 * LOGIN_DAYS
        self._save()
        return token

    def log_out(self, connection: HTTPConnection | None = None) -> None:
        """Without a connection, everywhere."""
        if connection is None:
            self._logins, self._links = {}, {}
        else:
            self._logins.pop(self._digest(f"login {_credential(connection)}"), None)
        self._save()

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


def _credential(connection: HTTPConnection) -> str:
    """A browser's socket has no headers, so it offers the subprotocols `bearer` and the token."""
    match connection.scope.get("subprotocols"):
        case ["bearer", token]:
            return str(token)
    scheme, _, token = connection.headers.get("authorization", "").partition(" ")
    return token if scheme.lower() == "bearer" else ""
