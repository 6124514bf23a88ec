"""What the bot's features share."""

from dataclasses import dataclass

import discord
from discord import app_commands

from hexflow.connectors.bots.reception import Reception
from hexflow.connectors.discord.client import Client
from hexflow.connectors.discord.consent import Consents
from hexflow.connectors.discord.courier import Courier
from hexflow.connectors.discord.rules import Rulebook
from hexflow.connectors.discord.tasks import Tasks
from hexflow.home.settings import DiscordSettings


@dataclass(frozen=True)
class Stage:
    reception: Reception
    settings: DiscordSettings
    client: Client
    her_id: int
    tasks: Tasks
    consents: Consents
    courier: Courier
    rulebook: Rulebook
    tree: app_commands.CommandTree[discord.Client]
