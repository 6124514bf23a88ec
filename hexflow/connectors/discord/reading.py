"""What a Discord message says, to whom, and who may hear of it again."""

import asyncio
import re
from functools import partial

import discord

from hexflow.connectors.bots.attachments import Attachment, Unusable
from hexflow.connectors.bots.retry import retry
from hexflow.connectors.discord import bylines
from hexflow.connectors.discord.enclosures import Carrier, enclosed_in, marks_of
from hexflow.connectors.discord.failures import REQUEST_FAILURES, RETRIES
from hexflow.connectors.discord.markup import readable
from hexflow.connectors.discord.names import SOURCE, account_of, conversation_of, server_of
from hexflow.connectors.discord.session import BotSession
from hexflow.connectors.discord.speakers import Speakers
from hexflow.language.english.name_calls import calls_by_name
from hexflow.schemas.talk import Message, private, room
from hexflow.schemas.transient import Aside

DOWNLOAD_SECONDS = 20.0
_SPOKEN = (discord.MessageType.default, discord.MessageType.reply)


class MessageReader:
    def __init__(self, session: BotSession) -> None:
        self._her_id = session.her_id
        self._client = session.client
        self._her_name = session.cast.name_in
        self._speakers = Speakers(session.context.hub.store, self._her_name)

    def read(self, message: discord.Message) -> Message | None:
        """None for what no person said, or what holds nothing. Keeping it is decided later."""
        if message.author.bot or message.webhook_id or message.type not in _SPOKEN:
            return None
        if not (text := self.text(message)):
            return None
        return Message(
            source=SOURCE,
            source_id=str(message.id),
            account=account_of(message.author.id),
            user=self.author(message),
            text=text,
            conversation=conversation_of(message.channel.id),
            audience=audience_of(message.channel, message.author.id),
            server=server_of(message.guild.id if message.guild else None),
            addressed=self._addresses(message),
            replies_to=self._answered(message),
            enclosures=len(marks_of(message)),
            keep=False,
        )

    def aside(self, message: discord.Message) -> Aside:
        """Anyone's message, a bot's too, as context for her. She is `you` in it."""
        is_predecessor = message.webhook_id and message.author.name != self._her_name(
            message.channel
        )
        return Aside(
            source_id=str(message.id),
            user="you" if self.is_hers(message) and not is_predecessor else self.author(message),
            text=self.text(message, marked=False),
            enclosed=readable(enclosed_in(message), message, self._speakers),
            replies_to=self._answered(message),
        )

    def author(self, message: discord.Message) -> str:
        return self._speakers.name(message.author, message)

    def is_hers(self, message: discord.Message) -> bool:
        return bylines.is_hers(message, self._client)

    def is_for_another(self, message: discord.Message) -> bool:
        us = self._her_id, message.author.id
        is_for_many = message.mention_everyone or bool(message.raw_role_mentions)
        is_for_one = any(person.id not in us for person in message.mentions)
        return is_for_many or is_for_one or bool(self._answered(message))

    def text(self, message: discord.Message, *, marked: bool = True) -> str:
        """Its words, and the names of its files."""
        files = (f"[sent {file.filename}]" for file in message.attachments)
        return "\n".join([self.words(message, marked=marked), *files]).strip()

    def words(self, message: discord.Message, *, marked: bool = True) -> str:
        her = rf"<@!?{self._her_id}>|<@&{_her_role(message, self._her_id) or self._her_id}>"
        content = bylines.parted(message.content)[1] if self.is_hers(message) else message.content
        words = re.sub(rf"^\s*(?:{her})[,:]?| ?(?:{her})", "", content).strip()
        # A bare mention calls her, so her name is all that it says.
        text = readable(words or content, message, self._speakers)
        return "\n".join([text, *(marks_of(message) if marked else ())]).strip()

    def _answered(self, message: discord.Message) -> str:
        """Whom it replies to, unless that is her or its own author."""
        answered = replied_to(message)
        if not answered or self.is_hers(answered) or answered.author.id == message.author.id:
            return ""
        return self._speakers.name(answered.author, message)

    def _addresses(self, message: discord.Message) -> bool:
        answered = replied_to(message)
        return (
            _is_direct(message.channel)
            or any(user.id == self._her_id for user in message.mentions)
            or _her_role(message, self._her_id) in message.raw_role_mentions
            or (answered is not None and self.is_hers(answered))
            or _names_her(message, self._her_name(message.channel))
        )


def replied_to(message: discord.Message) -> discord.Message | None:
    answered = message.reference.resolved if message.reference else None
    return answered if isinstance(answered, discord.Message) else None


def files_of(message: Carrier) -> list[Attachment]:
    return [
        Attachment(file.filename, file.content_type or "", file.size, partial(_download, file))
        for file in message.attachments
    ]


async def _download(file: discord.Attachment) -> bytes:
    try:
        async with asyncio.timeout(DOWNLOAD_SECONDS):
            return await retry(file.read, RETRIES)
    except REQUEST_FAILURES as error:
        raise Unusable("Discord would not give it to me") from error


def _names_her(message: discord.Message, name: str) -> bool:
    nickname = message.guild.me.nick if message.guild and message.guild.me else None
    return any(calls_by_name(message.content, each) for each in (name, nickname or ""))


def _is_direct(channel: "discord.abc.MessageableChannel") -> bool:
    return channel.type is discord.ChannelType.private


def _her_role(message: discord.Message, her_id: int) -> int | None:
    """A server gives a bot a role of the same name, and people pick it by mistake."""
    roles = message.guild.roles if message.guild else ()
    return next((role.id for role in roles if role.tags and role.tags.bot_id == her_id), None)


def audience_of(channel: "discord.abc.MessageableChannel", author_id: int) -> str:
    if _is_direct(channel):
        return private(account_of(author_id))
    is_public_thread = isinstance(channel, discord.Thread) and not channel.is_private()
    place = channel.parent if isinstance(channel, discord.Thread) and is_public_thread else channel
    if isinstance(place, discord.abc.GuildChannel) and _is_open_to_all(place):
        return room(server_of(place.guild.id))
    return room(conversation_of(channel.id))


def _is_open_to_all(channel: discord.abc.GuildChannel) -> bool:
    """An age limit, or one role or person who is shut out, closes a channel to someone."""
    everyone = channel.permissions_for(channel.guild.default_role)
    shuts_out = any(
        False in (overwrite.view_channel, overwrite.read_message_history)
        for overwrite in channel.overwrites.values()
    )
    is_restricted = shuts_out or getattr(channel, "nsfw", False)
    return everyone.view_channel and everyone.read_message_history and not is_restricted


def may_read_history(channel: object) -> bool:
    """Ask first: Discord bans an address that makes too many refused requests."""
    place = channel.parent if isinstance(channel, discord.Thread) else channel
    if not (isinstance(place, discord.abc.GuildChannel) and place.guild.me):
        return True
    may = place.permissions_for(place.guild.me)
    return may.view_channel and may.read_message_history
