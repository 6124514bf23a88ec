"""What the bot lacks for what she is asked to do: intents, and permissions in each channel."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import discord

from hexflow.connectors.bots.service import Remark
from hexflow.connectors.discord.account import invite_link
from hexflow.connectors.discord.cast import OfferedCharacters
from hexflow.home.settings import DiscordSettings
from hexflow.schemas.servers import HouseRules

Channel = discord.abc.GuildChannel

_MOST_NAMED = 20
_LABELS = {"moderate_members": "Timeout Members", "send_polls": "Create Polls"}
_OPTIONAL = "Optional: "


@dataclass(frozen=True)
class Server:
    name: str
    me: discord.Member
    rules: HouseRules
    channels: Sequence[Channel]
    thread_homes: Mapping[str, int]
    """The channel of each thread that the rules name."""
    unseen: Sequence[str]
    """The ids in the rules that are of no channel which she can see."""
    listens: frozenset[str]
    """By its admins' choice, or the owner's."""


class _Permission(NamedTuple):
    flag: str
    purpose: str
    is_required: bool = False


def missing_intents(
    intents: discord.Intents, servers: Sequence[Server], settings: DiscordSettings
) -> Iterator[Remark]:
    following = [s.name for s in servers if s.rules.listens or s.rules.chime or s.rules.flags_in]
    following += ["discord.channels"] if settings.channels else []
    greeting = [s.name for s in servers if s.rules.greets_in]
    uses: tuple[tuple[bool, str, str, list[str]], ...] = (
        (
            intents.message_content,
            "Message Content",
            "to hear her name, follow the talk, flag messages, and post under a character's name",
            following,
        ),
        (intents.members, "Server Members", "to greet members and notice new roles", greeting),
        (intents.presences, "Presence", "to notice games", []),
    )
    for is_on, label, purpose, wanted_by in uses:
        if not is_on:
            asked = f", and {_listed(wanted_by)} asked for that" if wanted_by else ""
            yield Remark(
                not wanted_by,
                f"{'' if wanted_by else _OPTIONAL}The {label} intent is off. She needs it "
                f"{purpose}{asked}. Switch it on under Bot in the Developer Portal, and "
                "restart her.",
            )


def missing_permissions(
    server: Server, offered: OfferedCharacters, application_id: int
) -> Iterator[Remark]:
    """One line for each permission and purpose, with the channels that lack it."""
    for number in server.unseen:
        yield Remark(
            False,
            f"{server.name}: /server or /moderation names channel {number}, which is gone or "
            "hidden. Allow her View Channel there, or choose another.",
        )
    lacking: defaultdict[_Permission, list[str]] = defaultdict(list)
    talks_somewhere = False
    for channel in server.channels:
        hers, needs = channel.permissions_for(server.me), list(_needs(server, channel, offered))
        talks_somewhere |= bool(needs) and (hers.send_messages or hers.send_messages_in_threads)
        for need in _lacked(needs, hers):
            lacking[need].append(f"#{channel.name}")
    if not talks_somewhere:
        yield Remark(
            False,
            f"{server.name}: she has View Channel and Send Messages in no channel where she may "
            f"talk. Allow both for her role, or invite her again: {invite_link(application_id)}",
        )
    for need, channels in lacking.items():
        label = _LABELS.get(need.flag, need.flag.replace("_", " ").title().replace(" In ", " in "))
        where = (
            "Edit Channel > Permissions"
            if getattr(server.me.guild_permissions, need.flag)
            else "Server Settings > Roles"
        )
        yield Remark(
            not need.is_required,
            f"{'' if need.is_required else _OPTIONAL}{server.name}: {label} is missing in "
            f"{_listed(channels)}. She needs it {need.purpose}. Allow it for her role under "
            f"{where}.",
        )


def _lacked(needs: list[_Permission], hers: discord.Permissions) -> list[_Permission]:
    """The library reports as missing all that depends on a missing permission."""
    lacked = [need for need in needs if not getattr(hers, need.flag)]
    for first in ("view_channel", "connect"):
        if causes := [need for need in lacked if need.flag == first]:
            return causes
    return lacked


def _needs(server: Server, channel: Channel, offered: OfferedCharacters) -> Iterator[_Permission]:
    rules, number = server.rules, str(channel.id)

    def is_among(ids: Sequence[str] | frozenset[str]) -> bool:
        return any(each == number or server.thread_homes.get(each) == channel.id for each in ids)

    if isinstance(channel, discord.CategoryChannel | discord.StageChannel):
        return
    for place, purpose in ((rules.greets_in, "to greet"), (rules.flags_in, "to post flags")):
        if place == number:
            yield _Permission("view_channel", purpose, is_required=True)
            yield _Permission("send_messages", purpose, is_required=True)
    if is_among(server.listens):
        yield _Permission("view_channel", "to listen", is_required=True)
    can_see, is_chosen = channel.permissions_for(server.me).view_channel, is_among(rules.channels)
    if rules.flags_in and can_see:
        yield _Permission("manage_messages", "for a flag's Delete button")
    if rules.flags_in == number:
        yield _Permission("moderate_members", "for a flag's Time out button")
    # To hide a channel from her is one way to keep her out of it.
    if is_chosen or (can_see and not rules.channels):
        yield from _to_talk(channel, is_chosen=is_chosen, reacts=rules.reacts)
        if offered.character_in(rules, channel.id) != offered.characters.default():
            yield _Permission(
                "manage_webhooks", "to post under the character's own name and picture"
            )


def _to_talk(channel: Channel, *, is_chosen: bool, reacts: bool) -> Iterator[_Permission]:
    is_forum = isinstance(channel, discord.ForumChannel)
    yield _Permission("view_channel", "to read", is_chosen)
    if not is_forum:
        yield _Permission("send_messages", "to answer", is_chosen)
    yield _Permission("read_message_history", "to catch up, and to reply to a message", is_chosen)
    if reacts:
        yield _Permission("add_reactions", "for her emoji")
    if isinstance(channel, discord.VoiceChannel):
        yield _Permission("connect", "for calls")
        yield _Permission("speak", "for calls")
    else:
        yield _Permission(
            "send_messages_in_threads", "to answer in threads", is_chosen and is_forum
        )


def _listed(names: Sequence[str]) -> str:
    more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(names[:_MOST_NAMED]) + more
