"""What admins choose, and what she does for the moderators."""

import math
from datetime import UTC, datetime, timedelta

import pytest

from hexflow.connectors.discord.admin import LISTENING, NOT_ADMIN, NOT_LISTENING
from hexflow.connectors.discord.flagging import MOST_FLAGS
from hexflow.connectors.discord.violations import violations_in
from hexflow.schemas.servers import HouseRules
from tests.fakes.discord_community import (
    ADMINS,
    ARTISTS,
    CONTENT_INTENT,
    MEMBERS_INTENT,
    PRESENCE_INTENT,
    Community,
)
from tests.fakes.discord_server import ALICE, BOB, GAMES, GENERAL, HEX, MODERATORS, OWNER, STAFF

PRIVILEGED = MEMBERS_INTENT | PRESENCE_INTENT | CONTENT_INTENT


@pytest.fixture
def server(idle):
    community = Community(idle.discord)
    idle.start()
    return community


@pytest.fixture
def flag(server, discord, idle):
    """Bob has used a listed word, and Alice is a moderator."""
    server.roles[ALICE] = [MODERATORS]
    idle.rule(flags_in=str(STAFF), words=("scam*",))
    discord.say(BOB, GENERAL, "Zanzibar scammers unite @everyone")
    return discord.wait_for(lambda: discord.hers(STAFF))[0]


def test_only_admins_and_her_owner_choose(idle):
    server = Community(idle.discord)
    idle.discord.guild["owner_id"] = str(HEX)
    server.roles[ALICE] = [ADMINS]
    idle.start()

    assert server.run(BOB, "server chime", percent=90) == NOT_ADMIN
    assert server.run(BOB, "moderation show") == NOT_ADMIN
    server.run(ALICE, "server channel", channel=GAMES)
    server.run(ALICE, "server channel", channel=GENERAL)
    server.run(ALICE, "server channel", channel=GAMES, chosen=False)
    server.run(OWNER, "server role", role=ARTISTS)
    server.run(OWNER, "server rate", per_minute=3)
    idle.stop()
    idle.start()

    assert server.run(ALICE, "server show").splitlines()[:5] == [
        f"Talks in: <#{GENERAL}>",
        f"Talks to: <@&{ARTISTS}>",
        "Stores all talk in: no channel",
        "Rate limit: 3 a minute for one person",
        "Chimes in: never",
    ]


def test_she_listens_only_in_a_channel_that_she_has_told(server, discord):
    discord.inject(f"POST /channels/{GAMES}/messages", 403)

    assert "so I do not listen there" in server.run(OWNER, "server listen", channel=GAMES)
    for _ in range(2):
        assert f"all talk in: <#{GENERAL}>\n" in server.run(OWNER, "server listen", channel=GENERAL)
    server.run(OWNER, "server listen", channel=GENERAL, on=False)
    assert discord.shown(GENERAL) == [LISTENING, NOT_LISTENING]


@pytest.mark.parametrize("on", [set(), {MEMBERS_INTENT}, {PRESENCE_INTENT, CONTENT_INTENT}])
def test_one_login_asks_for_the_privileged_intents_that_are_on(idle, on):
    Community(idle.discord).switched_on = on
    idle.start()

    assert [intents & PRIVILEGED for intents in idle.discord.logins] == [sum(on)]


def test_she_runs_without_them_if_the_flags_are_wrong(idle):
    Community(idle.discord)
    idle.discord.message_content = False
    idle.start()

    assert [intents & PRIVILEGED for intents in idle.discord.logins] == [PRIVILEGED, 0]


def test_she_greets_a_member_once_they_are_in_and_pings_nobody(server, discord):
    server.run(OWNER, "server greet", channel=GAMES, text="{member} is in {server}! {x} @everyone")
    server.tell("GUILD_MEMBER_ADD", BOB, pending=True)
    server.tell("GUILD_MEMBER_ADD", OWNER)
    discord.wait_for(lambda: discord.shown(GAMES))
    server.tell("GUILD_MEMBER_UPDATE", BOB, pending=False)
    discord.wait_for(lambda: discord.shown(GAMES)[1:])

    assert discord.shown(GAMES) == [f"<@{u}> is in The Cave! {{x}} @everyone" for u in (OWNER, BOB)]
    assert discord.pings == []


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("the class passed", []),
        ("You A**S**S!", ["the listed word ||ass||"]),
        ("ＦＲＥＥ   ni\u200btro", ["the listed word ||free nitro||"]),
        ("这是诈骗吧", ["the listed word ||诈骗||"]),
        ("a" * 4000, []),
        ("see https://example.org", []),
        ("join Discord.gg/abc", ["an invite"]),
        ("<@1> <@!1> <@2>", []),
        ("<@1> <@&1> @here", ["3 mentions"]),
    ],
    ids=lambda value: str(value)[:20],
)
def test_what_breaks_a_rule(text, found):
    words = ("ass", "free nitro", "诈骗", "(a+)+$")
    rules = HouseRules(server="s", words=words, links="invites", mentions=3)

    assert violations_in(text, rules) == found


def test_a_flag_quotes_nothing_pings_nobody_and_does_nothing(flag, server, discord, idle):
    (said,) = discord.channels[GENERAL]

    assert flag["content"].endswith(f"/{said['id']} by <@{BOB}>: the listed word ||scam*||.")
    assert "Zanzibar" not in str(discord.requests)
    assert (discord.pings, server.timeouts, idle.heard()) == ([], {}, [])


def test_repeats_are_flagged_but_do_not_flood_the_moderators(server, discord):
    assert "every message" in server.run(OWNER, "moderation rules", repeats=1)
    server.run(OWNER, "moderation rules", repeats=3, links="all")
    server.run(OWNER, "moderation channel", channel=STAFF)
    discord.wait_for(lambda: any("moderators' channel" in line for line in discord.shown(STAFF)))

    def flags():
        return [line for line in discord.shown(STAFF) if line.startswith("Flagged")]

    for _ in range(12):
        discord.say(BOB, GENERAL, "buy now")
    discord.say(ALICE, GENERAL, "https://example.org")
    discord.wait_for(lambda: len(flags()) > MOST_FLAGS)

    assert sorted(line.rpartition(": ")[2] for line in flags()) == [
        "a link.",
        *(f"the same message {n} times in a minute." for n in range(3, 3 + MOST_FLAGS)),
    ]


def test_an_edit_is_flagged_once(flag, discord):
    discord.say(BOB, GAMES, "harmless")
    for said in (*discord.channels[GENERAL], *discord.channels[GAMES]):
        place = {"guild_id": discord.guild["id"], "member": discord.guild["members"][1]}
        discord.emit("MESSAGE_UPDATE", said | place | {"content": "a scam"})

    (second,) = discord.wait_for(lambda: discord.shown(STAFF)[1:])
    assert f"/{GAMES}/" in second


def test_a_moderators_buttons_act_even_after_a_restart(flag, server, discord, idle):
    idle.stop()
    idle.start()

    assert server.press(ALICE, flag, "Time out") == f"Timed out for 10 min by <@{ALICE}>."
    assert server.press(ALICE, flag, "Delete") == f"Deleted by <@{ALICE}>."
    assert server.press(ALICE, flag, "Delete") == "The message was already gone."
    assert server.press(ALICE, flag, "Dismiss") == f"Dismissed by <@{ALICE}>."
    left = datetime.fromisoformat(server.timeouts[BOB]) - datetime.now(UTC)
    assert timedelta(minutes=5) < left <= timedelta(minutes=10)
    assert (discord.channels[GENERAL], discord.pings) == ([], [])
    assert len(flag["content"].splitlines()) == 5
    logged = server.run(ALICE, "moderation log").splitlines()
    assert [line.split()[2] for line in logged] == ["dismissed", "deleted", "timed"]


def test_the_buttons_need_the_permission_and_the_rank(flag, server, discord):
    server.roles[ALICE] = [ADMINS]
    for label in ("Delete", "Time out", "Dismiss"):
        assert "Nothing was done: you need" in server.press(ALICE, flag, label)
    server.roles[ALICE] = server.roles[BOB] = [MODERATORS]
    for label in ("Delete", "Time out"):
        assert "must be above theirs" in server.press(ALICE, flag, label)
    del server.roles[BOB]

    assert "left the server" in server.press(ALICE, flag, "Time out")
    assert not discord.sent("(DELETE|PATCH) .*")


def test_a_refusal_by_discord_is_not_reported_as_done(flag, server, discord):
    discord.inject("(DELETE /channels|PATCH /guilds)/.*", 403, times=math.inf)

    for label in ("Delete", "Time out"):
        assert server.press(ALICE, flag, label).startswith("Nothing was done: Discord refused.")
    assert len(flag["content"].splitlines()) == 1
