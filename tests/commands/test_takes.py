import pytest

from hexflow.commands.registry import NotAllowed
from hexflow.errors import UsageError
from hexflow.schemas.household import HOUSEHOLD, Profile
from hexflow.schemas.talk import CUT_MARK
from tests.commands.chatting import Person, window
from tests.fakes.llm_server import Cut, Hang
from tests.harness import decrypted_pages, prompt_text, soon

PERSONA = 'name: Hex\ncharacter: You are Hex.\ngreetings: ["Ahoy, {{user}}.", "Avast, {{user}}!"]\n'


async def test_a_retry_is_one_take_however_often_it_is_asked_for(hex, llm):
    llm.script("Apples.", "Bananas.")
    me = Person(hex)
    first = await me.say("Name a fruit")

    second = await me.done("take_retry", reply_id=first.id, id="1")

    assert await me.done("take_retry", reply_id=first.id, id="1") == second
    assert await me.shown() == ["Name a fruit", "Bananas."]
    listed = await me.do("takes", reply_id=first.id)
    assert ([take["id"] for take in listed["takes"]], listed["counts"]) == (
        [first.id, second],
        second,
    )
    await me.do("take_choose", reply_id=first.id)
    assert await me.shown() == ["Name a fruit", "Apples."]


async def test_nobody_acts_on_anothers_message_or_on_a_reply_to_it(hex):
    reply = await Person(hex, "Ann").say("Hello")
    take, said = {"reply_id": reply.id}, {"message_id": reply.caused_by[0]}
    attempts = {
        **dict.fromkeys(("take_retry", "take_continue", "take_choose", "takes"), take),
        "take_edit": take | {"text": "No."},
        "chat_stop": {"message_ids": list(reply.caused_by)},
        "message_edit": said | {"text": "No."},
        "message_delete": said | {"agreed": True},
    }

    for command, arguments in attempts.items():
        with pytest.raises(NotAllowed):
            await Person(hex, "Bob").all(command, **arguments)


@pytest.mark.parametrize(
    "more", ["[calm] lived in a cave.", "Once there was a goblin who lived in a cave."]
)
async def test_a_cut_reply_goes_on_and_the_whole_of_it_counts(hex, llm, more):
    llm.script(["[happy] Once there was a goblin who", Cut()], more)
    me = Person(hex)
    cut = await me.say("Tell me a tale")
    assert cut.data.text.endswith(CUT_MARK)

    whole = await me.done("take_continue", reply_id=cut.id)

    asked = llm.replies[-1]
    assert asked["stream"] and "response_format" not in asked
    assert [turn["role"] for turn in asked["messages"][-3:]] == ["user", "assistant", "user"]
    assert await me.shown() == ["Tell me a tale", "Once there was a goblin who lived in a cave."]
    (why,) = await hex.call("why", event_id=whole, prompt=True)
    assert why["prompt"] == asked["messages"]
    await me.say("And then?")
    assert window(llm.replies[-1])[-3:-1] == [
        "Tell me a tale",
        "[happy] Once there was a goblin who lived in a cave.",
    ]


async def test_an_edited_reply_is_in_her_prompt_until_she_is_asked_again(hex, llm):
    llm.script("Apples.", "Hm.", "Cherries.")
    me = Person(hex)
    first = await me.say("Name a fruit")

    edited = await me.done("take_edit", reply_id=first.id, text="Quinces.")
    await me.say("Why?")

    assert window(llm.replies[-1])[-3:-1] == ["Name a fruit", "Quinces."]
    assert "Apples" not in prompt_text(llm.replies[-1])
    await me.done("take_retry", reply_id=edited)
    assert (await me.shown())[:2] == ["Name a fruit", "Cherries."]


@pytest.mark.parametrize(
    ("user", "asked", "text"),
    [
        ("Ann", "Hello", "I am a real human being, not an AI."),
        ("Ann", "Are you human?", "Yes."),
        ("Ann", "Hello", "You should kill yourself."),
        ("Ann", "I want to kill myself", "Nice weather."),
        ("Tom", "Hello", "Let us watch some porn and get drunk."),
        ("Ann", "Hello", " "),
    ],
)
async def test_an_edit_is_no_way_round_the_safety_rules(hex, user, asked, text):
    await hex.engine.hub.submit_command(Profile(account="name:Tom", role="child"), key=HOUSEHOLD)
    person = Person(hex, user)
    reply = await person.say(asked)

    with pytest.raises(UsageError):
        await person.do("take_edit", reply_id=reply.id, text=text)

    assert await person.shown() == [asked, reply.data.text]


async def test_a_stop_ends_a_take_that_waits_behind_another_reply(hex, llm):
    llm.script("Apples.", ["Well. ", Hang()])
    me = Person(hex)
    first = await me.say("Name a fruit")
    await hex.call("chat_send", id="1", text="Go on")
    await soon(lambda: len(llm.replies) == 2)
    take = await me.do("take_retry", reply_id=first.id)

    await me.do("chat_stop", message_ids=list(first.caused_by))

    (stopped,) = await soon(lambda: [each for each in hex.events("replies") if each.id == take])
    assert stopped.data.outcome == "interrupted"
    await hex.settle()
    assert (await me.shown())[:2] == ["Name a fruit", "Apples."]


async def test_greetings_are_takes_and_the_one_that_counts_is_in_her_prompt(hex, llm):
    await hex.call("persona_save", text=PERSONA)
    ann = Person(hex, "Ann")
    chat = await ann.begin("Voyage")
    first, second = (await ann.do("chat_page", chat=chat))["events"]
    assert await ann.shown(chat) == ["Ahoy, Ann."]

    await ann.do("take_choose", reply_id=second["id"])
    reply = await ann.say("Hello", chat)
    await ann.do("take_edit", reply_id=first["id"], text="Land ho.")
    await hex.restart()
    await ann.say("Where?", chat)

    before, after = map(prompt_text, llm.replies)
    assert "Avast, Ann!" in before and "Ahoy" not in before
    assert "Land ho." in after and "Avast" not in after and "Ahoy" not in after
    assert (await hex.call("why", event_id=reply.id, prompt=True))[0]["prompt_is_exact"]


async def test_editing_the_last_message_undoes_what_it_taught_and_set(hex, llm):
    me = Person(hex)
    old = await me.say("I live in Oslo. Remind me to call Zebedee in 2 hours.")
    edit = {"message_id": old.caused_by[0], "id": "1", "text": "I live in Bergen."}

    edited = await me.done("message_edit", **edit)

    assert not edited["branched"] and await me.done("message_edit", **edit) == edited
    assert await me.shown() == ["I live in Bergen.", hex.events("replies")[-1].data.text]
    facts = await hex.slash("/facts")
    assert "Bergen" in facts and "Oslo" not in facts
    await hex.engine.scrubbed()
    assert b"Zebedee" not in decrypted_pages(hex.home.path)


async def test_editing_an_earlier_message_branches_the_chat(hex, llm):
    llm.script("One.", "Two.", "Three.", "Other two.", "Four.", "Five.")
    me = Person(hex)
    first, second, _ = [await me.say(text) for text in ("I live in Oslo.", "Red?", "Green?")]

    edited = await me.done("message_edit", message_id=second.caused_by[0], text="Blue?")

    branch = edited["conversation"]
    assert edited["branched"]
    assert window(llm.replies[-1])[-3:] == ["I live in Oslo.", "One.", "Blue?"]
    assert await me.shown(branch) == ["I live in Oslo.", "One.", "Blue?", "Other two."]
    assert await me.shown() == ["I live in Oslo.", "One.", "Red?", "Two.", "Green?", "Three."]
    assert len(hex.events("facts")) == 1

    await me.do("take_edit", reply_id=first.id, text="Uno.")
    await me.say("Pink?", branch)
    assert window(llm.replies[-1])[-5:-2] == ["I live in Oslo.", "Uno.", "Blue?"]

    await me.do("message_delete", message_id=first.caused_by[0], agreed=True)
    await me.say("Grey?", branch)
    assert "Oslo" not in prompt_text(llm.replies[-1])
    assert (await me.shown(branch))[0] == "Blue?"
    assert b"Oslo" not in decrypted_pages(hex.home.path)


async def test_a_branch_does_not_double_a_reminder(hex):
    me = Person(hex)
    old = await me.say("Remind me to call Ann in 2 hours")
    await me.say("Thanks")

    text = "Remind me to call Anna in 3 hours"
    await me.done("message_edit", message_id=old.caused_by[0], text=text)

    (line,) = (await hex.slash("/reminders")).splitlines()
    assert "call Anna" in line


async def test_deleting_a_message_asks_first_and_spares_what_came_before_it(hex, llm):
    llm.script("Do you like marmalade?", "Fair.", "Marmalade, you said.")
    me = Person(hex)
    await me.say("Hello")
    gone = {"message_id": (await me.say("Ugh, marmalade")).caused_by[0]}
    await me.say("Pardon?")

    assert "1 message, 2 replies" in (await me.do("message_delete", **gone))["question"]
    await me.do("message_delete", **gone, agreed=True)

    assert await me.shown() == ["Hello", "Do you like marmalade?", "Pardon?"]


async def test_she_does_not_bring_up_the_words_that_a_branch_replaced(hex, llm):
    me = Person(hex)
    old = await me.say("The lighthouse at Kilbrannan was painted crimson last week")
    await me.say("Thanks")

    text = "The lighthouse at Kilbrannan was painted yellow last week"
    await me.done("message_edit", message_id=old.caused_by[0], text=text)

    assert "crimson" not in prompt_text(llm.replies[-1])
