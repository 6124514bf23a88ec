"""The operations that let the owner into the console."""

from hexflow.connectors.control import Items
from hexflow.errors import HexflowError
from hexflow.runtime.engine import Engine


class Entering:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    async def login_link(self, for_desktop: bool = False) -> Items:
        """The server's address, a one-time code, and the token of the avatar's page."""
        access, url = self._engine.access, self._engine.url
        if url is None:
            raise HexflowError("The console is served by `hexflow run`. Start that first.")
        code = access.new_link(for_desktop=for_desktop)
        yield {"url": url, "code": code, "avatar_token": access.avatar_token}

    async def log_out_everywhere(self) -> Items:
        self._engine.access.log_out()
        yield True
