"""Discord's wire: posting, editing, deleting and finding her messages in a channel."""

from collections.abc import AsyncIterator, Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from functools import partial
from types import SimpleNamespace
from typing import Any, NamedTuple, cast

import discord
from cachetools import FIFOCache

from hexflow.connectors.bots.buttons import Action, Button, Buttons, parse
from hexflow.connectors.bots.pace import Pace
from hexflow.connectors.bots.transport import Outgoing, Post, Sent, Transport
from hexflow.connectors.discord import bylines
from hexflow.connectors.discord.client import MESSAGE_LIMIT, DiscordClient
from hexflow.connectors.discord.consent import QUESTION, TOLD, ConsentButtons
from hexflow.connectors.discord.failures import (
    REPLY_NEEDS_HISTORY,
    REQUEST_FAILURES,
    RETRIES,
    explain,
)
from hexflow.connectors.discord.names import SOURCE, channel_of, event_id_of, user_of
from hexflow.connectors.discord.webhook_profiles import WebhookProfiles
from hexflow.connectors.discord.webhooks import WebhookGone, Webhooks
from hexflow.idle import IdleDict
from hexflow.schemas.event import derive_id

EDIT_INTERVAL = 1.0
_PAGE = 100
_MOST_FORMS = 5000
_CLOCK_ERROR = timedelta(minutes=10)


class _Form(NamedTuple):
    """How a post was made, which its edits keep to."""

    webhook_id: int | None
    byline: str


class DiscordTransport(Transport[int]):
    source = SOURCE
    limit = MESSAGE_LIMIT
    retries = RETRIES
    has_history = True
    has_buttons = True
    # Discord shows her typing for ten seconds, or until she posts.
    typing_seconds = 8.0
    # A deleted part's nonce is spent, so a draft keeps the part.
    filler = "…"
    no_chat = "it names no channel"

    def __init__(
        self, client: DiscordClient, profiles: WebhookProfiles, buttons: ConsentButtons
    ) -> None:
        super().__init__()
        self.channel = client.get_partial_messageable
        self.consent_buttons = buttons
        self.retracted: set[int] = set()
        """Discord reports her own deletions like anyone's, and they must erase nothing."""
        self._client = client
        self._profiles = profiles
        self._webhooks = webhooks = Webhooks(client)
        client.on("connect", webhooks.forget)
        client.on("webhooks_update", lambda channel: webhooks.forget(channel.guild.id))
        self._forms: FIFOCache[int, _Form] = FIFOCache(_MOST_FORMS)
        """Those of her latest posts, by their ids."""
        self._edits = IdleDict[int, Pace](lambda chat: Pace())

    def chat_of(self, conversation: str) -> int | None:
        return channel_of(conversation)

    async def post(self, chat: int, post: Post) -> Sent:
        form, sent = await self._post(chat, post)
        self._edits[chat].hold(EDIT_INTERVAL)
        self._forms[int(sent.id)] = form
        return sent

    async def edit(self, chat: int, sent: Sent, text: str, buttons: Buttons) -> Sent | None:
        await self._edits[chat].wait()
        form = await self._form_of(chat, sent)
        # It was split for the bot's own use if she has since become the default character.
        content = form.byline + text if len(form.byline + text) <= self.limit else text
        try:
            await self._change(chat, sent, form, buttons, content=content)
        except WebhookGone:
            await self.delete(chat, sent)
            return None
        self._edits[chat].hold(EDIT_INTERVAL)
        return Sent(sent.id, text, buttons)

    async def show_buttons(self, chat: int, sent: Sent, buttons: Buttons) -> None:
        with suppress(WebhookGone):
            await self._change(chat, sent, await self._form_of(chat, sent), buttons)

    async def delete(self, chat: int, sent: Sent) -> None:
        self.retracted.add(int(sent.id))
        message = self.channel(chat).get_partial_message(int(sent.id))
        with suppress(discord.NotFound):
            if not (webhook_id := (await self._form_of(chat, sent)).webhook_id):
                return await message.delete()
            try:
                await self._webhooks.change(webhook_id, chat, sent.id, None)
            except WebhookGone:
                # Now it takes Manage Messages.
                with suppress(discord.Forbidden):
                    await message.delete()

    def limit_for(self, outgoing: Outgoing) -> int:
        return (
            self.limit
            if self._profiles.is_the_bot(outgoing.character)
            else self.limit - bylines.ROOM
        )

    async def introduce(self, chat: int, outgoing: Outgoing, newcomers: Mapping[str, bool]) -> None:
        for account, must_ask in newcomers.items():
            user_id = account.removeprefix(f"{SOURCE}:")
            words = (QUESTION if must_ask else TOLD).format(user_id=user_id)
            # A crash may have come between this and the reply's delivery.
            if not await self._was_posted(chat, words):
                buttons: Any = self.consent_buttons if must_ask else None
                nonce = derive_id(outgoing.id, account)
                await self.channel(chat).send(words, view=buttons, nonce=nonce)

    async def find(self, chat: int, outgoing: Outgoing) -> list[Sent]:
        """History holds no nonces, so the parts are known by the message that they reply to."""
        found: list[discord.Message] = []
        with suppress(discord.Forbidden):
            async for message in self._near(chat, outgoing):
                if self._is_part(chat, outgoing, message):
                    found.append(message)
                    self._forms[message.id] = _form(message)
        return [_sent(message) for message in sorted(found, key=lambda message: message.id)]

    async def ready(self, chat: int, *, to_edit: bool) -> None:
        if to_edit:
            await self._edits[chat].wait()

    async def show_typing(self, chat: int) -> None:
        with suppress(*REQUEST_FAILURES):
            await self.channel(chat).typing()

    def mention(self, account: str) -> str:
        return f"<@{user_id}> " if (user_id := user_of(account)) else ""

    def label(self, chat: int) -> str:
        return f"channel {chat}"

    def explain(self, error: Exception) -> str:
        return explain(error)

    async def _post(self, chat: int, post: Post) -> tuple[_Form, Sent]:
        outgoing, byline = post.part_of, ""
        if outgoing and not self._profiles.is_the_bot(outgoing.character):
            profile = await self._profiles.of(outgoing.character)
            if home := await self._profiles.home_for(chat, profile):
                link = bylines.Link(post.answers, _occasion(outgoing))
                byline = bylines.linking(home.guild.id, chat, link)
                body = _body(post.buttons, post.notifies, content=byline + post.text)
                if posted := await self._webhooks.post(home, chat, profile, body):
                    form = _Form(int(posted["webhook_id"]), byline)
                    return form, Sent(posted["id"], post.text, post.buttons)
            byline = bylines.naming(profile.name) if profile.name else ""
        message = await self._send(chat, replace(post, text=byline + post.text))
        return _Form(None, byline), _sent(message)

    async def _change(
        self, chat: int, sent: Sent, form: _Form, buttons: Buttons, **fields: Any
    ) -> None:
        if form.webhook_id:
            await self._webhooks.change(form.webhook_id, chat, sent.id, _body(buttons, **fields))
        else:
            message = self.channel(chat).get_partial_message(int(sent.id))
            await message.edit(view=_view(buttons), allowed_mentions=_pinging(""), **fields)

    async def _form_of(self, chat: int, sent: Sent) -> _Form:
        if (form := self._forms.get(int(sent.id))) is None:
            form = _Form(None, "")
            # Without the history she has used no webhook.
            with suppress(discord.Forbidden):
                form = _form(await self.channel(chat).fetch_message(int(sent.id)))
            self._forms[int(sent.id)] = form
        return form

    async def _near(self, chat: int, outgoing: Outgoing) -> AsyncIterator[discord.Message]:
        """No nonce stands behind the search for a webhook's post, so that one reads to the end."""
        history, is_the_bot = (
            self.channel(chat).history,
            self._profiles.is_the_bot(outgoing.character),
        )
        anchor: Any = discord.Object(outgoing.answers) if outgoing.answers.isdecimal() else None
        if _occasion(outgoing):
            anchor = None if is_the_bot or not outgoing.time else outgoing.time - _CLOCK_ERROR
        if anchor:
            async for message in history(after=anchor, limit=_PAGE if is_the_bot else None):
                yield message
        if anchor and len(outgoing.causes) > 1:
            async for message in history(before=anchor, limit=_PAGE):
                yield message

    async def _send(self, chat: int, post: Post) -> discord.Message:
        allowed = _pinging(post.notifies)
        channel = self.channel(chat)
        view: Any = _view(post.buttons)
        send = partial(
            channel.send, post.text, nonce=post.nonce, allowed_mentions=allowed, view=view
        )
        if post.answers.isdecimal():
            # discord.py sends these ids as it gets them, and Discord specifies strings.
            ids: Any = {"message_id": post.answers, "channel_id": str(chat)}
            reference = discord.MessageReference(**ids, fail_if_not_exists=False)
            try:
                return await send(reference=reference)
            except discord.HTTPException as error:
                if error.code != REPLY_NEEDS_HISTORY:
                    raise
        return await send()

    def _is_part(self, chat: int, outgoing: Outgoing, message: discord.Message) -> bool:
        if not bylines.is_hers(message, self._client):
            return False
        answered = message.reference.message_id if message.reference else None
        if message.webhook_id and (link := bylines.link_in(message.content)):
            if link.occasion or _occasion(outgoing):
                return link.occasion == outgoing.id
            answered = int(link.answers) if link.answers else None
        if answered is None:
            return False
        # Its cause may be an edit of that message or a cue, whose id history cannot give.
        reply = outgoing.reply
        is_for_version = reply and reply.source_id != outgoing.answers and not reply.occasion
        return event_id_of(chat, answered) in outgoing.causes or bool(
            is_for_version and str(answered) == outgoing.answers
        )

    async def _was_posted(self, chat: int, words: str) -> bool:
        with suppress(discord.Forbidden):
            async for message in self.channel(chat).history(limit=_PAGE):
                if message.author.bot and message.content == words:
                    return True
        return False


def _occasion(outgoing: Outgoing) -> str:
    return outgoing.id if outgoing.reply and outgoing.reply.occasion else ""


def _form(message: discord.Message) -> _Form:
    return _Form(message.webhook_id, bylines.parted(message.content)[0])


def _pinging(account: str) -> discord.AllowedMentions:
    allowed = discord.AllowedMentions.none()
    if user_id := user_of(account):
        allowed.users = [cast(Any, SimpleNamespace(id=str(user_id)))]
    return allowed


def _body(buttons: Buttons, notifies: str = "", **fields: Any) -> dict[str, Any]:
    """For a webhook. One that an application owns may have buttons."""
    components = view.to_components() if (view := _view(buttons)) else []
    return fields | {"components": components, "allowed_mentions": _pinging(notifies).to_dict()}


def _sent(message: discord.Message) -> Sent:
    rows = (row.children for row in message.components if isinstance(row, discord.ActionRow))
    buttons = tuple(
        tuple(
            Button(b.label or "", b.custom_id or "") for b in row if isinstance(b, discord.Button)
        )
        for row in rows
    )
    return Sent(str(message.id), bylines.parted(message.content)[1], buttons)


def _view(buttons: Buttons) -> discord.ui.View | None:
    view = discord.ui.View(timeout=None)
    for number, row in enumerate(buttons):
        for label, data in row:
            action, _ = parse(data) or (None, "")
            style = discord.ButtonStyle.red if action is Action.ERASE else discord.ButtonStyle.grey
            view.add_item(
                discord.ui.Button(
                    label=label,
                    custom_id=data,
                    row=number,
                    style=style,
                    disabled=action is Action.COUNT,
                )
            )
    # Or the library would keep it for ever, to route presses that a listener takes.
    view.stop()
    return view if buttons else None
