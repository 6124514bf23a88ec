"""The way to one chat: its requests are spaced out, and tried until they pass or are refused."""

import asyncio
import time
from typing import TypeVar

from aiogram import Bot
from aiogram.exceptions import TelegramMigrateToChat
from aiogram.methods import SendDocument, SendMessage, SendVoice, TelegramMethod
from aiogram.types import Message

from hexflow.connectors.telegram.failures import (
    REQUEST_FAILURES,
    delays,
    is_transient,
    pause_after,
)

# Telegram allows a message a second in a chat, and twenty a minute in a group.
# Over all chats it allows about thirty a second, which this stays under.
PRIVATE_INTERVAL = 1.0
GROUP_INTERVAL = 3.0
OVERALL_INTERVAL = 0.04

T = TypeVar("T")
Sending = SendMessage | SendVoice | SendDocument


class Pace:
    """What the lines to all chats share. They get their turns in the order of asking."""

    def __init__(self) -> None:
        self._next = 0.0
        self._queue = asyncio.Lock()

    async def turn(self) -> None:
        async with self._queue:
            await asyncio.sleep(self._next - time.monotonic())
            self._next = time.monotonic() + OVERALL_INTERVAL


class Line:
    def __init__(self, bot: Bot, chat: int, overall: Pace) -> None:
        self._bot = bot
        self.overall = overall
        self._interval = GROUP_INTERVAL if chat < 0 else PRIVATE_INTERVAL
        self._next = 0.0
        self._turn = asyncio.Lock()

    async def ready(self) -> None:
        await asyncio.sleep(self._next - time.monotonic())

    async def call(self, method: TelegramMethod[T]) -> T:
        waits = delays()
        async with self._turn:
            while True:
                await self.ready()
                await self.overall.turn()
                pause = self._interval
                try:
                    return await self._bot(method)
                except REQUEST_FAILURES as error:
                    if not is_transient(error):
                        raise
                    pause = max(pause, pause_after(error, waits))
                finally:
                    self._next = time.monotonic() + pause

    async def send(self, method: Sending) -> Message:
        try:
            return await self.call(method)
        except TelegramMigrateToChat as moved:
            # A supergroup numbers its messages anew, so the old id would name another.
            changes = {"chat_id": moved.migrate_to_chat_id, "reply_parameters": None}
            return await self.call(method.model_copy(update=changes))
