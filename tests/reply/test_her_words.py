import threading

import pytest

from hexflow.schemas.talk import Partial
from tests.fakes.llm_server import Cut, Die, Hang, Pause, Status
from tests.harness import message, prompt_text


async def all_that_shows(hex, text="Hi"):
    return [event.data async for event in hex.engine.hub.converse(message(text))]


@pytest.mark.parametrize(
    "reasoning",
    [
        ["SECRET plans ", "and SECRET more."],
        ["Okay, the user said hi. SECRET ", Pause(1.5), "SECRET"],
    ],
)
async def test_reasoning_that_is_only_closed_never_shows_from_the_first_reply_on(
    hex, llm, reasoning
):
    llm.script([*reasoning, "</think>", "[smug] Hello", " there."])
    llm.script(["SECRET again ", Pause(1.5), "</think>\n\n", "Still ", "here."])

    first, second = await all_that_shows(hex), await all_that_shows(hex)

    assert (first[-1].text, second[-1].text) == ("Hello there.", "Still here.")
    assert not any("SECRET" in each.model_dump_json() for each in (*first, *second))


async def test_long_reasoning_in_any_words_is_held_once_a_trial_has_shown_the_habit(hex, llm):
    llm.answer_background = "They want one word.</think>ok"
    llm.script(["They greet me. SECRET ", Pause(2), "more.\n</think>\n\n", "[smug] Hello."])

    assert {each.text for each in await all_that_shows(hex)} == {"Hello."}


async def test_reasoning_that_runs_out_of_tokens_is_not_taken_for_the_reply(hex, llm):
    llm.script(["Okay, the user wants SECRET", Cut()], "[smug] Hello.")

    said = await all_that_shows(hex)

    assert {each.text for each in said} == {"Hello."}


@pytest.mark.parametrize("opening", ["[smug] Once upon", "Once upon"])
async def test_a_first_reply_streams_all_the_same(hex, llm, opening):
    seen = threading.Event()
    llm.script([opening, Pause(seen), " a time."])

    async for event in hex.engine.hub.converse(message("A story")):
        if isinstance(event.data, Partial) and event.data.text == "Once upon":
            seen.set()

    assert event.data.text == "Once upon a time."


@pytest.mark.parametrize(
    ("output", "text"),
    [
        (["[smug] First you", Cut()], "First you [cut off]"),
        (["First, add the user to", Cut()], "First, add the user to [cut off]"),
        (["[smug] So:\n```py\nx = ", Cut()], "So:\n```py\nx =\n```\n[cut off]"),
        (
            ["[smug] Well. ", *["This is the song that never ends. "] * 9, Hang()],
            "Well. This is the song that never ends. [cut off]",
        ),
    ],
)
async def test_a_cut_reply_is_marked_for_people_and_not_in_her_prompt(hex, llm, output, text):
    llm.script(output)

    reply = await hex.ask("Go on")
    after = await hex.ask("And?")

    assert (reply.data.text, reply.data.cut, after.data.cut) == (text, True, False)
    assert "cut off" not in prompt_text(llm.replies[-1])


async def test_a_reply_that_the_model_gave_up_on_is_marked(hex, llm):
    llm.script(["[smug] First whisk", Die()], Status(401))

    reply = await hex.ask("Go on")

    assert (reply.data.outcome, reply.data.text) == ("interrupted", "First whisk [cut off]")


async def test_she_says_what_she_could_not_read(hex, llm):
    await hex.restart(llm={"context": 2048})

    reply = await hex.ask(" ".join(f"w{number}" for number in range(3000)))

    read = llm.replies[-1]["messages"][-1]["content"]
    last_read = int(read.partition(" […] ")[0].split()[-2][1:])
    assert reply.data.text.startswith("Hmph. (That was too long for me. I could not read 1")
    assert f" w{last_read + 3} " in reply.data.text
    assert (await hex.ask("Short")).data.text == "Hmph."
