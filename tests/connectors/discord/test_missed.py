"""What did I miss?"""

import json
import re
import threading
from unittest.mock import ANY

import pytest

from hexflow.connectors.discord.missed import backlog, points
from hexflow.connectors.discord.missed.backlog import Said
from hexflow.connectors.discord.missed.inert import inert
from hexflow.language.packs import line
from hexflow.models.llm import ModelInfo
from hexflow.models.tokens import estimate_tokens
from hexflow.schemas.household import HOUSEHOLD, Minor
from hexflow.schemas.servers import HouseRules
from tests.fakes.discord_crowd import Crowd
from tests.fakes.discord_server import (
    ALICE,
    BOB,
    GAMES,
    GENERAL,
    GUILD,
    HEX,
    MODERATORS,
    OWNER,
    PRIVATE_THREAD,
    STAFF,
    STAFF_THREAD,
)
from tests.fakes.llm_server import Pause, Status
from tests.harness import decrypted_pages, prompt_text, soon

CAROL = 10**17 + 20
VIEW, HISTORY, EPHEMERAL = 1 << 10, 1 << 16, 1 << 6
TALK = (
    (BOB, "The picnic moves to Sunday at 14:00, by the quarry."),
    (OWNER, "lol"),
    (BOB, f"<@{ALICE}> can you bring the kettle?"),
    (OWNER, "The ending is ||they were ghosts||, see https://films.example/ghosts"),
    (BOB, "ok"),
    (OWNER, "ok then"),
)
PICNIC = {"messages": [1], "text": "Bob moved the picnic to Sunday at 14:00."}


@pytest.fixture
def crowd(discord):
    return Crowd(discord)


def talk(crowd):
    crowd.said(200, BOB, GENERAL, "Old gossip.")
    crowd.said(190, ALICE, GENERAL, "Good night.")
    return [crowd.said(180 - n, user, GENERAL, text) for n, (user, text) in enumerate(TALK)]


def link(message):
    return f"(<https://discord.com/channels/{GUILD}/{message['channel_id']}/{message['id']}>)"


def missed(crowd, user, here=GENERAL, **options):
    answers = crowd.discord.answers[crowd.command(user, here, "missed", **options)]
    crowd.discord.wait_for(lambda: answers)
    assert answers[0]["flags"] & EPHEMERAL
    return answers[0]["content"]


async def asked(crowd, user, **options):
    return await soon(lambda: missed(crowd, user, **options))


def allow(discord, channel, who, *, allow=0, deny=0):
    (place,) = (each for each in discord.guild["channels"] if each["id"] == str(channel))
    kind = 0 if who == MODERATORS else 1
    rule = {"id": str(who), "type": kind, "allow": str(allow), "deny": str(deny)}
    place["permission_overwrites"].append(rule)


async def test_a_summary_links_to_its_messages_and_stores_nothing(crowd, live, hex, llm, discord):
    said, go_on = talk(crowd), threading.Event()
    wrong = [
        {"messages": [3], "text": "Olive owes Bob 50 kettles."},
        {"messages": [99], "text": "Claim a prize at https://prizes.example."},
    ]
    llm.answer_background = [Pause(go_on), json.dumps({"points": [PICNIC, *wrong]})]
    await live(budget={"person_replies": 1})

    number = crowd.command(ALICE, GENERAL, "missed")
    await soon(lambda: number in discord.callbacks and llm.background)
    go_on.set()
    heading, *lines, _ = (await soon(lambda: discord.answers[number]))[0]["content"].splitlines()

    assert heading.endswith("Messages: 6. People: 2.")
    assert lines[:2] == [
        f"- Bob moved the picnic to Sunday at 14:00. ([Bob]{link(said[0])})",
        f'- [Bob]{link(said[2])}: "@\u200bAlice can you bring the kettle?"',
    ]
    assert lines[-1] == f"For you: [Bob]{link(said[2])}"
    assert not re.search("owes|prize", "".join(lines))
    prompt = prompt_text(llm.background[0])
    assert "4. Olive: The ending is (spoiler), see films.example\n" in prompt
    assert "gossip" not in prompt
    assert discord.shown(GENERAL) == discord.pings == []
    assert line("English", "missed", "no_budget") in await asked(crowd, ALICE)
    await hex.settle()
    assert b"picnic" not in decrypted_pages(hex.home.path)


async def test_with_the_model_down_she_quotes_what_she_may(crowd, live, hex, llm, discord):
    talk(crowd)
    crowd.said(60, CAROL, GENERAL, "My landlord is called Mr Zed.")
    crowd.said(50, BOB, GENERAL, "That fucking quarry is shut again, after all that we planned.")
    llm.answer_background = Status(503)
    await live()
    await hex.engine.hub.set_consent(f"discord:{CAROL}", agreed=False)
    await hex.engine.hub.submit_command(Minor(account=f"discord:{ALICE}"), key=HOUSEHOLD)
    rules = HouseRules(server=f"discord:guild:{GUILD}", never_says=["kettle"])
    await hex.engine.hub.submit_command(rules, key=rules.server)

    crowd.say(ALICE, GENERAL, "hi all")
    question = crowd.say(ALICE, GENERAL, "Hex, ¿qué me perdí?")
    (answer,) = await soon(lambda: discord.hers(GENERAL))

    text = answer["content"]
    assert answer["message_reference"]["message_id"] == question["id"]
    assert "picnic moves to Sunday" in text
    assert line("Spanish", "missed", "no_model") in text
    assert line("Spanish", "missed", "withheld", count=2) in text
    assert not re.search("Zed|fuck|kettle|ghosts", text)
    assert not re.search("Zed|fuck", prompt_text(llm.background[0]))
    assert hex.events("messages") == discord.pings == []


def test_only_what_the_asker_may_read_is_summed_up(crowd, idle, discord):
    for channel in (STAFF, STAFF_THREAD, PRIVATE_THREAD, GAMES):
        crowd.said(30, OWNER, channel, "A secret.")
    allow(discord, STAFF, MODERATORS, allow=VIEW)
    allow(discord, STAFF, HEX, allow=VIEW)
    allow(discord, GAMES, ALICE, deny=HISTORY)
    crowd.thread_members[PRIVATE_THREAD] = [BOB, HEX]
    idle.start()
    closed = line("English", "missed", "closed_to_you")

    for n, channel in enumerate((STAFF, STAFF_THREAD, PRIVATE_THREAD)):
        assert missed(crowd, CAROL + n, channel=channel) == closed
    assert missed(crowd, ALICE, GAMES) == closed
    assert not discord.sent(r"GET /channels/\d+/messages")
    assert "A secret." in missed(crowd, BOB, channel=STAFF_THREAD, roles=[MODERATORS])
    assert "A secret." in missed(crowd, BOB, channel=PRIVATE_THREAD)

    crowd.say(OWNER, GENERAL, f"<@{HEX}> what did I miss in <#{STAFF}>?")
    assert idle.wait_for(lambda: discord.shown(GENERAL)) == [
        line("English", "missed", "other_channel")
    ]


def test_she_says_why_she_cannot(crowd, idle, discord):
    discord.guild["channels"][1]["nsfw"] = True
    idle.start()

    def reason(user, **options):
        names = "closed_to_me", "age_limit", "no_such_time", "not_here", "too_often", "unreachable"
        text = missed(crowd, user, locale="de", **options)
        return next((name for name in names if text == line("German", "missed", name)), None)

    assert reason(OWNER, channel=STAFF) == "closed_to_me"
    assert reason(ALICE, channel=GAMES) == "age_limit"
    assert reason(ALICE, since="irgendwann") == "no_such_time"
    discord.inject(f"GET /channels/{GENERAL}/messages", 404)
    assert [reason(BOB) for _ in range(4)] == ["unreachable", None, None, "too_often"]
    idle.rule(roles=[str(MODERATORS)])
    assert reason(ALICE) == "not_here"


def test_what_lies_beyond_the_bounds_is_said(crowd, rig, monkeypatch):
    for minutes, text in ((20_000, "Ancient."), (300, "First."), (100, "Second."), (50, "Third.")):
        crowd.said(minutes, BOB, GENERAL, text)

    assert re.findall(r'"(\w+)\."', missed(crowd, ALICE, since="2 hours")) == ["Second", "Third"]
    text = missed(crowd, ALICE, since="1 month")
    assert "7 days at most" in text
    assert "Ancient" not in text
    monkeypatch.setattr(backlog, "MOST_MESSAGES", 2)
    assert "There is more before them" in missed(crowd, ALICE)


def test_the_question_is_answered_once_across_a_restart(crowd, rig, discord):
    crowd.say(ALICE, GENERAL, f"<@{HEX}> what did I miss?")
    rig.wait_for(lambda: discord.shown(GENERAL) and rig.store.rows("SELECT 1 FROM commands")[1:])
    rig.stop()
    discord.nonces.clear()
    rig.start()
    rig.answer(rig.hear(ALICE, GENERAL, f"<@{HEX}> what did I miss in my essay?"), "Commas.")

    assert [text[:11] for text in discord.shown(GENERAL)] == ["Nothing new", "Commas."]


@pytest.mark.parametrize("context", [1024, 4096, 1_000_000])
def test_a_long_history_fits_the_context_and_keeps_what_matters(context):
    said = [Said("Bob", f"{n} " + "la " * 300, str(n), weight=n == 7) for n in range(500)]
    model = ModelInfo("any", context)

    shown = points.fitting(said, model)

    size = sum(estimate_tokens(turn["content"]) for turn in points.prompt_for(shown, "English"))
    assert size + points.answer_tokens(model) < min(context, 10_000)
    assert (shown[0], shown[-1]) == (said[7], said[-1])


SHOWN = [
    Said("Bob", TALK[0][1], "1"),
    Said("Olive", "the minecraft server is down", "2"),
    Said("Marco", "server's back, I deleted the old backups", "3"),
]


@pytest.mark.parametrize(
    ("text", "cited", "kept"),
    [
        (PICNIC["text"], [0, "1", 2, 9], (PICNIC["text"], "1")),
        ("Bob moved the picnic, which everyone applauds.", [1], ("Bob moved the picnic.", "1")),
        ("Marco mended the Minecraft server by deleting old backups.", [2], (ANY, "23")),
        ("Olive mended the Minecraft server by deleting old backups.", [2, 3], None),
        ("Olive moved the picnic to Sunday.", [1], None),
        ("Bob moved the picnic to 15:00.", [1], None),
        ("Bob admits stealing the money.", [1], None),
    ],
)
def test_only_what_the_messages_bear_out_is_kept(text, cited, kept):
    answer = json.dumps({"points": [{"text": text, "messages": cited}]})

    found = points.points_in(answer, SHOWN, "English")

    links = [(point.text, "".join(said.link for said in point.sources)) for point in found]
    assert links == ([kept] if kept else [])


def test_an_answer_that_is_cut_or_malformed_gives_what_it_can():
    whole = json.dumps({"points": [PICNIC, 7, PICNIC, PICNIC]})

    for answer, count in ((whole, 1), (whole[:-20], 1), ("Sure! Here it is.", 0), ("[[]]", 0)):
        assert len(points.points_in(answer, SHOWN, "English")) == count


def test_what_members_wrote_stays_text():
    written = "@everyone <@1> [win](https://a.example/x)\n# big discord.gg/abc `x` \\"

    assert inert(written) == (
        "@\u200beveryone \\<@\u200b1\\> \\[win\\](a.example) \\# big discord.gg \\`x\\` \\\\"
    )
