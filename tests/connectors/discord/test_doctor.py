"""What `hexflow doctor` says that the bot lacks."""

from asyncio import to_thread

import pytest

from hexflow.commands.cards import write_character
from hexflow.connectors.discord.account import invite_link
from hexflow.home.config import save_settings
from hexflow.runtime.doctor import checks
from hexflow.schemas.servers import Casting, HouseRules
from tests.fakes.discord_server import APPLICATION, GAMES, GENERAL, GUILD, OWNER, STAFF, TOKEN

_SEND = 1 << 11


@pytest.fixture
def doctor(hex, discord, monkeypatch):
    """The lines on Discord after the first, which names the token."""
    own = [check for check in checks._checks() if check[0] == "discord"]
    monkeypatch.setattr(checks, "_checks", lambda: own)
    settings = {"token": TOKEN, "owner_id": OWNER, "api_url": discord.api_url}
    save_settings(hex.home.config, {f"discord.{key}": value for key, value in settings.items()})

    async def lines():
        found = await to_thread(lambda: list(checks.findings(hex.home)))
        return [(each.ok, each.detail) for each in found[1:]]

    return lines


def invite(guild):
    guild["roles"][0]["permissions"] = invite_link(APPLICATION).rpartition("=")[2]


async def test_a_bot_that_was_invited_by_the_link_lacks_nothing(doctor, hex, discord):
    invite(discord.guild)
    every_intent = 1 << 13 | 1 << 15 | 1 << 19
    discord.application |= {"flags": every_intent, "privacy_policy_url": "https://example.org"}
    bo = Casting(channel="", character=write_character(hex.home, "Bo", "", print), by_owner=True)
    rules = HouseRules(server=f"discord:guild:{GUILD}", characters=[bo])
    await hex.engine.hub.submit_command(rules, key=rules.server)

    assert await doctor() == []


async def test_each_lack_is_named_with_its_place_its_purpose_and_its_remedy(doctor, hex, discord):
    discord.message_content, discord.application["bot_public"] = False, True
    invite(other := discord.add_guild(channels=1))
    denied = {"id": other["id"], "type": 0, "allow": "0", "deny": str(_SEND)}
    other["channels"][0]["permission_overwrites"] = [denied]
    save_settings(hex.home.config, {"discord.characters": ["Bo", "Gone"]})
    bo = write_character(hex.home, "Bo", "", print)
    rules = HouseRules(
        server=f"discord:guild:{GUILD}",
        channels=[str(GAMES), str(STAFF), "404"],
        characters=[Casting(channel=str(GAMES), character=bo, by_owner=False)],
        greets_in=str(GENERAL),
        chime=5,
    )
    await hex.engine.hub.submit_command(rules, key=rules.server)

    lines = await doctor()

    assert [(ok, detail.split(". ")[0]) for ok, detail in lines] == [
        (False, "discord.characters offers 'Gone', but no character is called that"),
        (False, "The Message Content intent is off"),
        (False, "The Server Members intent is off"),
        (True, "Optional: The Presence intent is off"),
        (False, "The Cave: /server or /moderation names channel 404, which is gone or hidden"),
        (True, "Optional: The Cave: Add Reactions is missing in #games"),
        (True, "Optional: The Cave: Send Messages in Threads is missing in #games"),
        (True, "Optional: The Cave: Manage Webhooks is missing in #games"),
        (False, "The Cave: View Channel is missing in #staff"),
        (True, "Optional: Server 1: Send Messages is missing in #room-0"),
        (False, "The application names no privacy policy, which Discord's terms require"),
        (True, "Public Bot is on, so anyone may add her to a server and use your model"),
    ]
    assert lines[7][1].endswith("picture. Allow it for her role under Server Settings > Roles.")
    assert lines[9][1].endswith("answer. Allow it for her role under Edit Channel > Permissions.")


async def test_a_server_that_refuses_does_not_hide_the_others(doctor, discord):
    discord.add_guild()["roles"][0]["permissions"] = "0"
    discord.inject(f"GET /guilds/{GUILD}/channels", 403)

    failures = [detail for ok, detail in await doctor() if not ok]

    assert failures[0] == "The Cave could not be checked: she has no permission."
    assert failures[1].startswith("Server 1: she has View Channel and Send Messages in no channel")
