"""Takes the presses of the buttons under her replies, and asks for an edit in a modal."""

from contextlib import suppress
from typing import Any

import discord

from hexflow.connectors.bots.buttons import Action, data_of, parse
from hexflow.connectors.bots.presses import Press, Presses
from hexflow.connectors.bots.transport import Sent
from hexflow.connectors.discord.failures import REQUEST_FAILURES
from hexflow.connectors.discord.interactions import custom_id, shown
from hexflow.connectors.discord.names import account_of
from hexflow.connectors.discord.rate_limit import RateLimit
from hexflow.connectors.discord.rules import talks_in, talks_to
from hexflow.connectors.discord.session import BotSession
from hexflow.connectors.discord.violations import violations_in
from hexflow.errors import HexflowError, UsageError
from hexflow.language.word_list import word_list

NOT_HERE = "This server's rules do not let me talk to you here."
FLAGGED = "That breaks one of this server's rules. Nothing was changed."
TOO_FAST = "I take {limit} a minute from one person. Wait a bit."
TOO_LONG = "Discord's form holds 4,000 characters, and that reply is longer."
_FORM_LIMIT = 4000


def offer_takes(session: BotSession) -> None:
    session.client.on("interaction", _Takes(session).pressed)


class _Takes:
    def __init__(self, session: BotSession) -> None:
        self._session = session
        self._presses = Presses(session.context, session.transport, session.delivery)
        self._asked = RateLimit(60)

    def pressed(self, interaction: discord.Interaction) -> None:
        named = parse(custom_id(interaction))
        if named and (chat := interaction.channel_id):
            under = Sent(str(interaction.message.id)) if interaction.message else None
            press = Press(*named, account_of(interaction.user.id), chat, under, str(interaction.id))
            self._session.tasks.start(self._answer(interaction, press))

    async def _answer(self, interaction: discord.Interaction, press: Press[int]) -> None:
        is_form = interaction.type is discord.InteractionType.modal_submit
        try:
            if press.action is Action.EDIT and not is_form:
                await self._ask_for_words(interaction, press)
                return
            # Discord waits three seconds for a first response. The wish holds even without one.
            with suppress(*REQUEST_FAILURES):
                await interaction.response.defer()
            text = _typed(interaction) if is_form else ""
            if press.asks_for_a_take:
                self._check_rules(interaction, text)
            elif press.action in (Action.PREVIOUS, Action.NEXT):
                rules = self._session.rulebook.of(interaction.guild_id)
                if rules.ignores(press.account, interaction.created_at):
                    raise UsageError(NOT_HERE)
            words = await self._presses.carry_out(press, text)
        except HexflowError as error:
            words = shown(error)
        with suppress(*REQUEST_FAILURES):
            if words and press.action is Action.EDIT and not is_form:
                await interaction.response.send_message(words, ephemeral=True)
            elif words:
                await interaction.followup.send(words, ephemeral=True)

    async def _ask_for_words(self, interaction: discord.Interaction, press: Press[int]) -> None:
        """A modal can only be the first response."""
        take = (await self._presses.admit(press)).counting
        if len(take.data.text) > _FORM_LIMIT:
            raise UsageError(TOO_LONG)
        form = discord.ui.Modal(title="Edit her reply", custom_id=data_of(Action.EDIT, take.id))
        field: discord.ui.TextInput[Any] = discord.ui.TextInput(
            custom_id="text", style=discord.TextStyle.paragraph, default=take.data.text
        )
        form.add_item(discord.ui.Label(text="Her reply", component=field))
        # Or the library would keep it for ever, to route the answer that `pressed` takes.
        form.stop()
        with suppress(*REQUEST_FAILURES):
            await interaction.response.send_modal(form)

    def _check_rules(self, interaction: discord.Interaction, text: str) -> None:
        """A take has her write, as a message does."""
        rules, person = self._session.rulebook.of(interaction.guild_id), interaction.user
        if interaction.channel and not talks_in(rules, interaction.channel):
            raise UsageError(NOT_HERE)
        if word_list(rules.never_says).found_in(text):
            raise UsageError(FLAGGED)
        if person.id == self._session.settings.owner_id:
            return
        if not talks_to(rules, person):
            raise UsageError(NOT_HERE)
        # It would appear as a bot's message, and those are never flagged.
        if rules.flags_in and violations_in(text, rules):
            raise UsageError(FLAGGED)
        if not self._asked.admits((rules.server, person.id), rules.per_minute):
            raise UsageError(TOO_FAST.format(limit=rules.per_minute))


def _typed(interaction: discord.Interaction) -> str:
    data: Any = interaction.data
    return str(data["components"][0]["component"]["value"])
