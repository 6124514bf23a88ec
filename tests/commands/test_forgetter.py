"""She repeats a word after the plan to erase it was made, and before the erasure reaches her."""

import asyncio

import pytest

from hexflow.commands.declaration import Caller
from hexflow.memory.forgetting import stand_ins
from hexflow.runtime.commands import registry_of
from hexflow.schemas.talk import OWNER
from tests.harness import decrypted_pages, prompt_text, soon

ECHO, OTHER = "Your dog is Zanzibar.", "Sunny, I should think."


@pytest.fixture
async def meanwhile(hex, llm):
    await hex.ask("My dog is called Zanzibar.", room="den")

    async def talk():
        llm.script(ECHO, OTHER)
        await hex.ask("Any news?", room="den", user="Eve")
        await hex.ask("How is the weather?", room="den", user="Eve")

    return talk


def after_planning(monkeypatch, module, talk):
    loop = asyncio.get_running_loop()

    def late(*arguments):
        asyncio.run_coroutine_threadsafe(talk(), loop).result(30)
        return stand_ins(*arguments)

    monkeypatch.setattr(f"hexflow.{module}.stand_ins", late)


async def assert_only_the_echo_went(hex, llm):
    await hex.engine.scrubbed()
    assert b"zanzibar" not in decrypted_pages(hex.home.path).lower()
    assert OTHER in [each.data.text for each in hex.events("replies")]
    assert "Any news?" in [each.data.text for each in hex.events("messages")]
    assert hex.engine.store.owed() == []
    await hex.ask("Hello", room="den", user="Eve")
    assert "Zanzibar" not in prompt_text(llm.replies[-1])


@pytest.mark.parametrize(("text", "user"), [("zanzibar", None), ("zanzibar", OWNER), (None, OWNER)])
async def test_while_the_owner_reads_the_plan(hex, llm, meanwhile, text, user):
    (plan,) = await hex.call("plan_erasure", text=text, user=user)
    await meanwhile()
    await hex.call("erase", erasure=plan["erasure"])

    await assert_only_the_echo_went(hex, llm)


@pytest.mark.parametrize(("topic", "is_fact"), [("facts", True), ("messages", False)])
async def test_while_the_console_asks_about_one_memory(hex, llm, meanwhile, topic, is_fact):
    (plan,) = await hex.call("plan_forgetting", id=hex.events(topic)[0].id, is_fact=is_fact)
    await meanwhile()
    await hex.call("erase", erasure=plan["erasure"])

    await assert_only_the_echo_went(hex, llm)


@pytest.mark.parametrize("door", ["terminal", "discord"])
@pytest.mark.parametrize("what", ["zanzibar", "everything"])
async def test_after_a_slash_command(hex, llm, meanwhile, monkeypatch, door, what):
    after_planning(monkeypatch, "commands.forgetter", meanwhile)
    invocation = await registry_of(hex.engine).admit("forget", Caller(door, OWNER, OWNER))
    said = [each async for each in invocation.items({"what": what, "agreed": True})]

    assert said == ["Gone."]
    await assert_only_the_echo_went(hex, llm)


@pytest.mark.parametrize("request_", ["forget about my dog", "forget everything about me"])
async def test_after_a_yes_in_another_chat(hex, llm, meanwhile, monkeypatch, request_):
    after_planning(monkeypatch, "reply.requests", meanwhile)
    await hex.ask(request_)
    done = await hex.ask("yes")
    await soon(lambda: ECHO not in [each.data.text for each in hex.events("replies")])

    assert done in hex.events("replies")
    await assert_only_the_echo_went(hex, llm)
