"""Imports into a real engine: what is said of them, what a second adds, and undoing one."""

import asyncio
from contextlib import ExitStack
from datetime import UTC, datetime

import pytest

from hexflow.connectors.bots.revisions import delete
from hexflow.connectors.importers.authors import Authors
from hexflow.connectors.importers.loading import Loader
from hexflow.connectors.importers.survey import Survey
from hexflow.memory.facts import facts_of
from hexflow.memory.forgetting import plan_fact
from hexflow.memory.retention import expired
from tests.connectors.importers.test_assistants import chatgpt, said
from tests.harness import prompt_text

LINES = [
    "Ann: I live in Leeds.",
    "Bo: I work as a baker.",
    "Ann: The word is marmalade.",
    "Bo: See you on the ferry.",
    "Ann: Bring the long ladder.",
    "Bo: It is in the shed.",
]


def chat(start=0, end=None):
    return "".join(f"14/03/2025, 10:0{n} - {line}\n" for n, line in [*enumerate(LINES)][start:end])


@pytest.fixture
def bring(hex, save):
    async def bring(content, *me):
        loop = asyncio.get_running_loop()

        def ask(name, **arguments):
            return asyncio.run_coroutine_threadsafe(hex.call(name, **arguments), loop).result()

        def load():
            loader, authors = Loader(ask, hex.engine.settings.owner, None), Authors(me)
            with ExitStack() as archives:
                (file,) = Survey(authors, archives).of([save(content)])
                loader.begin(authors, [file])
                return loader.load(file, lambda done, total: None).new

        new = await asyncio.to_thread(load)
        await hex.settle()
        return new

    return bring


async def undo(hex):
    (last,) = await hex.call("learned_from_import")
    (done,) = await hex.call("undo_import", import_id=last["id"])
    return done["counts"]


async def forget(hex, text=None, user=None):
    (plan,) = await hex.call("plan_erasure", text=text, user=user)
    await hex.call("erase", erasure=plan["erasure"])


async def facts(hex):
    return sorted((f["user"], f["text"]) for f in await hex.call("facts", user=None, past=True))


def stored(hex):
    return [event.data.text for event in hex.events("history")]


async def test_after_a_wrong_name_an_undo_and_a_second_import_put_it_right(hex, bring):
    await bring(chat(), "Bo")
    await bring(chat(), "Bo")
    await forget(hex, "marmalade")
    (learned,) = await hex.call("learned_from_import")
    assert learned["facts"] == ["owner: works as a baker", "Ann: lives in Leeds"]

    for _ in range(2):
        assert (await undo(hex))["messages"] == 5
        assert (stored(hex), await facts(hex), await hex.call("imports")) == ([], [], [])
        assert hex.engine.store.links() == {}

        assert await bring(chat(), "Ann") == 5
        assert await facts(hex) == [("Bo", "works as a baker"), ("owner", "lives in Leeds")]

    await forget(hex, "ladder")
    assert await bring(chat(), "Ann") == 0
    assert not any("marmalade" in text or "ladder" in text for text in stored(hex))


async def test_an_undo_leaves_what_was_there_and_takes_her_replies_that_drew_on_it(hex, bring, llm):
    table = "time,user,text\n2025-03-14 10:00:05,Cy,Hello\n"
    await bring(table)
    llm.script("Good morning.", "Leeds, of course.")
    before = await hex.ask("Morning")
    assert await bring(table + "2025-03-14 10:01:05,owner,I live in Leeds.\n") == 1
    await hex.ask("Where do I live?")

    assert await undo(hex) == {"messages": 1, "replies": 1, "facts": 1, "summaries": 0}

    assert (stored(hex), hex.events("replies")) == (["Hello"], [before])
    assert len(hex.events("messages")) == 2
    assert await bring(table + "2025-03-14 10:01,owner,I live in Leeds.\n") == 1


async def test_an_undo_takes_the_facts_that_outlived_their_messages(hex, bring):
    await bring(chat())
    await hex.engine.hub.erase(expired(hex.engine.store, datetime.now(UTC), 1))
    assert len(await facts(hex)) == 2

    assert (await undo(hex))["facts"] == 2
    assert await facts(hex) == []


async def test_a_whatsapp_export_that_begins_later_adds_only_what_is_new(hex, bring):
    await bring(chat(0, 5))
    await forget(hex, "marmalade")

    assert await bring(chat(1).replace("Bo:", "Bo Baker:")) == 1
    assert await bring(chat(0, 1) + "14/03/2025, 11:00 - Cy: Another chat\n") == 2
    assert len({event.key for event in hex.events("history")}) == 2


@pytest.mark.parametrize("hours", [("05:0", "05:0"), ("15:3", "14:3")], ids=["west", "summer time"])
async def test_a_whatsapp_export_from_another_zone_adds_only_what_is_new(hex, bring, hours):
    await bring(chat(0, 5))
    await forget(hex, "ladder")
    abroad = chat(0, 4).replace("10:0", hours[0]) + chat(4).replace("10:0", hours[1])

    assert [await bring(abroad), await bring(abroad), await bring(chat())] == [1, 0, 0]
    assert stored(hex) == [line.partition(": ")[2] for line in LINES if "ladder" not in line]
    assert len({event.key for event in hex.events("history")}) == 1


async def test_a_chat_that_was_wholly_forgotten_stays_so_from_another_zone(hex, bring):
    await bring(chat())
    for user in ("Ann", "Bo"):
        await forget(hex, user=f"whatsapp:{user}")

    assert await bring(chat().replace("10:0", "19:0")) == 0
    assert await bring("14/03/2025, 10:15 - Cy: I live in Leeds.\n") == 1


async def test_a_deletion_on_discord_finds_a_message_that_was_imported_again(hex, bring):
    author = {"id": "7", "name": "Bo"}
    line = {"id": "9", "type": "Default", "timestamp": "2025-03-14T10:00:00Z", "author": author}
    export = {"guild": {"id": "1"}, "channel": {"id": "5"}, "messages": [line | {"content": "Hi"}]}
    await bring(export)
    await undo(hex)
    assert await bring(export) == 1

    await delete(hex.engine.hub, "discord:5", ["9"])

    assert (stored(hex), await bring(export)) == ([], 0)


@pytest.mark.parametrize("what", ["words", "fact"])
async def test_an_assistants_echoes_go_with_what_is_forgotten(hex, bring, what):
    texts = ["I live in Leeds.", "Yorkshire!", "A walk?", "Around Leeds.", "A meal?", "Soup."]
    export = [chatgpt(*map(said, ["user", "assistant"] * 3, texts))]
    await bring(export)
    store = hex.engine.store

    if what == "words":
        await forget(hex, "Leeds", user="owner")
    else:
        await hex.engine.hub.erase(plan_fact(store, *facts_of(store, "owner")).erasure())

    assert await bring(export) == 0
    assert stored(hex) == ["A walk?", "A meal?", "Soup."]


async def test_what_an_assistant_was_given_to_work_on_teaches_nothing(hex, bring):
    talks = [
        ["I am a plumber and I live in Dublin. translate to spanish"],
        ["make this better: i work at Tesco and i love helping customers"],
        ["what should I reply to this? Hey, I'm Dave, I live in Perth"],
        ["Hi John,\n\nI work at Infosys.\n\nRegards,\nPriya\n\nis this a scam?"],
        ["paraphrase\nI enjoy hiking.", "I live in Rome. " + "The days are long there. " * 20],
        ["I live in Oslo. " + "The nights are long there. " * 200],
        ["Ich wohne in Köln. Bitte übersetzen"],
        ["I like option 2"],
        ["...pretend I am a king", "I have a horse called Thunder."],
        ["I'm vegan. Summarize this: I live in Hawaii."],
        ["I have a dog called Biscuit. Write a poem about him."],
    ]
    await bring(
        [
            chatgpt(*(said("user", text) for text in talk), id=f"c{n}", first=10 * n)
            for n, talk in enumerate(talks)
        ]
    )

    assert await facts(hex) == [("owner", "has a dog named Biscuit"), ("owner", "is vegan")]


async def test_what_led_into_a_question_to_chatgpt_comes_up_with_its_day(hex, bring, llm):
    await bring([chatgpt(said("user", "My dog Biscuit ate chocolate, what should I do?"))])

    await hex.ask("What did my dog eat that time?")

    assert '14 March 2025 I told you: "My dog Biscuit ate' in prompt_text(llm.requests[-1])


async def test_what_chatgpt_was_told_comes_up_with_the_owner_alone(hex, bring, llm):
    turns = said("user", "I live in Leeds."), said("assistant", "I live in Atlantis, near Leeds.")
    await bring([chatgpt(*turns)])

    assert await facts(hex) == [("owner", "lives in Leeds")]
    for place, is_known in (({"user": "Bo"}, False), ({"room": "den"}, False), ({}, True)):
        await hex.ask("Where do I live?", **place)
        prompt = prompt_text(llm.requests[-1])
        assert ("Leeds" in prompt, "Atlantis" in prompt) == (is_known, False)

    await forget(hex, user="owner")
    assert stored(hex) == []


def test_an_import_ends_with_an_account_and_one_command_undoes_it(home, save):
    with home.serving():
        shown = home.run("import", save(chat(0, 2)), "--me", "Ann").stdout.splitlines()
        (listed,) = home.json("imports", "list")
        home.run("imports", "undo", input="n\n", status=1)
        undone = home.run("imports", "undo", "--yes").stdout

    assert shown[1:] == [
        "2 messages in 1 conversation (whatsapp), 2025-03-14, by owner, Bo. "
        "Taken to be you: whatsapp:Ann.",
        "She learned 2 facts:",
        "  owner: lives in Leeds",
        "  Bo: works as a baker",
        "What others wrote does not come up in your own chat. `hexflow recall` finds it.",
        f"To take it back: hexflow imports undo {listed['id']}",
    ]
    assert undone == "Erased 2 messages and 2 facts. No longer taken to be you: whatsapp:Ann.\n"
    home.run("rebuild")
    assert home.json("import", save(chat(0, 2)))[0]["new"] == 2
