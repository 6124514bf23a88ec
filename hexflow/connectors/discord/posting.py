"""One reply as a channel shows it: posted, then edited until it is the final text."""

import asyncio
import time
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from types import SimpleNamespace
from typing import Any, cast

import discord

from hexflow.connectors.discord.failures import REPLY_NEEDS_HISTORY
from hexflow.connectors.discord.names import event_id_of
from hexflow.connectors.discord.splitting import split_reply
from hexflow.schemas.event import derive_id

EDIT_INTERVAL = 1.0
_PAGE = 100


class Pace:
    """Spaces out one channel's edits."""

    def __init__(self) -> None:
        self._next = 0.0

    async def wait(self) -> None:
        await asyncio.sleep(self._next - time.monotonic())

    def mark(self) -> None:
        self._next = time.monotonic() + EDIT_INTERVAL


class Posting:
    def __init__(
        self, channel: discord.PartialMessageable, pace: Pace, *, her_id: int, reply_id: str
    ) -> None:
        self.text = ""
        self.finished = False
        self.causes: Sequence[str] = ()
        self.answers: int | None = None
        """The Discord message that it replies to."""
        self.answers_version = False
        """Whether its cause is an edit of that message or a cue, whose id history cannot give."""
        self.pings: int | None = None
        """The one person whom it names first, and notifies."""
        self.may_exist = False
        """Whether the channel may hold parts that are not known here."""
        self._channel = channel
        self._pace = pace
        self._her_id = her_id
        self._reply_id = reply_id
        self._posted: list[discord.Message] = []

    @property
    def visible(self) -> bool:
        return bool(self._posted)

    @property
    def ids(self) -> tuple[str, ...]:
        return tuple(str(message.id) for message in self._posted)

    async def retract(self, keep: int = 0) -> None:
        while len(self._posted) > keep:
            with suppress(discord.NotFound):
                await self._posted[-1].delete()
            self._posted.pop()

    async def show(self) -> None:
        """Bring the channel up to the text. After a failure, it can be called again."""
        if self.may_exist:
            self._posted = max(self._posted, await self._find_posted(), key=len)
        if self._posted:
            await self._pace.wait()
        finished = self.finished
        text = f"<@{self.pings}> {self.text}" if self.pings else self.text
        parts = split_reply(text, unfinished=not finished)
        if not finished:
            # The text started over. A deleted part's nonce is spent, so keep the part for now.
            parts += ["…"] * (len(self._posted) - len(parts))
        for number, part in enumerate(parts):
            if number == len(self._posted):
                # A send that fails may yet have arrived, and its nonce lasts only minutes.
                self.may_exist = True
                self._posted.append(await self._send(part, _nonce(self._reply_id, number)))
                self._pace.mark()
            # For a nonce that it knows, Discord returns the earlier message with its old text.
            if self._posted[number].content.strip() != part.strip():
                await self._pace.wait()
                self._posted[number] = await self._posted[number].edit(
                    content=part, allowed_mentions=discord.AllowedMentions.none()
                )
                self._pace.mark()
        self.may_exist = False
        await self.retract(keep=len(parts))

    async def _send(self, part: str, nonce: str) -> discord.Message:
        allowed = discord.AllowedMentions.none()
        if self.pings:
            allowed.users = [cast(Any, SimpleNamespace(id=str(self.pings)))]
        send = partial(self._channel.send, part, nonce=nonce, allowed_mentions=allowed)
        if self.answers is not None:
            # discord.py sends these ids as it gets them, and Discord specifies strings.
            ids: Any = {"message_id": str(self.answers), "channel_id": str(self._channel.id)}
            reference = discord.MessageReference(**ids, fail_if_not_exists=False)
            try:
                return await send(reference=reference)
            except discord.HTTPException as error:
                if error.code != REPLY_NEEDS_HISTORY:
                    raise
        return await send()

    async def _find_posted(self) -> list[discord.Message]:
        """History holds no nonces, so the parts are known by the message that they reply to."""
        if self.answers is None:
            return []
        anchor = discord.Object(self.answers)
        nearby: list[discord.Message] = []
        with suppress(discord.Forbidden):
            nearby += [
                message async for message in self._channel.history(after=anchor, limit=_PAGE)
            ]
            if len(self.causes) > 1:
                earlier = self._channel.history(before=anchor, limit=_PAGE)
                nearby += [message async for message in earlier]
        return sorted(filter(self._is_part, nearby), key=lambda message: message.id)

    def _is_part(self, message: discord.Message) -> bool:
        answered = message.reference.message_id if message.reference else None
        return (
            message.author.id == self._her_id
            and answered is not None
            and (
                event_id_of(self._channel.id, answered) in self.causes
                or (self.answers_version and answered == self.answers)
            )
        )


def _nonce(reply_id: str, number: int) -> str:
    """A nonce has at most 25 characters, which leaves one for the part."""
    return f"{reply_id}{number}" if number < 10 else derive_id(reply_id, str(number))
