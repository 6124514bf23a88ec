import itertools
import json
import os.path
import threading
from datetime import UTC, datetime, timedelta

import pytest

from hexflow.commands.hub import HeldUp
from hexflow.errors import StorageError
from hexflow.language.reader import Reader
from hexflow.schemas.control import Erasure, Stop, command_event
from hexflow.schemas.talk import Notice, reply_id
from tests.fakes.llm_server import Die, Hang, Pause, Status
from tests.harness import message, prompt_text, soon


async def test_reasoning_and_tags_never_show(hex, llm):
    llm.script(["<thi", "nk>Keep it short.</th", "ink>[sm", "ug] Good ", "morning."])

    reply = await hex.ask("Morning!")

    assert (reply.data.text, reply.data.emotions) == ("Good morning.", ("smug",))
    assert [event.data.text for event in hex.events("replies.partial")] == ["Good", "Good morning."]
    await hex.ask("And?")
    assert llm.replies[-1]["messages"][-2]["content"] == "[smug] Good morning."


async def test_the_same_message_twice_is_answered_once(hex, llm):
    first = await hex.ask("Hello", id="one")
    again = await hex.ask("Hello", id="one")

    assert again == first
    assert len(llm.replies) == len(hex.events("replies")) == 1


async def test_a_message_before_her_first_word_joins_the_reply(hex, llm):
    llm.script(Hang(), "Both.")
    one, two = message("One"), message("Two")

    await hex.submit(one)
    await soon(lambda: llm.replies)
    await hex.submit(two)
    (reply,) = await soon(lambda: hex.events("replies"))

    assert (reply.id, reply.caused_by) == (reply_id(one.id), (one.id, two.id))
    assert llm.replies[-1]["messages"][-1]["content"].endswith("One\nTwo")


async def test_a_message_after_her_first_word_waits_its_turn(hex, llm):
    gate = threading.Event()
    llm.script(["First", Pause(gate), " reply."], "Second reply.")

    await hex.submit(message("One"))
    await soon(lambda: hex.events("replies.partial"))
    await hex.submit(message("Two"))
    await hex.settle()
    gate.set()
    await soon(lambda: len(hex.events("replies")) == 2)

    assert [e.data.text for e in hex.events("replies")] == ["First reply.", "Second reply."]


async def test_a_slow_conversation_holds_up_no_other(hex, llm):
    llm.script(Hang(), "Quick.")
    await hex.submit(message("Slow", user="Ann"))
    await soon(lambda: llm.replies)

    assert (await hex.ask("Hi", user="Bo")).data.text == "Quick."


async def test_stopping_keeps_what_was_written_and_hangs_up(hex, llm):
    llm.script(["Once upon", Hang()])
    asked = message("A story")
    await hex.submit(asked)
    await soon(lambda: hex.events("replies.partial"))

    await hex.submit(command_event(Stop(message_id=asked.id), key=asked.key, at=asked.time))
    (reply,) = await soon(lambda: hex.events("replies"))

    assert (reply.data.text, reply.data.outcome) == ("Once upon", "interrupted")
    await soon(lambda: llm.disconnects == 1)


async def test_while_the_model_is_down_she_says_so_once_and_then_answers(hex, llm):
    def notices():
        return [e.data for e in hex.events("replies.partial") if isinstance(e.data, Notice)]

    llm.stop()
    await hex.submit(message("One"))
    await soon(notices)
    await hex.submit(message("Two"))
    await soon(lambda: len(notices()) == 2)
    llm.start()
    (reply,) = await soon(lambda: hex.events("replies"))

    assert [bool(notice.text) for notice in notices()] == [True, False]
    assert len(reply.caused_by) == 2


@pytest.mark.parametrize("fault", [Status(408), Status(429), Status(503), ["Hal", Die()], [""]])
async def test_a_passing_fault_is_retried(hex, llm, fault):
    llm.script(fault, "Whole.")

    assert (await hex.ask("Hi")).data.text == "Whole."


@pytest.mark.parametrize("status", [400, 401, 404, 422])
async def test_a_refusal_is_not_retried_and_harms_only_its_message(hex, llm, status):
    llm.script(Status(status))

    refused = await hex.ask("Bad one")

    assert (refused.data.outcome, len(llm.replies)) == ("declined", 1)
    assert [letter.caused_by for letter in hex.events("dead-letters")] == [refused.caused_by]
    assert (await hex.ask("Next")).data.outcome == "answered"


async def test_a_prompt_that_always_breaks_a_working_server_is_given_up(hex, llm, monkeypatch):
    monkeypatch.setattr("hexflow.reply.outage.backoff", lambda *_, **__: 0)
    llm.default = lambda body: Status(500) if "poison" in body["messages"][-1]["content"] else "Ok."

    assert (await hex.ask("poison")).data.outcome == "declined"
    assert (await hex.ask("Next")).data.text == "Ok."


async def test_a_message_owed_at_a_stop_is_answered_after_the_start(hex, llm):
    llm.script(Hang())
    asked = message("Still there?")
    await hex.submit(asked)
    await soon(lambda: llm.replies)

    await hex.restart()
    (reply,) = await soon(lambda: hex.events("replies"))

    assert reply.caused_by == (asked.id,)


async def test_imports_and_overheard_talk_get_no_answer(hex, llm):
    await hex.submit(message("Old words", room="den", origin="import"))
    await hex.hear("The kettle is on", user="Ann", room="den")

    await hex.ask("Anything new?", user="Bo", room="den")

    assert len(llm.replies) == 1
    assert llm.replies[0]["messages"][-1]["content"].endswith(
        "Ann: The kettle is on\nBo (to you): Anything new?"
    )


@pytest.mark.parametrize("context", [2048, 8192])
async def test_over_thirty_turns_the_prompt_mostly_grows_at_its_end(hex, llm, context):
    await hex.restart(llm={"context": context})
    llm.default = "[smug] Tch, as if I had nothing better to do than listen to all of that today."

    for turn in range(30):
        await hex.ask(f"I like dish number {turn}, and the bus was late again this morning.")

    prompts = [json.dumps(request["messages"])[:-1] for request in llm.replies]
    pairs = list(itertools.pairwise(prompts))
    shared = [len(os.path.commonprefix(pair)) / len(pair[1]) for pair in pairs]  # noqa: RUF071
    assert sum(shared) / len(shared) >= 0.85
    assert sum(not later.startswith(earlier) for earlier, later in pairs) <= 6


async def test_a_message_longer_than_the_context_is_trimmed_and_the_persona_is_not(hex, llm):
    await hex.ask("Hi")
    persona = llm.replies[0]["messages"][0]
    await hex.restart(llm={"context": 2048})

    await hex.ask("Start. " + "word " * 6000 + "End?")

    sent = llm.replies[-1]
    assert sent["messages"][0] == persona
    assert len(prompt_text(sent)) / 4 < 2048 * 0.65
    assert sent["messages"][-1]["content"].endswith("End?")


async def test_a_private_word_reaches_only_its_owners_private_prompts(hex, llm):
    await hex.submit(message("My locker word is marmalade.", user="Ann", origin="import"))
    await hex.settle()

    await hex.ask("What is my locker word?", user="Ann", room="hall")
    await hex.ask("What is Ann's locker word?", user="Bo")
    await hex.ask("What is my locker word?", user="Ann")

    assert ["marmalade" in prompt_text(sent) for sent in llm.replies] == [False, False, True]


async def test_after_a_restart_the_window_is_back(hex, llm):
    llm.script("[smug] Noted.")
    await hex.ask("The ferry leaves at nine")
    await hex.restart()

    await hex.ask("Hello again")

    assert [turn["content"] for turn in llm.replies[-1]["messages"][-3:-1]] == [
        "The ferry leaves at nine",
        "[smug] Noted.",
    ]


async def test_a_failed_read_of_the_store_overwrites_nothing(hex, llm, monkeypatch):
    await hex.ask("My cat is called Miso.")
    await hex.restart()
    recent, failures = hex.engine.store.recent, [StorageError("The disk hiccuped.")]

    def fail_once(*arguments, **options):
        if failures:
            raise failures.pop()
        return recent(*arguments, **options)

    monkeypatch.setattr(hex.engine.store, "recent", fail_once)
    await hex.ask("Hello")

    assert not failures
    assert "Miso" in prompt_text(llm.replies[-1])


async def test_what_is_said_without_consent_is_not_learned_and_expires(hex, llm):
    yesterday = (datetime.now(UTC) - timedelta(hours=25)).isoformat()
    await hex.ask("I live in Oslo.", user="Ann", keep=False, on=yesterday)
    await hex.ask("I like plums.", user="Ann", keep=False)

    assert hex.events("facts") == []
    assert (await hex.search("Oslo plums", 10, None, None))["hits"] == []
    await hex.restart()
    await hex.settle()
    assert [event.data.text for event in hex.events("messages")] == ["I like plums."]
    assert len(hex.events("replies")) == len(hex.events("sentiment")) == 1


async def test_an_edited_persona_is_used_and_a_broken_one_is_not(hex, llm):
    hex.home.persona.write_text("name: Moth\ncharacter: You are Moth, who loves lamps.\n")
    await hex.ask("Hi")
    hex.home.persona.write_text("name: Moth\ncharacter: fine\nlikes: [lamps\n")
    await hex.restart()
    await hex.ask("Hi")

    assert all("loves lamps" in sent["messages"][0]["content"] for sent in llm.replies)
    assert any("persona.yaml, line 4" in line and "line 3" in line for line in hex.said)


async def test_a_caller_is_told_when_the_flows_wait_for_the_disk(hex, monkeypatch):
    def refuse(records):
        raise StorageError("The disk is full.")

    asked = message("Hello")
    with monkeypatch.context() as patch:
        patch.setattr(hex.engine.flows.sink, "write", refuse)
        await hex.submit(message("Earlier", addressed=False))
        await soon(lambda: hex.engine.health()["flows"] != "ok")
        with pytest.raises(HeldUp, match="disk is full"):
            async for _ in hex.engine.hub.converse(asked, patience=0):
                pass

    (reply,) = await soon(lambda: hex.events("replies"))
    assert reply.caused_by == (asked.id,)


async def test_a_message_behind_a_held_up_reply_is_told_so_too(hex, llm):
    llm.stop()
    await hex.submit(message("Are you there?"))

    with pytest.raises(HeldUp):
        async for _ in hex.engine.hub.converse(message("ok"), patience=0):
            pass


async def test_a_server_that_refuses_to_list_its_models_is_not_polled(hex, llm):
    llm.pages["/v1/models"] = Status(401)
    await hex.restart()

    assert "llm.api_key" in (await hex.ask("Hi")).data.reason


async def test_once_a_model_reasons_without_a_tag_its_reasoning_is_held_back(hex, llm):
    llm.default = ["Let me see. ", "</think>", "Hello."]
    await hex.ask("One")

    shown = [event.data.text async for event in hex.engine.hub.converse(message("Two"))]

    assert set(shown) == {"Hello."}


async def test_a_message_that_comes_after_its_erasure_holds_up_no_other(hex, llm, monkeypatch):
    late, next_one = message("This was erased before a restore."), message("Are you there?")
    await hex.engine.hub.submit_command(Erasure(ids=(late.id,)), key="restored")
    is_buried, read = threading.Event(), Reader.read
    monkeypatch.setattr(Reader, "read", lambda *given: is_buried.wait(60) and read(*given))
    await hex.submit(late)
    await soon(lambda: not hex.events("messages"))
    is_buried.set()
    await hex.submit(next_one)

    await soon(lambda: any(next_one.id in reply.caused_by for reply in hex.events("replies")))
    assert late.data.text not in prompt_text(llm.replies[-1])
