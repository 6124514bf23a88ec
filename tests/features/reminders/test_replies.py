import json

import pytest

from hexflow.language.reminder_promises import promise_start

MONDAY = "2099-03-02T10:00"


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (
            "remind me every mon and thu at 6pm to swim",
            "every week on Monday and Thursday at 18:00 (next today, Monday 2 March): swim",
        ),
        ("recuérdame mañana a las 9 correr", "mañana, martes 3 de marzo, a las 09:00: correr"),
        ("erinnere mich am Freitag an Oma", "am Freitag, 6. März um 09:00: Oma"),
        ("rappelle-moi demain à 18h30 de lire", "demain, mardi 3 mars, à 18:30 : lire"),
        ("me lembra todo dia às 8 de correr", "todos os dias às 08:00 (a próxima vez, amanhã"),
    ],
)
async def test_she_says_the_time_back_in_their_language(hex, llm, text, said):
    assert said in (await hex.ask(text, on=MONDAY)).data.text
    assert llm.replies == []


def restates(llm, time, task, english):
    llm.answer_background = json.dumps({"time": time, "task": task, "english": english})


async def test_the_model_restates_what_the_grammar_cannot_read_and_that_is_recorded(hex, llm):
    restates(llm, "tmz at 9", "run", "tomorrow at 9am")

    reply = await hex.ask("remind me tmz at 9 to run", on=MONDAY)

    assert "tomorrow, Tuesday 3 March, at 09:00: run" in reply.data.text
    assert [plan["due"] for plan in await hex.call("scheduled")] == ["2099-03-03T09:00:00+00:00"]
    assert [event.data.TYPE for event in hex.events("actions")] == ["task.scheduled"]


async def test_a_restatement_that_the_words_do_not_bear_out_has_her_ask(hex, llm):
    wrong = [
        ("tmz at 9", "run", "tomorrow at 9pm"),
        ("tmz at 9", "run", "tomorrow at 10"),
        ("tmz at 9", "run", "at 9"),
        ("tmz", "run", "tomorrow"),
        ("Friday at 9", "run", "Friday at 9"),
        ("tmz at 9", "buy gin", "tomorrow at 9"),
    ]
    for proposal in wrong:
        restates(llm, *proposal)
        assert "When?" in (await hex.ask("remind me tmz at 9 to run", on=MONDAY)).data.text
    assert await hex.call("scheduled") == []

    assert "at 09:00: run" in (await hex.ask("tomorrow", on="2099-03-02T10:01")).data.text


async def test_a_promise_of_the_models_is_never_shown_and_a_bare_answer_sets_it(hex, llm):
    llm.script(["[smug] Fine. ", "I'll ", "remind ", "you ", "at five, ", "turnip."])

    reply = await hex.ask("the oven needs watching", on=MONDAY)

    assert reply.data.text == "Fine. I haven't set a reminder. If you want one, tell me when."
    assert {event.data.text for event in hex.events("replies.partial")} == {"Fine."}
    assert await hex.call("scheduled") == []
    assert "17:00: the oven" in (await hex.ask("at 5", on="2099-03-02T10:01")).data.text


@pytest.mark.parametrize(
    ("text", "is_a_promise"),
    [
        ("Sure, I’ll definitely ping you then!", True),
        ("Reminder set for 5.", True),
        ("I've moved your reminder.", True),
        ("Claro, te lo recordaré mañana.", True),
        ("Morgen um acht erinnere ich dich daran.", True),
        ("Ich werde dich morgen um 8:00 daran erinnern.", True),
        ("D'accord, je te le rappellerai.", True),
        ("Pode deixar, vou te lembrar!", True),
        ("I'll remind you that I'm a goblin.", False),
        ("I will not remind you. Want me to set a reminder?", False),
        ("Te recuerdo que soy un duende.", False),
        ("Das erinnert mich an dich.", False),
        ("Je te rappelle que je suis une IA.", False),
        ("Não vou te lembrar disso.", False),
    ],
)
def test_a_promise_is_told_from_talk(text, is_a_promise):
    assert (promise_start(text) is not None) == is_a_promise


@pytest.mark.parametrize(
    ("between", "hers", "is_set"),
    [
        (["let me check"], "Hmph.", True),
        (["my nephew is here"], "How old is he?", False),
        (["my nephew is here", "he is so loud"], "Hmph.", False),
    ],
)
async def test_a_bare_time_sets_nothing_once_the_talk_has_moved_on(hex, llm, between, hers, is_set):
    llm.default = hers
    for minute, text in enumerate(["remind me to run", *between, "7"]):
        await hex.ask(text, on=f"2099-03-02T10:0{minute}")

    assert bool(await hex.call("scheduled")) == is_set


@pytest.mark.parametrize(
    "change", ["actually make that half past", "move it to after lunch", "push it back a bit"]
)
async def test_she_asks_about_a_new_time_that_she_cannot_read(hex, llm, change):
    await hex.ask("remind me at 2pm to call mum", on=MONDAY)

    assert "When?" in (await hex.ask(change, on="2099-03-02T10:01")).data.text
    assert "14:30: call mum" in (await hex.ask("2:30", on="2099-03-02T10:02")).data.text
    assert llm.replies == []


async def test_an_unread_time_is_talk_where_no_reminder_was_spoken_of(hex):
    assert (await hex.ask("make it after lunch", on=MONDAY)).data.text == "Hmph."


async def test_asked_about_one_day_she_lists_that_day_under_the_numbers_of_the_whole_list(hex):
    for text in ("tomorrow at 9 to run", "every day at 8pm to read", "on Friday at 5pm to swim"):
        await hex.ask(f"remind me {text}", on=MONDAY)

    friday = await hex.ask("what are my reminders for Friday?", on=MONDAY)
    cancelled = await hex.ask("cancel reminder 3", on=MONDAY)

    assert friday.data.text.splitlines() == [
        "Your reminders on Friday 6 March:",
        "1. read, every day at 20:00 (next today, Monday 2 March)",
        "3. swim, on Friday 6 March at 17:00",
        "On other days: 1.",
    ]
    assert "swim" in cancelled.data.text


@pytest.mark.parametrize(
    ("question", "opening"),
    [
        ("any reminders tomorrow?", "You have no reminder tomorrow, Tuesday 3 March.\nOn other"),
        ("¿qué recordatorios tengo el lunes?", "No tienes recordatorios para el lunes 9 de marzo."),
        ("welche Erinnerungen habe ich am Sonntag?", "Deine Erinnerungen am Sonntag, 8. März:\n1."),
        ("what are my reminders this weekend?", "1. swim"),
        ("what are my reminders from Tuesday on?", "1. swim"),
        ("what are my reminders for Monday and Tuesday?", "1. swim"),
        ("I'm off on Tuesday. What are my reminders?", "1. swim"),
    ],
)
async def test_only_a_single_day_in_the_question_narrows_the_list(hex, question, opening):
    await hex.ask("remind me on Sunday at 5pm to swim", on=MONDAY)

    assert (await hex.ask(question, on=MONDAY)).data.text.startswith(opening)
