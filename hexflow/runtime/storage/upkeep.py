"""What is due now and then: expiry, and the daily backup."""

import asyncio
import itertools
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass

from hexflow.connectors.hub import Hub
from hexflow.errors import HexflowError, StorageError
from hexflow.home.folder import Home
from hexflow.home.settings import Settings
from hexflow.log.interface import Log
from hexflow.memory.retention import expired
from hexflow.memory.store import Store
from hexflow.runtime.storage.backups import back_up_daily
from hexflow.runtime.storage.clock import is_believed
from hexflow.schemas.control import Erasure
from hexflow.sinks.bookmarks import drop_old_bookmarks

_EVERY_SECONDS = 600
# What retention takes is in every backup, and each is written again. So it waits six hours.
_TURNS_OF_RETENTION = 36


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
        for turn in itertools.count(1):
            if self.settings.backup.daily and not self.settings.kafka.bootstrap:
                await self._back_up()
            await asyncio.sleep(_EVERY_SECONDS)
            days = await self._retention_days() if turn % _TURNS_OF_RETENTION == 0 else None
            await self._tidy(days)
            await self._expire(self.hub.store.only_in_copies, days)

    async def expire(self) -> None:
        await self._tidy(await self._retention_days())

    async def _tidy(self, days: int | None) -> None:
        await self._expire(lambda: self.hub.store, days)
        with suppress(StorageError):
            await asyncio.to_thread(drop_old_bookmarks, self.hub.store, self.log)

    async def _expire(self, source: Callable[[], Store | None], days: int | None) -> None:
        def due() -> Erasure | None:
            store = source()
            return expired(store, self.hub.now(), days) if store else None

        with suppress(StorageError):
            while erasure := await asyncio.to_thread(due):
                await self.settle()
                await self.hub.erase(erasure)

    async def _retention_days(self) -> int | None:
        now, days = self.hub.now(), self.settings.memory.retention_days
        if await asyncio.to_thread(is_believed, self.home, now):
            return days
        if days:
            self.say(
                f"The clock has leapt to {now:%Y-%m-%d}. If that is wrong, set it right: "
                "memory.retention_days goes by it from tomorrow."
            )
        return None

    async def _back_up(self) -> None:
        try:
            settings, now = self.settings.backup, self.hub.now()
            await asyncio.to_thread(back_up_daily, self.home, self.log, settings, now)
            self.trouble = None
        except (HexflowError, OSError) as error:
            if not self.trouble:
                self.say(f"The daily backup failed. {error}")
            self.trouble = str(error)
