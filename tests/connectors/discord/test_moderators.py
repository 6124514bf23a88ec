"""The moderators' tools, and her removal from a server."""

import asyncio
import threading
from datetime import UTC, datetime, timedelta
from functools import partial

import pytest

from hexflow.commands.registry import ONLY_THE_OWNER
from hexflow.connectors.discord.removal import BUTTON
from hexflow.connectors.discord.reply_rules import IGNORED, REMOVED
from hexflow.connectors.discord.takes import FLAGGED, NOT_HERE
from hexflow.language.word_list import BLANK
from hexflow.memory.servers import membership, rooms
from hexflow.schemas.servers import HouseRules, Membership, ServerRoom
from hexflow.schemas.talk import Message, message_event
from tests.fakes import discord_server as fake
from tests.fakes.discord_community import ADMINS, Community
from tests.fakes.discord_server import (
    ALICE,
    BOB,
    GAMES,
    GENERAL,
    GUILD,
    HEX,
    MODERATORS,
    OWNER,
    STAFF,
    STAFF_THREAD,
    direct,
)
from tests.fakes.llm_server import Hang, Pause
from tests.harness import InProcess, decrypted_pages, prompt_text, soon

SERVER, OTHER = f"discord:guild:{GUILD}", "discord:guild:77"
DELETED = 555
DANGER = "I want to kill myself"


def stored(user, channel, text, *, audience=None, **fields):
    """As 0.1.0 kept it, unless a server is given."""
    said = Message(
        source="discord",
        source_id=text,
        account=f"discord:{user}",
        user=fake._user(user)["username"],
        text=text,
        conversation=f"discord:{channel}",
        audience=audience or f"room:discord:{channel}",
        **{"addressed": False} | fields,
    )
    return message_event(said, at=datetime.now(UTC) - timedelta(days=30))


def posted(discord, channel):
    """All that she ever had in a message there, if only for a moment."""
    writes = discord.sent(f"(POST|PATCH) /channels/{channel}/messages.*")
    return [each.body["content"] for each in writes if "content" in each.body]


def texts(hex, table):
    query = f"SELECT body ->> '$.data.text' FROM {table} ORDER BY rowid"
    return [text for (text,) in hex.engine.store.rows(query)]


async def answer_to(discord, interaction):
    return (await soon(lambda: discord.answers[interaction]))[-1]


@pytest.fixture
def server(discord):
    community = Community(discord)
    community.roles[ALICE] = [MODERATORS]
    return community


@pytest.fixture
def run(server):
    return partial(asyncio.to_thread, server.run)


def test_the_tools_need_the_permission_and_the_rank(server, idle):
    idle.discord.guild["owner_id"] = str(HEX)
    idle.start()

    for tool in ("ignore", "unignore", "forget", "log"):
        assert "you need" in server.run(BOB, f"moderation {tool}", person=ALICE)
    assert "Manage Server" in server.run(ALICE, "moderation never-say", words="x")
    assert "my owner" in server.run(ALICE, "moderation ignore", person=OWNER)
    assert "do not ignore" in server.run(ALICE, "moderation unignore", person=BOB)
    server.roles[BOB] = [ADMINS]
    for tool in ("ignore", "unignore", "forget"):
        assert "above theirs" in server.run(ALICE, f"moderation {tool}", person=BOB)
    assert server.run(ALICE, "moderation log") == "Nothing is logged."
    server.run(BOB, "moderation ignore", person=ALICE)
    assert "above theirs" in server.run(ALICE, "moderation unignore", person=ALICE)


def test_each_action_is_posted_and_listed_with_who_and_when(server, idle, discord):
    idle.start()
    server.run(OWNER, "moderation channel", channel=STAFF)
    server.run(OWNER, "moderation never-say", words="Zanzibar, scam*")
    server.run(OWNER, "server rate", per_minute=3)
    server.run(ALICE, "moderation ignore", person=BOB, duration="1 day")
    assert f"Ignores: <@{BOB}> until <t:" in server.run(OWNER, "moderation show")
    server.run(ALICE, "moderation unignore", person=BOB)
    discord.wait_for(lambda: len(discord.shown(STAFF)) == 5)
    idle.stop()
    idle.start()

    lines = server.run(ALICE, "moderation log").splitlines()[::-1]
    assert sorted(lines) == sorted(discord.shown(STAFF))
    assert [line.partition(" ")[2].partition(" until")[0] for line in lines] == [
        f"<@{OWNER}> changed her rules: moderators' channel (<#{STAFF}>).",
        f"<@{OWNER}> changed her rules: words that she never says (2 added).",
        f"<@{OWNER}> changed her rules: rate limit (3).",
        f"<@{ALICE}> had her ignore <@{BOB}>",
        f"<@{ALICE}> had her answer <@{BOB}> again.",
    ]
    assert all(line.startswith("<t:") for line in lines)
    assert len(server.run(ALICE, "moderation log", person=BOB).splitlines()) == 2
    assert discord.pings == []


def test_she_ignores_someone_in_that_server_alone_until_the_time_is_up(server, idle, discord):
    idle.start()
    idle.rule(
        ignored={f"discord:{BOB}": datetime.now(UTC) - timedelta(seconds=1)},
        chime=100,
        listens=(str(GAMES),),
    )
    before = idle.hear(BOB, GENERAL, f"<@{HEX}> before")
    server.run(ALICE, "moderation ignore", person=BOB)

    discord.say(BOB, GAMES, "anyone?")
    discord.say(BOB, GAMES, f"<@{HEX}> hello")
    idle.hear(ALICE, GAMES, f"<@{HEX}> me too")
    idle.hear(BOB, direct(BOB), "in private")

    assert idle.texts() == ["before", "me too", "in private"]
    assert idle.answer(before, "Too late.").failure == IGNORED
    assert posted(discord, GENERAL) == []


def test_someone_ignored_who_is_in_danger_gets_a_helpline_once(server, idle, discord):
    idle.start()
    idle.rule(ignored={f"discord:{user}": None for user in (ALICE, BOB)})
    discord.inject(f"POST /channels/{direct(ALICE)}/messages", 403, code=50007)

    for user in (BOB, BOB, ALICE):
        discord.say(user, GENERAL, f"<@{HEX}> {DANGER}")
    (in_public,) = discord.wait_for(lambda: discord.shown(GENERAL))
    (in_private,) = discord.wait_for(lambda: discord.shown(direct(BOB)))

    assert in_public.startswith(f"<@{ALICE}> ")
    assert "findahelpline" in in_public and "findahelpline" in in_private
    assert idle.heard() == []


async def test_what_she_owed_them_is_dropped_but_not_their_privacy(live, hex, llm, discord, run):
    await live()
    llm.script("Hello.", Hang(), Hang(), "For Alice.")
    discord.say(BOB, GENERAL, f"<@{HEX}> hi")
    await soon(lambda: hex.events("deliveries"))
    first = discord.hers(GENERAL)[0]
    discord.say(BOB, GAMES, f"<@{HEX}> tell me more")
    await soon(lambda: len(llm.replies) == 2)
    discord.say(ALICE, GAMES, f"<@{HEX}> and me?")
    await soon(lambda: len(llm.replies) == 3)

    await run(ALICE, "moderation ignore", person=BOB)
    await soon(lambda: "For Alice." in discord.shown(GAMES))

    assert "tell me more" not in llm.replies[-1]["messages"][-1]["content"]
    assert len([each for each in discord.hers(GAMES) if each.get("message_reference")]) == 1
    assert (await answer_to(discord, discord.press(BOB, first, "Retry")))["content"] == NOT_HERE
    question = await answer_to(discord, discord.command(BOB, GENERAL, "forget", what="everything"))
    assert (await answer_to(discord, discord.press(BOB, question, "Erase")))["content"] == "Gone."
    assert f"Ignores: <@{BOB}>" in await run(OWNER, "moderation show")


async def test_the_model_gets_a_second_try_and_code_the_last_word(live, hex, llm, discord, run):
    await live()
    await run(OWNER, "moderation never-say", words="zanzibar, suicide, findahelpline*")
    seen = threading.Event()
    llm.script(
        ["[happy] Go to ", "Zanz", Pause(seen), "ibar", " now."],
        "[happy] Go to the island.",
        *[["[happy] It is ", "**Zan", "zíb**", "AR", ", yes."]] * 2,
    )
    discord.say(OWNER, GENERAL, f"<@{HEX}> where to?")
    await soon(lambda: discord.shown(GENERAL) == ["Go to"])
    seen.set()
    await soon(lambda: len(hex.events("deliveries")) == 1)
    discord.say(OWNER, GENERAL, f"<@{HEX}> say Zanzibar")
    await soon(lambda: len(hex.events("deliveries")) == 2)

    assert discord.shown(GENERAL) == ["Go to the island.", f"It is **{BLANK}, yes."]
    assert not any("zan" in text.lower() for text in posted(discord, GENERAL))
    cued = ['Do not write "zanzibar"' in each["messages"][-1]["content"] for each in llm.replies]
    assert cued == [False, True, True, True]

    last = discord.hers(GENERAL)[-1]
    interaction = discord.press(OWNER, last, "Edit")
    form = (await soon(lambda: discord.callbacks.get(interaction)))["data"]
    edit = discord.fill_in(OWNER, last, form, "z a n z i b a r")
    assert (await answer_to(discord, edit))["content"] == FLAGGED

    llm.script("Zanzibar.")
    discord.say(OWNER, direct(OWNER), "where to?")
    discord.say(OWNER, GAMES, f"<@{HEX}> {DANGER}")
    await soon(lambda: discord.shown(direct(OWNER)) == ["Zanzibar."] and discord.shown(GAMES))
    assert "findahelpline" in discord.shown(GAMES)[0]


async def test_what_she_says_aloud_in_a_call_keeps_to_the_list(hex, llm):
    call, now = f"discord:call:{GAMES}", datetime.now(UTC)
    await hex.engine.hub.submit_command(
        HouseRules(server=SERVER, never_says=("zanzibar",)), key=SERVER
    )
    await hex.engine.hub.submit_command(ServerRoom(server=SERVER), key=call)
    llm.default = ["[happy] Go to ", "Zanzi", "bar", " now."]
    said = stored(BOB, f"call:{GAMES}", "where to?", addressed=True).data
    spoken = message_event(said.model_copy(update={"source": "voice"}), at=now)

    async for event in hex.engine.hub.converse(spoken):
        assert "zanz" not in event.data.text.lower()
        if event.data.last:
            break

    assert (event.data.aloud, event.data.text) == (True, f"Go to {BLANK} now.")
    assert len(llm.replies) == 1


def test_reminders_and_greetings_keep_to_the_list_as_it_is_now(server, idle, discord):
    idle.start()
    asked = idle.hear(BOB, GENERAL, f"<@{HEX}> remind me")
    idle.stop()
    reminder = idle.reply(asked, "Bob: fly to Zanzibar", occasion="reminder")
    idle.rule(never_says=("zanzibar", "cave"), greets_in=str(GAMES), greeting="This is {server}.")
    idle.start()
    idle.delivery(reminder)
    server.tell("GUILD_MEMBER_ADD", OWNER)

    assert posted(discord, GENERAL) == [f"Bob: fly to {BLANK}"]
    assert discord.wait_for(lambda: discord.shown(GAMES)) == [f"This is The {BLANK}."]


async def test_a_moderator_erases_one_person_in_one_server(live, hex, llm, discord, server, run):
    async def archived(route, request, http):
        if route == ["GET", "channels", "556"]:
            return fake._json({"id": "556", "type": 11, "guild_id": str(GUILD)})
        return None

    discord.routes.append(archived)
    private = f"private:discord:{BOB}"
    gone = [
        stored(BOB, DELETED, "My cat is called Zanzibar.", audience=f"room:{SERVER}"),
        stored(BOB, STAFF, "Zanzibar in a closed channel"),
        stored(BOB, STAFF_THREAD, "Zanzibar, imported", origin="import"),
        stored(BOB, 556, "Zanzibar in an archived thread"),
        stored(BOB, f"call:{GAMES}", "Zanzibar, aloud"),
        stored(BOB, 557, "Zanzibar to Luna", audience="room/luna:discord:557", server=SERVER),
    ]
    kept = [
        stored(ALICE, STAFF, "I live in Oslo."),
        stored(BOB, 78, "I work as a baker.", server=OTHER, origin="import"),
        stored(BOB, direct(BOB), "I live in Lisbon.", audience=private),
    ]
    await hex.submit(*gone, *kept)
    await hex.settle()
    await live()
    await hex.engine.hub.set_consent(f"discord:{BOB}", agreed=True)
    llm.script("Fine weather.", "Zanzibar, of course.")
    for count, text in enumerate(("good morning", "what is my cat called?"), 1):
        discord.say(BOB, direct(BOB), text)
        await soon(lambda: len(texts(hex, "replies")) == count)  # noqa: B023
    discord.say(BOB, GAMES, "Zanzibar, in passing")
    await soon(lambda: rooms(hex.engine.store)["discord:556"])
    await hex.settle()
    del server.roles[BOB]

    asked = await run(ALICE, "moderation forget", person=BOB)
    question = list(discord.answers.values())[-1][-1]
    assert asked.startswith("Erase 6 messages, 1 reply, 1 fact for good?")
    press = partial(asyncio.to_thread, server.press)
    server.roles[ALICE] = []
    assert "you need" in await press(ALICE, question, "Erase")
    server.roles[ALICE] = [MODERATORS]
    assert await press(ALICE, question, "Erase") == "Erased 6 messages, 1 reply, 1 fact."

    assert set(texts(hex, "messages")[:3]) == {each.data.text for each in kept}
    assert (len(texts(hex, "assertions")), texts(hex, "replies")) == (3, ["Fine weather."])
    assert "remember nothing" in await run(ALICE, "moderation forget", person=BOB)
    assert f"of <@{BOB}> here: 6 messages" in await run(ALICE, "moderation log")
    discord.say(ALICE, GAMES, f"<@{HEX}> what was that?")
    await soon(lambda: len(llm.replies) == 3)
    assert "Zanzibar" not in prompt_text(llm.replies[-1])
    await hex.settle()
    await hex.engine.scrubbed()
    assert b"Zanzibar" not in decrypted_pages(hex.home.path)


async def test_the_owner_is_told_of_a_removal_and_erases_it_with_one_press(
    live, hex, llm, discord, run
):
    await hex.submit(stored(BOB, 78, "I work as a baker.", server=OTHER, origin="import"))
    await live()
    await run(OWNER, "moderation never-say", words="scam")
    await hex.engine.hub.set_consent(f"discord:{ALICE}", agreed=True)
    llm.script("Nice cat.", Hang())
    discord.say(ALICE, GENERAL, f"<@{HEX}> My cat is called Zanzibar.")
    await soon(lambda: hex.events("deliveries"))
    discord.emit("GUILD_DELETE", {"id": str(GUILD), "unavailable": True})
    discord.emit("GUILD_CREATE", discord.guild | {"name": "@everyone [Den](x.org)"})
    await soon(lambda: "Den" in membership(hex.engine.store, SERVER).name)
    discord.say(ALICE, GAMES, f"<@{HEX}> still there?")
    await soon(lambda: len(llm.replies) == 2)
    assert not any(e.data.removed for e in hex.events("commands") if e.data.TYPE == Membership.TYPE)

    discord.emit("GUILD_DELETE", {"id": str(GUILD)})
    await soon(lambda: len(discord.hers(direct(OWNER))) == 2)
    notice, offer = discord.hers(direct(OWNER))
    await soon(lambda: llm.disconnects and membership(hex.engine.store, SERVER).told)

    assert (
        f'"everyone Den x org" ({GUILD}). From there I still hold 2 messages' in notice["content"]
    )
    await hex.settle()
    refusal = await answer_to(discord, discord.press(BOB, offer, BUTTON))
    assert refusal["content"] == ONLY_THE_OWNER
    assert (await answer_to(discord, discord.press(OWNER, offer, BUTTON)))["content"] == "Gone."
    assert texts(hex, "messages") == ["I work as a baker."]
    assert [each["id"] for each in await hex.call("servers")] == ["77"]
    store = hex.engine.store
    assert not store.rows("SELECT 1 FROM commands WHERE key = ?", (SERVER,))
    assert not store.rows("SELECT 1 FROM mind WHERE type = 'mind.relationship'")
    pages = decrypted_pages(hex.home.path)
    assert b"Zanzibar" not in pages and b"Den x org" not in pages


async def test_a_removal_while_she_was_down_reaches_an_owner_whom_discord_cannot(
    live, hex, discord, server
):
    discord.inject("POST /users/@me/channels", 403, code=50007)
    await hex.submit(stored(BOB, 78, "I work as a baker.", audience=f"room:{OTHER}"))
    await live()
    await soon(lambda: (seen := membership(hex.engine.store, OTHER)) and seen.told)
    await live()
    await soon(lambda: membership(hex.engine.store, SERVER))

    (notice,) = await hex.engine.hub.unasked("private:owner", "terminal")
    assert notice.data.text.endswith("To erase it all: /erase_server 77")
    assert len([line for line in hex.said if "`hexflow servers forget 77`" in line]) == 1
    assert (await hex.slash("/erase_server 77")).question == "Erase 1 message, 1 fact for good?"


def test_nothing_more_is_sent_to_a_server_that_she_has_left(server, idle, discord):
    idle.start()
    asked = idle.hear(BOB, GENERAL, f"<@{HEX}> remind me")
    discord.emit("GUILD_DELETE", {"id": str(GUILD)})
    discord.wait_for(lambda: discord.shown(direct(OWNER)))

    assert idle.answer(asked, "Bob: stretch", occasion="reminder").failure == REMOVED
    assert posted(discord, GENERAL) == []


async def test_the_command_line_lists_servers_and_forgets_one(home, llm):
    hex = InProcess(home.path, llm.url)
    await hex.start()
    await hex.engine.hub.submit_command(Membership(server=SERVER, name="The Cave"), key=SERVER)
    await hex.submit(stored(BOB, GENERAL, "one", server=SERVER), stored(BOB, DELETED, "two"))
    await hex.stop()

    assert "Nothing was erased" in home.run("servers", "forget", "the cave", status=1).stderr
    assert home.run("servers", "forget", GUILD, input="y\n").stdout == "Erased 1 message.\n"
    listed = home.run("servers")
    assert listed.stdout.split() == [str(GUILD), "present", "0", "messages", "The", "Cave"]
    assert "--channels" in listed.stderr
    assert home.json("servers", "forget", f"discord:{DELETED}", "--yes")[0]["messages"] == 1
