"""Posting under a character's own name and picture, through one webhook of hers a channel.

A post can bring its own name, but its picture only as a public address. So the webhook is given
the picture, and its own name tells which one it has. Its token is kept in memory alone.
"""

import asyncio
import hashlib
import re
from dataclasses import dataclass
from http import HTTPStatus
from typing import Any
from weakref import WeakValueDictionary

import discord

from hexflow.connectors.bots.pace import Pace
from hexflow.connectors.discord.failures import is_transient
from hexflow.connectors.discord.rate_limit import RateLimit
from hexflow.idle import IdleDict

Home = discord.TextChannel | discord.VoiceChannel | discord.StageChannel | discord.ForumChannel
Body = dict[str, Any]

LONGEST_WAIT = 5.0
"""If a channel's webhooks are limited for longer, the bot posts for her."""

_REFUSED_SECONDS = 300
_UNKNOWN_WEBHOOK = 10015
_LONGEST_NAME = 80
_FORBIDDEN_NAME = re.compile(r"clyde|discord|[@#:]|```|^(?:everyone|here|\s*)$", re.I)
_ERRORS = {403: discord.Forbidden, 404: discord.NotFound}


@dataclass(frozen=True)
class WebhookProfile:
    name: str
    picture: bytes | None

    @property
    def webhook_name(self) -> str:
        return f"Hexflow {hashlib.sha256(self.picture or b'').hexdigest()[:8]}"


class WebhookGone(Exception):
    """It was deleted or moved, so nothing that it posted can be changed through it."""


def takes_name(name: str) -> bool:
    return len(name) <= _LONGEST_NAME and not _FORBIDDEN_NAME.search(name)


def may_post(permissions: discord.Permissions, *, in_thread: bool) -> bool:
    """A webhook could write where she may not. After a crash, only the history shows its posts."""
    may_write = permissions.send_messages_in_threads if in_thread else permissions.send_messages
    return may_write and permissions.manage_webhooks and permissions.read_message_history


class Webhooks:
    def __init__(self, client: discord.Client) -> None:
        self._client = client
        self._in: dict[int, discord.Webhook] = {}
        """By channel."""
        self._turns: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()
        self._paces = IdleDict[tuple[int, str], Pace](
            lambda _: Pace(), is_busy=lambda pace: pace.left > 0
        )
        """By channel and method: a limit on new posts must not hold up an edit."""
        self._refused = RateLimit(_REFUSED_SECONDS)

    def forget(self, guild_id: int | None = None) -> None:
        """An admin may have moved one to another channel."""
        self._in = {
            n: hook for n, hook in self._in.items() if guild_id not in (None, hook.guild_id)
        }

    async def post(self, home: Home, chat: int, profile: WebhookProfile, body: Body) -> Body | None:
        """None if Discord would not have it, and nothing was posted."""
        # Its threads share the webhook, and so its picture.
        async with self._turns.setdefault(home.id, asyncio.Lock()):
            for _ in range(2):
                if self._refused.count(home.id) or self._is_limited(home.id):
                    return None
                try:
                    webhook = await self._with_profile(home, profile)
                    return await self._execute(webhook, chat, body | {"username": profile.name})
                except WebhookGone:
                    self._in.pop(home.id, None)
                except discord.HTTPException as error:
                    if is_transient(error):
                        raise
                    self._in.pop(home.id, None)
                    self._refused.add(home.id)
        return None

    async def change(self, webhook_id: int, chat: int, message_id: str, body: Body | None) -> None:
        """Edit a post or, with no body, delete it."""
        webhook = await self._known_as(webhook_id)
        method, path = "PATCH" if body else "DELETE", f"/messages/{message_id}"
        while await self._request(webhook, method, path, chat, body) is None:
            pass

    def _is_limited(self, channel_id: int) -> bool:
        return self._paces[channel_id, "POST"].left > LONGEST_WAIT

    async def _with_profile(self, home: Home, profile: WebhookProfile) -> discord.Webhook:
        if not (webhook := self._in.get(home.id)):
            ours = self._client.user
            hers = (each for each in await home.webhooks() if each.token and each.user == ours)
            webhook = next(hers, None) or await home.create_webhook(
                name=profile.webhook_name, avatar=profile.picture
            )
        if webhook.name != profile.webhook_name:
            try:
                webhook = await webhook.edit(name=profile.webhook_name, avatar=profile.picture)
            except discord.NotFound:
                raise WebhookGone from None
        self._in[home.id] = webhook
        return webhook

    async def _known_as(self, webhook_id: int) -> discord.Webhook:
        if webhook := next((each for each in self._in.values() if each.id == webhook_id), None):
            return webhook
        try:
            webhook = await self._client.fetch_webhook(webhook_id)
        except (discord.NotFound, discord.Forbidden):
            raise WebhookGone from None
        self._in.setdefault(webhook.channel_id or 0, webhook)
        return webhook

    async def _execute(self, webhook: discord.Webhook, chat: int, body: Body) -> Body | None:
        while (posted := await self._request(webhook, "POST", "", chat, body)) is None:
            if self._is_limited(webhook.channel_id or 0):
                return None
        if int(posted["channel_id"]) != chat:
            # It was moved a moment ago, and others may read that channel.
            await self.change(webhook.id, chat, posted["id"], None)
            raise WebhookGone
        return posted

    async def _request(
        self, webhook: discord.Webhook, method: str, path: str, chat: int, body: Body | None
    ) -> Body | None:
        """One try; None if it was over a rate limit.

        The library would post again after a server error, and with no nonce that can show twice.
        """
        home = webhook.channel_id or 0
        query = {"wait": "true"} if method == "POST" else {}
        query |= {"thread_id": str(chat)} if chat != home else {}
        url = f"{discord.http.Route.BASE}/webhooks/{webhook.id}/{webhook.token}{path}"
        pace = self._paces[home, method]
        await pace.wait()
        async with webhook.session.request(
            method,
            url,
            params=query,
            json=body,
            headers={"User-Agent": self._client.http.user_agent},
        ) as response:
            answer = await discord.http.json_or_text(response)
        if response.headers.get("X-RateLimit-Remaining") == "0":
            pace.hold(float(response.headers.get("X-RateLimit-Reset-After", 1)))
        fields = answer if isinstance(answer, dict) else {}
        if response.ok:
            return fields
        if response.status == HTTPStatus.TOO_MANY_REQUESTS and "retry_after" in fields:
            pace.hold(fields["retry_after"])
            return None
        if fields.get("code") == _UNKNOWN_WEBHOOK or response.status == HTTPStatus.UNAUTHORIZED:
            # Discord restricts an address that goes on calling it.
            self._in.pop(home, None)
            raise WebhookGone
        raise _ERRORS.get(response.status, discord.HTTPException)(response, answer)
