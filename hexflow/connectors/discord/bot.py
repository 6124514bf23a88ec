"""The bot: it logs in, puts its parts together, and tells how it is doing."""

import logging
from collections.abc import Callable
from functools import partial

import discord
from discord.gateway import DiscordWebSocket

from hexflow.backoff import restarts
from hexflow.connectors.bots.consent import Consents, with_consent
from hexflow.connectors.bots.context import BotContext
from hexflow.connectors.bots.delivery import DeliveryLoop
from hexflow.connectors.discord import failures
from hexflow.connectors.discord.account import BAD_TOKEN, api_base
from hexflow.connectors.discord.admin import add_server_commands
from hexflow.connectors.discord.approval import offer_approval
from hexflow.connectors.discord.calls.commands import take_calls
from hexflow.connectors.discord.cast import Cast, OfferedCharacters
from hexflow.connectors.discord.client import DiscordClient
from hexflow.connectors.discord.commands import command_tree, publish
from hexflow.connectors.discord.consent import AGREED, NOT_AGREED, ConsentButtons
from hexflow.connectors.discord.dispatcher import follow_channels
from hexflow.connectors.discord.failures import explain, is_transient
from hexflow.connectors.discord.flagging import flag_messages
from hexflow.connectors.discord.gateway import IntentRefused, stay_connected
from hexflow.connectors.discord.intents import application_flags, intents_for
from hexflow.connectors.discord.members import watch_members
from hexflow.connectors.discord.moderation import add_moderation_commands
from hexflow.connectors.discord.names import account_of
from hexflow.connectors.discord.owner_notices import send_owner_notices
from hexflow.connectors.discord.privacy import explain_privacy
from hexflow.connectors.discord.reactions import exchange_reactions
from hexflow.connectors.discord.removal import watch_for_removal
from hexflow.connectors.discord.reply_rules import screen_replies
from hexflow.connectors.discord.rules import Rulebook
from hexflow.connectors.discord.server_rooms import record_rooms
from hexflow.connectors.discord.session import BotSession
from hexflow.connectors.discord.skill_actions import act_for_skills
from hexflow.connectors.discord.status import show_mood
from hexflow.connectors.discord.takes import offer_takes
from hexflow.connectors.discord.transport import DiscordTransport
from hexflow.connectors.discord.webhook_profiles import WebhookProfiles
from hexflow.connectors.tasks import Background
from hexflow.errors import HexflowError
from hexflow.home.addresses import host_of
from hexflow.home.settings import DiscordSettings

NO_INTENT = (
    "Discord: the Message Content intent is off, so she reads only direct messages and mentions. "
    "To change that, switch it on at the Bot page of the Developer Portal, and restart."
)

ABILITIES: tuple[Callable[[BotSession], None], ...] = (
    follow_channels,
    add_server_commands,
    add_moderation_commands,
    flag_messages,
    screen_replies,
    record_rooms,
    watch_for_removal,
    act_for_skills,
    exchange_reactions,
    show_mood,
    watch_members,
    take_calls,
    offer_approval,
    offer_takes,
    send_owner_notices,
    explain_privacy,
)


class DiscordBot:
    def __init__(self, context: BotContext, settings: DiscordSettings) -> None:
        self.condition = "connecting"
        self._context = context
        self._settings = settings
        self._say = context.say
        self._last_line = ""
        self._refused: set[int] = set()
        self._has_told_of_intent = False

    async def run(self) -> None:
        """Serve until cancelled, or until Discord refuses the bot for good."""
        # The library logs what people said, and tracebacks for every lost connection.
        logging.getLogger("discord").setLevel(logging.CRITICAL)
        discord.http.Route.BASE = api_base(self._settings.api_url)
        async for _ in restarts(failures.FIRST_DELAY, failures.LONGEST_DELAY):
            try:
                await self._serve()
            except Exception as error:
                if not is_transient(error):
                    self._report(_permanent(error))
                    return
                self._report(_unreachable(discord.http.Route.BASE))

    async def _serve(self) -> None:
        if self._settings.token is None:
            raise HexflowError("The Discord bot has no token. Run `hexflow setup`.")
        token = self._settings.token.get_secret_value()
        intents = intents_for(await application_flags(token))
        if intents.value in self._refused:
            intents = intents_for(discord.ApplicationFlags())
        if not intents.message_content and not self._has_told_of_intent:
            self._say(NO_INTENT)
            self._has_told_of_intent = True
        client = DiscordClient(intents, self._say)
        tasks = Background(lambda error: self._say(f"Discord: a step failed: {explain(error)}."))
        try:
            await client.login(token)
            self._assemble(client, tasks)
            await stay_connected(client, self._settings.gateway_url, self._lost)
        except IntentRefused:
            # An intent was switched off just now, or the flags are wrong. The next try asks again.
            if intents == intents_for(discord.ApplicationFlags()):
                raise
            self._refused.add(intents.value)
            self.condition = "connecting"
        finally:
            await tasks.cancel()
            await client.shut_down()

    def _assemble(self, client: DiscordClient, tasks: Background) -> None:
        if (her := client.user) is None:
            raise HexflowError(BAD_TOKEN)
        hub, say = self._context.hub, self._say
        owner = account_of(self._settings.owner_id) if self._settings.owner_id else ""
        consents = Consents(hub, agreed=AGREED, not_agreed=NOT_AGREED, owner=owner)
        characters, rulebook = self._context.characters, Rulebook(hub)
        cast = Cast(OfferedCharacters(characters, self._settings.characters), rulebook)
        profiles = WebhookProfiles(client, characters, self._context.picture)
        transport = DiscordTransport(client, profiles, ConsentButtons(consents))
        delivery = DeliveryLoop(transport, hub, tasks, say)
        tree = command_tree(client, with_consent(self._context.commands, consents), cast)
        session = BotSession(
            self._context,
            self._settings,
            client,
            her.id,
            tasks,
            consents,
            transport,
            delivery,
            rulebook,
            tree,
            cast,
        )
        client.add_view(transport.consent_buttons)
        for event in ("connect", "resumed"):
            client.on(event, partial(self._connected, her.name))
        for add_ability in ABILITIES:
            add_ability(session)
        tasks.start(delivery.run())
        tasks.start(publish(tree, say))

    def _connected(self, name: str) -> None:
        self._report(f"Discord: connected as {name}.")
        self.condition = "ok"

    def _lost(self) -> None:
        # Discord asks for a new connection every few hours, so one break is no news.
        if self.condition == "ok":
            self.condition = "connecting"
        else:
            url = self._settings.gateway_url or str(DiscordWebSocket.DEFAULT_GATEWAY)
            self._report(_unreachable(url))

    def _report(self, line: str) -> None:
        if line != self._last_line:
            self._say(line)
        self.condition = self._last_line = line


def _unreachable(url: str) -> str:
    return f"Discord cannot be reached at {host_of(url)}. She keeps trying."


def _permanent(error: Exception) -> str:
    if isinstance(error, discord.LoginFailure):
        return BAD_TOKEN
    if isinstance(error, HexflowError):
        return str(error)
    return f"The Discord bot stopped: {explain(error)}. Run `hexflow doctor`."
