"""Fetching updates. Telegram drops one when a later offset is asked for, so that waits for the log.

aiogram's own loop is not used: it asks for the next offset before its handlers have finished.
"""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial
from typing import Any
from weakref import WeakValueDictionary

from aiogram import Bot
from aiogram.methods import TelegramMethod
from aiogram.types import Update

from hexflow.connectors.bots.retry import UNTIL_STORED, retry
from hexflow.connectors.tasks import Background
from hexflow.connectors.telegram import failures

_KINDS = ("message", "edited_message", "message_reaction", "callback_query")
_LONG_POLL = 25
# While an update is being taken Telegram answers at once, with that update again.
BUSY_INTERVAL = 0.5


class _GetUpdates(TelegramMethod[list[dict[str, Any]]]):
    """Left unparsed, so that one update which aiogram cannot read does not hide the others."""

    __returning__ = list[dict[str, Any]]
    __api_method__ = "getUpdates"

    offset: int | None
    timeout: int
    allowed_updates: list[str]


class Poller:
    def __init__(
        self,
        bot: Bot,
        take: Callable[[Update], Awaitable[None]],
        tasks: Background,
        report: Callable[[str], None],
    ) -> None:
        self._bot = bot
        self._take = take
        self._tasks = tasks
        self._report = report
        self._unconfirmed: dict[int, asyncio.Task[None]] = {}
        self._turns: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()

    async def poll(self, *, wait: bool) -> None:
        """Confirm what is stored, and start on what is new."""
        if busy := [task for task in self._unconfirmed.values() if not task.done()]:
            await asyncio.wait(busy, timeout=BUSY_INTERVAL)
        # With nothing to confirm no offset is given: after a quiet week, ids start anywhere.
        offset = min(
            (number for number, task in self._unconfirmed.items() if not task.done()),
            default=max(self._unconfirmed) + 1 if self._unconfirmed else None,
        )
        timeout = _LONG_POLL if wait else 0
        request = _GetUpdates(offset=offset, timeout=timeout, allowed_updates=[*_KINDS])
        updates = await self._bot(request, request_timeout=_LONG_POLL + 15)
        self._unconfirmed = {n: t for n, t in self._unconfirmed.items() if n >= (offset or 0)}
        for fields in updates:
            if (number := fields["update_id"]) not in self._unconfirmed:
                self._unconfirmed[number] = self._tasks.start(self._store(fields))

    async def _store(self, fields: dict[str, Any]) -> None:
        update = Update.model_validate(fields)
        # Nothing is awaited before the lock, and it is fair: that keeps each chat's order.
        async with self._turns.setdefault(_chat_of(update), asyncio.Lock()):
            await retry(
                partial(self._take, update),
                replace(UNTIL_STORED, wait=failures.wait),
                lambda error: self._report(f"Telegram: messages are left there for now. {error}"),
            )


def _chat_of(update: Update) -> int:
    if press := update.callback_query:
        return press.message.chat.id if press.message else press.from_user.id
    about = update.message or update.edited_message or update.message_reaction
    return about.chat.id if about else 0
