"""`/moderation forget`: erases what she remembers of one person in one server."""

import asyncio
import re
from collections import deque
from contextlib import suppress

import discord
from discord import app_commands

from hexflow.connectors.discord.failures import REQUEST_FAILURES
from hexflow.connectors.discord.interactions import answer_privately, button, custom_id
from hexflow.connectors.discord.moderator_rights import moderator_over
from hexflow.connectors.discord.names import account_of, channel_of, conversation_of, server_of
from hexflow.connectors.discord.session import BotSession
from hexflow.memory.forgetting import ForgetPlan
from hexflow.memory.server_forgetting import plan_member
from hexflow.schemas.event import Event, derive_id
from hexflow.schemas.servers import ModeratorAction
from hexflow.schemas.topics import ASIDES, HISTORY, STORED_TOPICS
from hexflow.schemas.transient import Aside

NOTHING = "I remember nothing of <@{user_id}> from this server."
QUESTION = (
    "Erase {summary} for good? That is what <@{user_id}> said in this server, and what came of "
    "it. What they said in direct messages and other servers stays, and so does the channel's "
    "history on Discord."
)
_BUTTON = re.compile(r"forget:(\d+)")


def add_forgetting(session: BotSession, group: app_commands.Group) -> None:
    eraser = _Eraser(session)
    session.client.on("message", eraser.note)
    session.client.on("interaction", eraser.pressed)

    @group.command(description="Erase what she remembers of someone from this server.")
    @app_commands.describe(person="Or their id, if they have left.")
    async def forget(interaction: discord.Interaction, person: discord.User) -> None:
        await answer_privately(interaction, eraser.ask(interaction, person.id))


class _Eraser:
    def __init__(self, session: BotSession) -> None:
        self._session = session
        self._hub = session.context.hub
        self._lately: deque[tuple[int, int, int, int]] = deque(maxlen=ASIDES.ring)
        """Server, author, channel and message, of all that may still be passing talk."""

    def note(self, message: discord.Message) -> None:
        if message.guild and not message.author.bot:
            where = message.channel.id, message.id
            self._lately.append((message.guild.id, message.author.id, *where))

    def pressed(self, press: discord.Interaction) -> None:
        if found := _BUTTON.fullmatch(custom_id(press)):
            self._session.tasks.start(answer_privately(press, self._erase(press, int(found[1]))))

    async def ask(self, interaction: discord.Interaction, user_id: int) -> str:
        """It gives numbers alone: a moderator may not be able to read every channel."""
        _, plan = await self._plan(interaction, user_id)
        if not plan.erasure().ids:
            return NOTHING.format(user_id=user_id)
        question = QUESTION.format(summary=plan.summary(), user_id=user_id)
        with suppress(*REQUEST_FAILURES):
            view = button("Erase", f"forget:{user_id}")
            await interaction.followup.send(question, view=view, ephemeral=True)
        return ""

    async def _erase(self, press: discord.Interaction, user_id: int) -> str:
        """It is planned afresh, since more may have been said while the question stood."""
        moderator, plan = await self._plan(press, user_id)
        if not plan.erasure().ids:
            return NOTHING.format(user_id=user_id)
        done = ModeratorAction(
            by=account_of(moderator.id),
            action="forget",
            about=account_of(user_id),
            detail=plan.summary(),
        )
        self._drop_passing_talk(moderator.guild.id, user_id)
        entry = self._session.rulebook.entry(moderator.guild.id, done)
        await self._hub.forgetter.carry_out(plan, entry)
        gone = {message.id for message in plan.messages}
        for channel_id in filter(None, {channel_of(message.key) for message in plan.messages}):
            self._session.delivery.to(channel_id).abandon(gone, are_deleted=True)
        return f"Erased {plan.summary()}."

    async def _plan(
        self, interaction: discord.Interaction, user_id: int
    ) -> tuple[discord.Member, ForgetPlan]:
        moderator = await moderator_over(self._session, interaction, user_id, "manage_messages")
        await self._hub.caught_up(*(topic for topic in STORED_TOPICS if topic is not HISTORY))
        whose = server_of(moderator.guild.id), account_of(user_id)
        return moderator, await asyncio.to_thread(plan_member, self._hub.store, *whose)

    def _drop_passing_talk(self, guild_id: int, user_id: int) -> None:
        for *whose, channel_id, message_id in self._lately:
            if whose == [guild_id, user_id]:
                blank = Aside(source_id=str(message_id), user="", text="")
                blank_id, key = derive_id("forgotten", str(message_id)), conversation_of(channel_id)
                self._hub.pass_on(Event(blank_id, self._hub.now(), key, blank))
