"""Skills in a server: commands, moderation rules and actions."""

from hexflow.schemas.control import command_event
from hexflow.schemas.servers import HouseRules
from tests.fakes.discord_community import Community
from tests.fakes.discord_server import BOB, GENERAL, GUILD, STAFF
from tests.features.skills.test_skills import install, skill
from tests.harness import soon

COMMAND = "COMMAND = True"


async def test_a_command_needs_no_mention_and_acts_within_the_askers_rights(hex, discord, live):
    Community(discord)
    await install(hex, "wave", skill("return discord_react('👋') or 'Waved.'", COMMAND))
    await install(hex, "vote", skill("return discord_poll(text, ['a', 'b']) or 'Vote!'", COMMAND))
    await live()

    discord.say(BOB, GENERAL, "!wave")
    await soon(lambda: any("Waved." in text for text in discord.shown(GENERAL)))
    assert discord.sent("PUT .*/reactions/.*")

    discord.say(BOB, GENERAL, "!vote Lunch?")
    await soon(
        lambda: any("Create Polls permission, which you" in t for t in discord.shown(GENERAL))
    )
    assert not [r for r in discord.sent("POST .*/messages") if r.body.get("poll")]


async def test_a_rule_only_flags(hex, discord, live):
    Community(discord)
    await install(hex, "shouting")
    rules = HouseRules(server=f"discord:guild:{GUILD}", flags_in=str(STAFF))
    await hex.submit(command_event(rules, key=rules.server, at=hex.engine.hub.now()))
    await hex.settle()
    await live()

    discord.say(BOB, GENERAL, "WHERE HAS EVERYBODY GONE NOW")

    await soon(lambda: discord.shown(STAFF))
    assert "shouting" in discord.shown(STAFF)[0]
    assert not discord.sent("DELETE .*")
