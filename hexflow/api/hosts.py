"""Turns away requests that another site has a browser make, WebSockets too."""

import ipaddress
from collections.abc import Collection
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose


class HostCheck:
    def __init__(self, app: ASGIApp, names: Collection[str]) -> None:
        self._app = app
        self._listed = {name.lower() for name in names}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        problem = None if scope["type"] == "lifespan" else self._problem(Headers(scope=scope))
        if problem is None:
            await self._app(scope, receive, send)
        elif scope["type"] == "websocket":
            await WebSocketClose(1008)(scope, receive, send)
        else:
            error = {"message": problem, "type": "invalid_request_error"}
            await JSONResponse({"error": error}, 403)(scope, receive, send)

    def _problem(self, headers: Headers) -> str | None:
        host, origin = headers.get("host", "").lower(), headers.get("origin", "").lower()
        name = _name_in(f"//{host}")
        # Only a name can be pointed at this machine by someone else, so any address will do.
        if not (name == "localhost" or name in self._listed or _is_an_address(name)):
            return "She does not go by that host name. Add it to api.hosts."
        if origin and origin.partition("://")[2] != host and _name_in(origin) not in self._listed:
            return "A page of another site may not call her. If it is yours, add it to api.hosts."
        return None


def _name_in(url: str) -> str:
    try:
        return urlsplit(url).hostname or ""
    except ValueError:
        return ""


def _is_an_address(name: str) -> bool:
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return False
    return True
