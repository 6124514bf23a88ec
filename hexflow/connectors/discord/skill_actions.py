"""What a skill may do on Discord: only what the person who used it could do there themselves."""

from collections.abc import Sequence
from datetime import timedelta
from functools import partial

import discord

from hexflow.connectors.bots.revisions import id_at_source
from hexflow.connectors.discord.failures import REQUEST_FAILURES, explain
from hexflow.connectors.discord.names import channel_of, user_of
from hexflow.connectors.discord.session import BotSession
from hexflow.errors import HexflowError
from hexflow.features.skills.host_functions import DiscordAction
from hexflow.features.skills.service import Skills
from hexflow.memory.servers import never_said
from hexflow.schemas.talk import Message, is_private

_NEEDS = {
    "react": ("add_reactions", "Add Reactions"),
    "thread": ("create_public_threads", "Create Public Threads"),
    "poll": ("send_polls", "Create Polls"),
}
_POLL_LASTS = timedelta(days=1)


def act_for_skills(session: BotSession) -> None:
    session.context.part(Skills).on_discord = partial(_do, session)


async def _do(session: BotSession, said: Message, actions: Sequence[DiscordAction]) -> None:
    channel_id, user_id = channel_of(said.conversation), user_of(said.account)
    message_id = id_at_source(said.source_id)
    if not (channel_id and user_id and message_id.isdecimal()):
        raise HexflowError("That skill needs a Discord message to act on.")
    channel = session.client.get_partial_messageable(channel_id)
    listed = never_said(session.context.hub.store, said.server)
    if any(listed.found_in(text) for each in actions for text in (each.text, *each.answers)):
        raise HexflowError("That holds a word that I never say in this server.")
    try:
        if not is_private(said.audience):
            await _check_rights(session, channel_id, user_id, actions)
        elif any(action.kind == "thread" for action in actions):
            raise HexflowError("A direct message can have no thread.")
        for action in actions:
            if action.kind == "react":
                await channel.get_partial_message(int(message_id)).add_reaction(action.text)
            elif action.kind == "thread":
                await session.client.http.start_thread_with_message(
                    channel_id, message_id, name=action.text, auto_archive_duration=1440
                )
            else:
                poll = discord.Poll(action.text, _POLL_LASTS)
                for answer in action.answers:
                    poll.add_answer(text=answer)
                await channel.send(poll=poll)
    except REQUEST_FAILURES as error:
        raise HexflowError(f"Discord did not let me: {explain(error)}.") from None


async def _check_rights(
    session: BotSession, channel_id: int, user_id: int, actions: Sequence[DiscordAction]
) -> None:
    place = session.client.get_channel(channel_id)
    if not isinstance(place, discord.abc.GuildChannel | discord.Thread):
        raise HexflowError("I can't tell what you may do in this channel.")
    asker = place.guild.get_member(user_id) or await place.guild.fetch_member(user_id)
    for action in actions:
        right, label = _NEEDS[action.kind]
        for member, who in ((asker, "you"), (place.guild.me, "I")):
            if not getattr(place.permissions_for(member), right):
                raise HexflowError(f"That needs the {label} permission, which {who} lack here.")
