"""What is due now and then: expiry, and the daily backup."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass

from hexflow.connectors.hub import Hub
from hexflow.errors import HexflowError, StorageError
from hexflow.home.folder import Home
from hexflow.home.settings import Settings
from hexflow.log.interface import Log
from hexflow.memory.retention import expired
from hexflow.runtime.storage.backups import back_up_daily

_EVERY_SECONDS = 600


@dataclass
class Upkeep:
    home: Home
    settings: Settings
    log: Log
    hub: Hub
    settle: Callable[[], Awaitable[None]]
    say: Callable[[str], None]
    trouble: str | None = None
    """Why the last backup failed, if it did."""

    async def run(self) -> None:
        while True:
            if self.settings.backup.daily and not self.settings.kafka.bootstrap:
                await self._back_up()
            await asyncio.sleep(_EVERY_SECONDS)
            await self.expire()

    async def expire(self) -> None:
        hub, days = self.hub, self.settings.memory.retention_days
        with suppress(StorageError):
            while erasure := await asyncio.to_thread(expired, hub.store, hub.now(), days):
                await self.settle()
                await hub.erase(erasure)

    async def _back_up(self) -> None:
        try:
            await asyncio.to_thread(back_up_daily, self.home, self.log, self.settings.backup)
            self.trouble = None
        except (HexflowError, OSError) as error:
            if not self.trouble:
                self.say(f"The daily backup failed. {error}")
            self.trouble = str(error)
