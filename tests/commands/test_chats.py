import asyncio
import json
from contextlib import aclosing
from datetime import UTC, datetime

import pytest

from hexflow.commands.chat_lookup import NoSuchChat
from hexflow.commands.registry import as_json
from hexflow.errors import UsageError
from hexflow.features.analytics.extraction import store_tables
from hexflow.schemas.event import Event
from hexflow.schemas.talk import Reply
from tests.commands.chatting import Person, window
from tests.fakes.llm_server import Status
from tests.harness import Household, decrypted_pages, eventually, message, prompt_text, reply_to


async def test_her_memory_spans_chats_and_her_window_does_not(hex, llm):
    llm.script("Noted, zebra.")
    me = Person(hex)
    trip = await me.begin("Trip")
    await me.say("My dog is called Biscuit.", trip)

    await me.say("What is my dog called?")

    assert "Biscuit" in prompt_text(llm.replies[-1])
    assert "zebra" not in prompt_text(llm.replies[-1])
    assert await me.begin(" tRIP ") == trip
    listed = [(chat["title"], chat["messages"]) for chat in await me.all("chats")]
    assert listed == [("Main chat", 1), ("Trip", 1)]


async def test_two_requests_at_once_begin_one_chat(hex):
    me = Person(hex)

    assert len(set(await asyncio.gather(me.begin("Trip"), me.begin("trip")))) == 1


async def test_a_chat_is_its_persons_alone(hex):
    ann, bob = Person(hex, "Ann"), Person(hex, "Bob")
    diary = await ann.begin("Diary")
    await ann.say("Kumquats again", diary)

    assert await bob.begin("Diary") != diary
    assert await bob.all("chat_search", words="kumquat") == []
    for command in ("chat_open", "chat_page", "chat_feed", "chat_export", "chat_delete"):
        for chat in (diary, "private:name:Ann"):
            with pytest.raises(NoSuchChat):
                await bob.all(command, chat=chat)


async def test_titles_are_checked(hex):
    me = Person(hex)
    await me.begin("Trip")
    work = await me.begin("Work")

    for title in (" ", "TRIP", "main chat", "x" * 201, work):
        with pytest.raises(UsageError):
            await me.do("chat_rename", chat=work, title=title)
    with pytest.raises(UsageError, match="no story"):
        await me.begin("Work", story=True)

    assert (await me.do("chat_rename", chat="work", title="WORK"))["title"] == "WORK"
    odd = await me.do("chat_rename", chat=work, title="\u202ea/b\x00\n☃")
    assert odd["title"] == "a/b ☃"


async def test_search_finds_titles_and_words_and_only_the_take_that_counts(hex, llm):
    llm.script("Try Lisbon.", "Try Porto.")
    me = Person(hex)
    await me.begin("Holiday plans")
    untitled = (await me.do("chat_new"))["id"]
    first = await me.say("Suggest some cities", untitled)
    await me.done("take_retry", reply_id=first.id)

    async def found(words):
        return [(c["title"], c["found"]) for c in await me.all("chat_search", words=words)]

    assert await found("HOLI") == [("Holiday plans", "")]
    assert await found("city") == [("Suggest some cities", "Suggest some cities")]
    assert await found("porto") == [("Suggest some cities", "Try Porto.")]
    assert await found("lisbon") == await found('"* NEAR(') == []
    await me.do("take_choose", reply_id=first.id)
    assert (len(await found("lisbon")), await found("porto")) == (1, [])
    assert "Porto" not in (await me.do("chat_export", chat=untitled))["text"]
    said = store_tables(hex.engine.store)("replies").collect()
    assert said["text"].to_list() == ["Try Lisbon."]


async def test_deleting_a_chat_erases_it_and_what_came_of_it_and_nothing_else(hex, llm):
    llm.script("What weather!", "Fine dog.", "Indeed.", "He is Biscuit.")
    me = Person(hex)
    await me.say("Hello")
    chat = await me.begin("Kennelward")
    await me.say("My dog is called Biscuit.", chat)
    await me.say("Such weather", chat)
    await me.do("chat_rename", chat=chat, title="Houndward")
    await me.say("What is my dog called?")

    asked = await me.do("chat_delete", chat="houndward")
    await me.do("chat_delete", chat=chat, agreed=True)

    assert "2 messages, 3 replies, 1 fact" in asked["question"]
    assert await me.shown() == ["Hello", "What weather!", "What is my dog called?"]
    assert [each["title"] for each in await me.all("chats")] == ["Main chat"]
    pages = decrypted_pages(hex.home.path)
    assert not any(word in pages for word in (b"Biscuit", b"Kennelward", b"Houndward"))
    assert await me.begin("Kennelward") != chat


@pytest.mark.parametrize("what", ["Zanzibar", "everything"])
async def test_forgetting_reaches_titles(hex, what):
    ann = Person(hex, "Ann")
    await ann.say("Hello", await ann.begin("Zanzibar trip"))

    await hex.call(
        "chat_command", account=ann.account, user="Ann", name="forget", rest=what, agreed=True
    )

    assert b"Zanzibar" not in decrypted_pages(hex.home.path)


async def test_pages_lead_back_through_a_branch_to_the_start(hex):
    me = Person(hex)
    old = [message(f"old {n}", addressed=False, on="2020-01-01") for n in range(120)]
    await hex.submit(*old)
    branch = (await me.done("message_edit", message_id=old[110].id, text="new"))["conversation"]

    texts, before = [], None
    while not texts or before:
        page = await me.do("chat_page", chat=branch, before=before)
        texts[:0], before = [event["data"]["text"] for event in page["events"]], page["next"]

    assert texts == [*(f"old {n}" for n in range(110)), "new"]


async def test_a_feed_gives_its_own_chat_and_reminders_from_any(hex):
    me = Person(hex)
    trip = await me.begin("Trip")
    place = {"conversation": "private:owner", "audience": "private:owner", "source": "console"}
    reminder = Reply(**place, source_id="", text="Tea!", occasion="reminder")

    async with aclosing(await me.stream("chat_feed", chat=trip)) as feed:
        assert (await anext(feed))["chat"]["title"] == "Trip"
        await me.say("Elsewhere")
        await hex.submit(Event("a" * 24, datetime.now(UTC), "private:owner", reminder))
        assert (await anext(feed))["data"]["text"] == "Tea!"

    async with aclosing(await me.stream("chat_feed", chat=trip)) as feed:
        assert (await anext(feed))["events"][-1]["id"] == "a" * 24
    assert await me.all("chat_shown", reply_ids=["a" * 24]) == ["a" * 24]
    assert await hex.engine.hub.unasked(trip, "console") == []


async def test_an_outage_notice_is_there_after_a_reload(hex, llm):
    llm.script(*[Status(503)] * 50)
    me = Person(hex)
    async with aclosing(await me.stream("chat_feed")) as feed:
        await anext(feed)
        await hex.call("chat_send", id="1", text="Hello")
        sent, notice = as_json(await anext(feed)), as_json(await anext(feed))

    async with aclosing(await me.stream("chat_feed")) as feed:
        opening = await anext(feed)

    assert notice["type"] == "reply.notice"
    assert (opening["owed"], opening["pending"]) == ([sent["id"]], [notice])


def test_an_imported_chat_is_listed_opened_and_carried_on(home, llm, tmp_path):
    lines = [("Luna", "The moon is up."), ("You", "Shall we sail?"), ("Luna", "At dawn.")]
    rows = [
        {"name": name, "is_user": name == "You", "send_date": f"2024-01-01T10:0{n}:00Z", "mes": mes}
        for n, (name, mes) in enumerate(lines)
    ]
    header = {"user_name": "You", "character_name": "Luna"}
    (file := tmp_path / "chat.jsonl").write_text("\n".join(map(json.dumps, [header, *rows])))
    home.run("characters", "new", "luna")
    home.run("import", file)
    (listed,) = home.json("chats", "list")
    assert (listed["character"], listed["messages"]) == ("luna", 3)

    llm.script("Aye.")
    with home.serving() as api:
        posted = {"id": "1", "user": "owner", "text": "It is dawn.", "chat": listed["id"]}
        reply_to(api, api.post("/api/messages", json=posted).json()["id"])

    assert window(llm.replies[-1])[-4:] == [*(text for _, text in lines), "It is dawn."]
    (chat,) = home.json("chats", "list")
    assert (chat["title"], chat["character"], chat["messages"]) == (listed["title"], "luna", 4)
    assert home.json("why", "--prompt")[0]["prompt_is_exact"]
    export = json.loads(home.run("chats", "export", chat["id"], "--format", "json").stdout)
    assert [turn["role"][0] for turn in export["messages"]] == list("auaua")
    home.run("chats", "delete", chat["title"], "--yes")
    assert home.json("chats", "list") == home.events("history") == []


def test_chats_over_http_outlast_a_kill_a_rebuild_and_a_restore(home, llm, tmp_path):
    home.run("characters", "new", "Luna")
    llm.script("One.", "Two.", "Three.", "Four.")
    with home.serving() as api:

        def post(**fields):
            answer = api.post(
                "/api/messages", json={"id": "1", "user": "Ann", "text": "Hi"} | fields
            )
            if answer.status_code == 202:
                eventually(lambda: api.get(f"/api/messages/{answer.json()['id']}/reply").is_success)
            return answer

        first = post(character="LUNA", chat="Trip")
        assert post(character="luna", chat="trip").json() == first.json()
        assert post(character="luna", chat="trip", text="Other").status_code == 409
        post(chat="Trip")
        post(chat="Trip", conversation="kitchen")
        post()
        assert post(character="Nobody").status_code == post(chat=" ").status_code == 400
        assert post(chat="chat-" + "0" * 24).status_code == 404
        assert post(chat="Long", text="a" * 32_001).status_code == 413

    chats = home.json("chats", "list")
    assert [list(chat.values())[1:] for chat in chats] == [
        ["Main chat", "Hex", "Ann", False, 1],
        ["Trip", "Hex", "Ann", False, 1],
        ["Trip", "Hex", "Ann", False, 1],
        ["Trip", "Luna", "Ann", False, 1],
    ]
    assert list(chats[0]) == ["id", "title", "character", "user", "story", "messages"]
    assert "Several chats" in home.run("chats", "export", "Trip", status=2).stderr
    home.run("backup", backup := tmp_path / "all.hexbackup")
    home.run("rebuild")
    assert home.json("chats", "list") == chats
    home.run("chats", "delete", chats[-1]["id"], "--yes")
    home.run("restore", backup, "--yes")
    assert home.json("chats", "list") == chats[:-1]
    assert [chat["found"] for chat in home.json("chats", "search", "two")] == ["Two."]


def test_an_export_for_sillytavern_is_one_that_she_can_import(home, tmp_path):
    home.chat("Hello")
    file = tmp_path / "chat.jsonl"

    home.run("chats", "export", "main chat", "--format", "sillytavern", "-o", file)

    assert home.json("import", file)[0]["new"] == 2


def test_a_replay_has_the_chats_with_their_branches_and_takes(home, llm, tmp_path):
    with home.serving() as api:

        def do(command, **arguments):
            lines = api.post(f"/api/console/{command}", json=arguments).text.splitlines()
            return json.loads(lines[-1])["item"]

        def say(id, text):
            posted = {"id": id, "user": "owner", "text": text, "chat": "Trip"}
            return reply_to(api, api.post("/api/messages", json=posted).json()["id"])

        first, second, _ = say("1", "Red?"), say("2", "Green?"), say("3", "Grey?")
        do("take_edit", reply_id=first["id"], id="1", text="Scarlet.")
        branch = do("message_edit", message_id=second["caused_by"][0], id="1", text="Blue?")
        reply_to(api, branch["message_id"])
    home.run("export", recording := tmp_path / "day.jsonl")
    replayed = Household(tmp_path / "replayed", llm.url)

    home.run("replay", recording, "--into", replayed.path)

    assert replayed.json("chats", "list") == home.json("chats", "list")
    was, now = (each.run("chats", "export", "Branch: blue?").stdout for each in (home, replayed))
    assert now == was and "Scarlet." in now and "Green?" not in now
