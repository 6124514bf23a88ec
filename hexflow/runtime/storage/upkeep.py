"""What is due now and then: expiry, and the daily backup."""

import asyncio
import itertools
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass

from hexflow.commands.hub import Hub
from hexflow.errors import HexflowError, StorageError
from hexflow.home.folder import Home
from hexflow.home.settings import Settings
from hexflow.log.interface import Log
from hexflow.memory.retention import expired, too_old_count
from hexflow.memory.store import Store
from hexflow.runtime.storage.backups import back_up_daily, backup_times
from hexflow.runtime.storage.clock import trusted_time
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
        believed = await asyncio.to_thread(trusted_time, self.home, now, self._uses)
        if not days or believed >= now:
            return days
        if await asyncio.to_thread(too_old_count, self.hub.store, now, days):
            self.say(
                f"She was off for long, or the clock has leapt to {now:%Y-%m-%d}. If that date is "
                "wrong, set it right: memory.retention_days goes by it from tomorrow."
            )
        # What was too old before the leap is so whatever the date.
        return days + (now - believed).days + 1

    def _uses(self) -> list[float]:
        """Callers date their own messages, so only her replies and backups show her clock."""
        last_reply = self.hub.store.rows("SELECT at FROM replies ORDER BY rowid DESC LIMIT 1")
        return [*(at for (at,) in last_reply), *backup_times(self.home, self.settings.backup)]

    async def _back_up(self) -> None:
        try:
            settings, now = self.settings.backup, self.hub.now()
            await asyncio.to_thread(back_up_daily, self.home, self.log, settings, now)
            self.trouble = None
        except (HexflowError, OSError) as error:
            if not self.trouble:
                self.say(f"The daily backup failed. {error}")
            self.trouble = str(error)
