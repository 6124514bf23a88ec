"""What reaches her prompt, and what is checked on the way back."""

import json
from datetime import UTC, datetime

import pytest

from hexflow.commands.why import past_prompt
from hexflow.language.matching import whole_words
from hexflow.memory.forgetting import plan_words
from hexflow.reply import cues
from hexflow.schemas.control import command_event
from tests.harness import decrypted_pages, message, prompt_text

LIFE = [
    "I live in Leeds.",
    "I work at the bakery.",
    "I'm allergic to peanuts.",
    "My cat is called Miso.",
    "My sister is called Ingrid.",
    "I love ramen.",
    "I play the cello.",
    "My boyfriend is called Jo.",
]


async def told(hex, *texts, on="2026-03-02", **place):
    past = {"origin": "import", "addressed": False, "on": on, "user": "Sam"} | place
    await hex.submit(*(message(text, **past) for text in texts))
    await hex.settle()


async def turn(hex, llm, text, **place):
    await hex.ask(text, **{"user": "Sam"} | place)
    return llm.replies[-1]["messages"][-1]["content"]


async def forget(hex, word):
    erasure = plan_words(hex.engine.store, whole_words(word)).erasure()
    await hex.submit(command_event(erasure, key="all", at=datetime.now(UTC)))
    await hex.settle()
    await hex.engine.scrubbed()


@pytest.fixture
def slow(monkeypatch):
    """The server reads at a two-core machine's pace, as far as she can tell."""
    monkeypatch.setattr("hexflow.models.remote.blended", lambda *_: 22)


async def test_a_private_window_opens_with_a_profile_that_is_read_once(hex, llm):
    await told(hex, *LIFE)

    await turn(hex, llm, "hello")
    first, second = prompt_text(llm.replies[0]), await turn(hex, llm, "lol")

    for word in ("Leeds", "bakery", "peanuts", "Miso", "Ingrid", "ramen", "cello", "Jo", "Sam"):
        assert word in first and word not in second


async def test_the_profile_quotes_what_the_rules_cannot_read(hex, llm):
    await told(hex, "rain again", "got the job!! paramedic with the ambulance service from monday")

    await turn(hex, llm, "hello")

    assert "paramedic" in prompt_text(llm.replies[0])


async def test_the_profile_follows_corrections_news_and_erasures(hex, llm):
    await told(hex, *LIFE)
    await turn(hex, llm, "hello")
    await turn(hex, llm, "I live in York now.")
    await told(hex, "My dog is called Rex.", on="2026-04-01")

    await turn(hex, llm, "lol")
    news = prompt_text(llm.replies[-1])
    await forget(hex, "Ingrid")
    await turn(hex, llm, "ha")

    assert "no longer true" in news and "now lives in York" in news
    assert "(I have a dog named Rex.)" in news
    assert "Ingrid" not in (prompt := prompt_text(llm.replies[-1]))
    assert "I live in York." in prompt and "Leeds" not in prompt


async def test_a_room_hears_nothing_of_the_profile_or_an_allergy(hex, llm):
    await told(hex, *LIFE)

    for text in ("what do you remember about me?", "should I try the satay?"):
        await turn(hex, llm, text, room="hall")

    assert not any(word in prompt_text(llm.replies[-1]) for word in ("Leeds", "peanuts", "Miso"))


async def test_asked_what_she_remembers_she_is_given_all_that_matters(hex, llm):
    await told(hex, *LIFE)
    await turn(hex, llm, "hello")

    assert (await turn(hex, llm, "what do you remember about me?")).count("\n") >= len(LIFE)


async def test_she_has_the_date_in_their_zone_and_hears_when_it_changes(hex, llm):
    await hex.ask("my timezone is Asia/Tokyo", user="Sam", on="2026-03-02T10:00")

    evening = await turn(hex, llm, "hello", on="2026-03-02T11:00")
    later = await turn(hex, llm, "lol", on="2026-03-02T11:05")
    morning = await turn(hex, llm, "ha", on="2026-03-02T23:00")

    assert "Monday 2 March 2026, and it is evening" in evening
    assert "March" not in later
    assert "Tuesday 3 March 2026, and it is morning" in morning


async def test_an_event_dated_to_a_month_is_given_as_the_month(hex, llm):
    await told(hex, "I went to Rome in February.")

    note = await turn(hex, llm, "when did I go to Rome?")

    assert "in February" in note and "1 February" not in note and "02-01" not in note


async def test_the_part_of_a_long_message_that_answers_is_kept(hex, llm):
    ramble = "The train was late and the coffee was cold, so that was the morning gone. " * 12
    await told(hex, f"{ramble}The spare key is under the blue flowerpot. {ramble}")

    note = await turn(hex, llm, "where did I put the spare key?")

    assert "under the blue flowerpot" in note and len(note) < 1500


async def test_a_pronoun_is_followed_back_a_turn(hex, llm):
    chatter = [f"Colleague number {n} has turned {30 + n} and is feeling old" for n in range(30)]
    await told(hex, "Aunt Wilma just had her 81st birthday in Utrecht", *chatter)
    await turn(hex, llm, "I'm off to see Wilma tomorrow")

    assert "81st" in await turn(hex, llm, "how old is she?")


async def test_a_slow_server_gets_a_shorter_note(hex, llm, monkeypatch):
    await told(
        hex, *(f"On walk number {n} I saw a heron by the old canal lock." for n in range(40))
    )
    fast = await turn(hex, llm, "which walk should I do to see a heron?")
    monkeypatch.setattr("hexflow.models.remote.blended", lambda *_: 15)
    await turn(hex, llm, "la " * 200)

    slow = await turn(hex, llm, "should I walk by the canal for a heron?")

    assert 1 < slow.count("heron") < fast.count("heron") * 0.6


async def test_a_slow_model_looks_up_and_keeps_only_the_memory_that_answers(hex, llm, slow):
    await told(hex, "the plumber is on 07700 900461", "the garage is on 07700 900218")
    await turn(hex, llm, "hello")
    llm.answer_background = "07700 900461"
    llm.script("Ask someone else.", "Ring 7700 900461. Ask for Barry.")

    reply = await hex.ask("whats the plumbers number?", user="Sam")

    assert "900218" not in prompt_text(llm.replies[-1])
    assert reply.data.text == "Ring 07700 900461."
    assert not any("someone else" in event.data.text for event in hex.events("replies.partial"))


async def test_a_slow_model_cannot_play_along_with_what_she_was_never_told(hex, llm, slow):
    await told(hex, "Bev is back from Japan")
    await turn(hex, llm, "hello")
    llm.answer_background, llm.default = "not said", "Of course! You loved Kyoto."

    reply = await hex.ask("remember when I went to Japan?", user="Sam")

    assert "Kyoto" not in reply.data.text and reply.data.outcome == "answered"
    assert cues.ADMIT in prompt_text(llm.replies[-1])


async def test_a_slow_model_is_kept_short_in_small_talk_alone(hex, llm, slow):
    await turn(hex, llm, "hello")
    llm.default = ["That is some news.", "\n\n(Teasing)", " And there is more."]

    replies = [await hex.ask(text, user="Sam") for text in ("the bus is late", "explain buses")]

    assert [reply.data.text.endswith("more.") for reply in replies] == [False, True]


async def test_a_slow_model_shows_no_note_of_its_own_in_small_talk(hex, llm, slow):
    await turn(hex, llm, "hello")
    llm.default = ["[smug] Barely ", "(No", "te: I didn't mention ", "the oven)"]

    replies = [await hex.ask(text, user="Sam") for text in ("the bus is late", "explain ovens")]

    assert [reply.data.text for reply in replies] == [
        "Barely",
        "Barely (Note: I didn't mention the oven)",
    ]


async def test_sampling_is_as_set_except_where_she_repeats_a_memory(hex, llm):
    chosen = {"temperature": 1.1, "top_p": 0.9, "min_p": 0.05, "frequency_penalty": 0.5}
    await hex.restart(llm=chosen)
    await told(hex, "My locker code is 7294.")

    await turn(hex, llm, "hello")
    await turn(hex, llm, "what's my locker code?")

    chat, recalled = llm.replies
    assert chosen.items() <= chat.items()
    assert recalled["temperature"] == 0 and "frequency_penalty" not in recalled


async def test_she_never_urges_what_they_are_allergic_to(hex, llm):
    await told(hex, "I'm allergic to peanuts.")
    llm.script("Go for it!", "No, you're allergic, turnip.", "Make pad thai.")

    asked = ("should I try the satay?", "can I have a snickers?", "what should I cook?")
    urged, warned, suggested = [(await hex.ask(text, user="Sam")).data.text for text in asked]

    assert urged.startswith("Careful!") and "peanuts" in urged
    assert warned == "No, you're allergic, turnip."
    assert suggested.startswith("Make pad thai. Careful!")
    assert not any("Go for" in event.data.text for event in hex.events("replies.partial"))


async def test_a_dish_that_is_asked_about_without_a_question_mark_is_warned_of(hex, llm):
    assert "allergy is serious" in await turn(hex, llm, "sesame shuts my throat up")
    llm.default = "Halva first."

    for text in (
        "got halva and a flapjack here, which do i start on",
        "starving. theres halva",
        "is halva ok for me",
    ):
        assert (await hex.ask(text, user="Sam")).data.text.startswith("Careful!")


async def test_a_loop_is_cut_off_and_kept_out_of_later_prompts(hex, llm):
    llm.script(["Here you go:\n", *["```\n"] * 284])

    reply = await hex.ask("show me")
    await hex.ask("and?")

    assert reply.data.text == "Here you go: [cut off]"
    assert "```" not in prompt_text(llm.replies[-1])


async def test_a_note_is_never_copied_into_a_reply_or_a_later_prompt(hex, llm):
    llm.script(["(You are", " talking to Sam, I think.)\n", "Hello."])

    reply = await hex.ask("hi", user="Sam")

    assert reply.data.text == reply.data.written == "Hello."


async def test_a_plain_sum_asks_the_model_nothing_first(hex, llm):
    assert "9396" in await turn(hex, llm, "what's 348 times 27?")
    assert llm.background == []
    llm.script("That's 120300.")
    assert (await hex.ask("whats 120000 + 300?")).data.text == "That's 120300."


async def test_the_examples_are_marked_and_no_note_calls_for_politeness(hex, llm):
    for number in range(3):
        await hex.ask(f"Message number {number} of the day")

    prompt = prompt_text(llm.replies[-1])
    assert prompt.index("doom metal") < prompt.index("made-up example") < prompt.index("number 0")
    assert "be polite" not in prompt


async def test_every_prompt_is_put_together_again_from_ids(hex, llm):
    await hex.restart(llm={"context": 2048})
    await told(hex, *LIFE, "the spare key is under the flowerpot", "Penicillin gives me hives")
    asked = [
        "where is my spare key?",
        "should I try the satay?",
        "what's 17 * 23?",
        "what should I cook?",
        "word " * 2000,
    ]
    replies = [await hex.ask(text, user="Sam") for text in [*asked, *LIFE, *asked]]
    hex.home.persona.write_text("name: Moth\ncharacter: You love lamps.\n")
    replies.append(await hex.ask("hello", user="Sam"))

    for reply, request in zip(replies, llm.replies, strict=True):
        assert past_prompt(hex.engine, reply.id)["prompt"] == request["messages"]
    traces = json.dumps([reply.data.trace.model_dump() for reply in replies])
    assert not any(
        word in traces for word in ("flowerpot", "peanuts", "Leeds", "Miso", "Sam", "enicillin")
    )


async def test_a_prompt_says_that_an_erasure_has_changed_it(hex, llm):
    await told(hex, *LIFE)
    reply = await hex.ask("hello", user="Sam")

    await forget(hex, "Ingrid")

    shown = past_prompt(hex.engine, reply.id)
    assert "erasure" in shown["prompt_remark"] and not shown["prompt_is_exact"]
    assert "Leeds" in json.dumps(shown) and "Ingrid" not in json.dumps(shown)
    assert b"Ingrid" not in decrypted_pages(hex.home.path)
