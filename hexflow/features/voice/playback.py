"""Holds a spoken reply back until it has been played, since an interruption may yet shorten it."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from hexflow.log.interface import Log
from hexflow.schemas.event import Event, Payload, holds
from hexflow.schemas.voice import Played

_SPEAKER_LOST_SECONDS = 30


async def until_played(log: Log, reply_id: str, start: Callable[[], None]) -> None:
    loop, reports = asyncio.get_running_loop(), asyncio.Queue[Played]()

    def relay(event: Event[Payload]) -> None:
        if holds(event, Played) and event.data.reply_id == reply_id:
            loop.call_soon_threadsafe(reports.put_nowait, event.data)

    with log.watch(relay), suppress(TimeoutError):
        start()
        while not (await asyncio.wait_for(reports.get(), _SPEAKER_LOST_SECONDS)).done:
            pass
