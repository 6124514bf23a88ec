import pytest

from hexflow.memory import learning
from hexflow.memory.facts import fact_records
from hexflow.schemas.learned import Claim, asserted
from tests.harness import message


def known(hex):
    return sorted(fact["text"] for fact in fact_records(hex.engine.store, None, past=False))


async def imported(hex, *texts, **details):
    said = [
        message(text, origin="import", on=f"2026-03-10T12:{minute:02}", **details)
        for minute, text in enumerate(texts)
    ]
    await hex.submit(*said)
    await hex.settle()
    return said


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (
            ["my dog Biscuit is 7", "actually biscuit is 8 not 7"],
            ["dog Biscuit is 8 years old", "has a dog named Biscuit"],
        ),
        (
            ["my dog is called Biscuit", "biscuit turned 8"],
            ["dog Biscuit is 8 years old", "has a dog named Biscuit"],
        ),
        (
            ["my sister is called Anna", "sorry, it's Hannah not Anna"],
            ["has a sister named Hannah"],
        ),
        (
            ["my sister is called Ana", "my sister's name is actually Anna with two n's"],
            ["has a sister named Anna"],
        ),
        (["my dog is called Rex", "my dog is actually called Rox"], ["has a dog named Rox"]),
        (
            ["my dog is called Rex", "I have a dog named Bo", "my dog is actually called Rox"],
            ["has a dog named Bo", "has a dog named Rex", "has a dog named Rox"],
        ),
        (
            [
                "my sister Ana lives in Porto",
                "my sister is 30",
                "my sister's name is actually Anna",
            ],
            ["has a sister named Anna", "sister Anna lives in Porto", "sister is 30 years old"],
        ),
        (
            ["my wife Ana is allergic to nuts", "sorry, it's Anna not Ana"],
            ["has a wife named Anna", "wife Anna is allergic to nuts"],
        ),
        (
            ["my wife Ana is allergic to nuts", "my wife's name is actually Anna"],
            ["has a wife named Anna", "wife Anna is allergic to nuts"],
        ),
        (
            ["my wife Ana is allergic to nuts", "my wife Anna loves jazz"],
            ["has a wife named Anna", "wife Anna is allergic to nuts", "wife Anna likes jazz"],
        ),
        (
            ["my wife Liz is allergic to nuts", "my wife's name is Elizabeth"],
            ["has a wife named Elizabeth", "wife Elizabeth is allergic to nuts"],
        ),
        (
            ["my husband Bill is allergic to nuts", "my husband's name is William"],
            ["has a husband named William", "husband William is allergic to nuts"],
        ),
        (
            ["I'm visiting my sister Ana on Friday", "my sister's name is actually Anna"],
            ["has a sister named Anna", "is visiting their sister Anna"],
        ),
        (
            [
                "my sister is called Ana",
                "I met my friend Ana yesterday",
                "my sister's name is actually Anna",
            ],
            ["has a friend named Ana", "has a sister named Anna", "met their friend Ana"],
        ),
        (
            ["my girlfriend Beth is allergic to nuts", "my girlfriend's name is Anna"],
            ["has a girlfriend named Anna"],
        ),
        (
            ["my sister Anna lives in Porto", "no wait, Hanna not Anna"],
            ["has a sister named Hanna", "sister Hanna lives in Porto"],
        ),
        (["tengo 31 años", "no, 32 no 31"], ["is 32 years old"]),
        (["I'm 31", "no, not 31, 32"], ["is 32 years old"]),
        (
            ["my dog Rex is 7", "my dog is actually called Rox", "actually Rox is 8 not 7"],
            ["dog Rox is 8 years old", "has a dog named Rox"],
        ),
        (
            ["my dog Rex is 7", "my dog Bo is 3", "sorry, it's Rox not Rex"],
            [
                *("dog Bo is 3 years old", "dog Rox is 7 years old"),
                *("has a dog named Bo", "has a dog named Rox"),
            ],
        ),
        (
            ["I work at Acne as a nurse", "sorry, Acme not Acne"],
            ["works as a nurse", "works at Acme"],
        ),
        (
            ["my dog Rex is 7", "my dog Rex died. I have a dog named Bo"],
            ["dog Rex died", "has a dog named Bo"],
        ),
        (["tengo 31 años", "perdón, 32 no 31"], ["is 32 years old"]),
        (["I'm 31", "not 31, 32"], ["is 32 years old"]),
        (["I live in Leeds", "the gig is in York not Leeds"], ["lives in Leeds"]),
        (["I live in Leeds", "york not leeds"], ["lives in york"]),
        (["I'm allergic to nuts", "I meant gluten, not nuts"], ["is allergic to gluten"]),
        (["Ich wohne in Berlin", "nicht Berlin, sondern Hamburg"], ["lives in Hamburg"]),
        (["I'm 31", "he's 32 not 31"], ["is 31 years old"]),
        (["I live in Leeds", "me mudé a Sevilla"], ["lives in Sevilla"]),
    ],
)
async def test_what_is_said_later_puts_a_fact_right(hex, texts, expected):
    for text in texts:
        await hex.hear(text)

    assert known(hex) == expected


@pytest.mark.parametrize(
    ("told", "remarks"),
    [
        ("I live in Leeds", ["why not Leeds", "Sadly, not Leeds", "Dave, not Leeds"]),
        ("I live in Leeds", ["no Hex, not Leeds", "no, not Leeds, Hex", "not Leeds, mate"]),
        ("I'm allergic to nuts", ["ugh not nuts", "sorry babe, not nuts", "oops, surely not nuts"]),
        ("my sister is called Anna", ["my sister is not anna, dummy"]),
        ("Ich wohne in Berlin", ["leider nicht Berlin"]),
    ],
)
async def test_a_word_beside_not_is_no_correction_without_a_sign(hex, told, remarks):
    await hex.hear(told)
    (fact,) = known(hex)

    for remark in remarks:
        await hex.hear(remark)
        assert known(hex) == [fact], remark


async def test_what_was_told_under_a_wrong_name_goes_with_its_own_message(hex):
    told = await hex.ask("my sister Ana lives in Porto")
    await hex.hear("my sister's name is actually Anna")

    await hex.call("message_delete", message_id=told.caused_by[0], agreed=True)
    await hex.settle()

    assert known(hex) == ["has a sister named Anna"]


async def test_a_correction_in_a_room_does_not_bring_a_private_fact_there(hex):
    await hex.hear("my dog Biscuit is 7")
    await hex.hear("actually biscuit is 8 not 7", room="lounge")

    assert {fact.data.audience for fact in hex.events("facts")} == {"private:owner"}


async def test_a_fact_is_put_right_after_a_restart_and_much_other_talk(hex):
    await imported(hex, "my dog Biscuit is 7", *(f"ok, number {n}" for n in range(8)))
    await hex.restart()

    await hex.hear("actually biscuit is 8 not 7")

    assert known(hex) == ["dog Biscuit is 8 years old", "has a dog named Biscuit"]


async def test_facts_are_folded_only_for_a_message_that_points_at_one(hex, monkeypatch):
    folds, fold = [], learning.fold
    monkeypatch.setattr(learning, "fold", lambda told: folds.append(told) or fold(told))

    await imported(hex, "I love nature", "I'm 31", "It's not easy", "Nature is a healer")
    assert folds == []

    await hex.hear("I'm 32, not 31")
    assert len(folds) == 1


async def test_she_learns_a_bare_answer(hex, llm):
    llm.default = "Where do you live?"
    await hex.ask("hello")
    await hex.ask("Leeds")

    assert known(hex) == ["lives in Leeds"]


async def test_an_imported_role_play_teaches_nothing_even_across_a_restart(hex):
    await imported(hex, "I like plums", "let's roleplay", "I live in Camelot")
    await hex.restart()
    await hex.submit(message("I'm a baker", origin="import", on="2026-03-10T13:00"))
    await hex.settle()

    assert known(hex) == ["likes plums"]


def junk(said, text, slot="likes", reader="rules"):
    claim = Claim(
        type="preference",
        text=text,
        slot=slot,
        value=text.split()[-1],
        confidence=0.9,
        importance=0.5,
        evidence=said.data.text,
    )
    return asserted(said, claim, reader=reader)


async def test_rereading_says_what_it_will_change_and_then_changes_just_that(hex):
    await hex.restart(facts={"enabled": False})
    love, _, paste = await imported(
        hex, "i love himmm", "vivo en Sevilla", "jo sent me this:\nI whittle spoons"
    )
    await hex.submit(junk(love, "likes himmm"), junk(paste, "whittles spoons", reader="llm"))
    await hex.restart()
    await hex.hear("I like plums")

    planned = await hex.call("reread")
    assert known(hex) == ["likes himmm", "likes plums", "whittles spoons"]
    assert await hex.call("reread", carry_out=True) == planned

    assert [(change["change"], change["text"]) for change in planned] == [
        ("removed", "likes himmm"),
        ("removed", "whittles spoons"),
        ("added", "lives in Sevilla"),
    ]
    assert known(hex) == ["likes plums", "lives in Sevilla"]
    assert await hex.call("reread") == []


async def test_rereading_leaves_what_was_corrected_forgotten_or_outlived_its_message(hex, llm):
    llm.default = "Where do you live?"
    for text in ("my sister is called Anna", "Leeds", "soy enfermera", "I like figs and plums"):
        await hex.ask(text)
    facts = fact_records(hex.engine.store, None, past=False)
    await hex.slash(f"/correct {facts[0]['id']} Hannah")
    for words in ("nurse", "figs"):
        (plan,) = await hex.call("plan_erasure", text=words, user=None)
        await hex.call("erase", erasure=plan["erasure"])

    assert await hex.call("reread", carry_out=True) == []
    assert known(hex) == ["has a sister named Hannah", "likes plums", "lives in Leeds"]


async def test_rereading_does_not_bring_back_a_forgotten_fact_in_other_words(hex):
    await hex.restart(facts={"enabled": False})
    (said,) = await imported(hex, "soy enfermera")
    await hex.submit(junk(said, "does nursing", reader="llm"))
    await hex.restart()
    await hex.settle()
    (plan,) = await hex.call("plan_erasure", text="nursing", user=None)
    await hex.call("erase", erasure=plan["erasure"])

    assert [event.id for event in hex.events("history")] == [said.id]
    assert await hex.call("reread", carry_out=True) == []


def test_the_command_asks_first_and_its_changes_survive_a_rebuild(home):
    home.env["HEXFLOW_FACTS__ENABLED"] = "false"
    home.chat("I live in Oslo")
    del home.env["HEXFLOW_FACTS__ENABLED"]

    home.run("reread", input="n\n", status=1)
    assert home.json("facts") == []
    assert [change["text"] for change in home.json("reread", "--yes")] == ["lives in Oslo"]
    home.run("rebuild")

    assert [fact["text"] for fact in home.json("facts")] == ["lives in Oslo"]
