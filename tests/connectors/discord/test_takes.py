"""The buttons under her replies, on a real engine."""

import math

import pytest

from hexflow.connectors.bots.chat_queue import EDITED
from hexflow.connectors.bots.presses import BUSY, ERASED_HERE, GONE, NOT_YOURS
from hexflow.connectors.bots.transport import NO_ANSWER
from hexflow.connectors.discord.takes import FLAGGED, TOO_FAST
from hexflow.schemas.servers import HouseRules
from tests.fakes.discord_server import ALICE, BOB, GENERAL, GUILD, HEX, OWNER, STAFF, direct
from tests.fakes.llm_server import Hang, Status
from tests.harness import prompt_text, soon

ACTIONS = ["Retry", "Continue", "Edit", "Delete"]
STORY = "Write me a long, detailed story"


def steps(count):
    return ["◀", count, "▶", *ACTIONS]


def paragraphs(letter, count):
    return [" ".join(f"{letter}{part}x{n}" for n in range(220)) + "." for part in range(count)]


class Channel:
    def __init__(self, hex, discord, channel):
        self.hex, self.discord, self.id = hex, discord, channel

    def replies(self):
        return [each for each in self.discord.hers(self.id) if each.get("message_reference")]

    def screen(self):
        return [(each["content"], self.discord.labels(each)) for each in self.replies()]

    async def shows(self, *expected):
        try:
            await soon(lambda: self.screen() == list(expected))
        finally:
            assert self.screen() == list(expected)

    def say(self, text, user=OWNER):
        return self.discord.say(user, self.id, f"<@{HEX}> {text}")

    def press(self, label, user=OWNER, under=-1):
        return self.discord.press(user, self.replies()[under], label)

    async def told(self, interaction):
        (answer,) = await soon(lambda: self.discord.answers[interaction])
        assert answer["flags"] & 64, "It is not private."
        return answer["content"]

    async def delivered(self, count):
        await soon(lambda: len(self.hex.events("deliveries")) >= count)

    async def edit(self, text, user=OWNER):
        interaction = self.press("Edit", user)
        form = (await soon(lambda: self.discord.callbacks.get(interaction)))["data"]
        submitted = self.discord.fill_in(user, self.replies()[-1], form, text)
        return form["components"][0]["component"]["value"], submitted


@pytest.fixture
async def chat(live, hex, discord):
    await live()
    return Channel(hex, discord, direct(OWNER))


@pytest.fixture
def room(chat):
    return Channel(chat.hex, chat.discord, GENERAL)


async def test_takes_share_one_message_and_the_shown_one_counts_after_a_restart(chat, live, llm):
    llm.script("One.", "Two.", "Next.")
    chat.say("Hello")
    await chat.shows(("One.", ACTIONS))
    chat.press("Retry")
    await chat.shows(("Two.", steps("2/2")))
    await chat.delivered(2)
    chat.discord.nonces.clear()
    await live()

    pressed = chat.press("◀")
    await chat.shows(("One.", steps("1/2")))
    chat.say("And then?")

    await chat.shows(("One.", []), ("Next.", ACTIONS))
    assert chat.discord.callbacks[pressed] == {"type": 6}
    assert "One." in prompt_text(llm.replies[-1])
    assert "Two." not in prompt_text(llm.replies[-1])


async def test_a_long_reply_shrinks_and_grows_in_place_and_erases_nothing(chat, hex, llm):
    long = paragraphs("a", 3)
    llm.script("\n\n".join(long), "Short.")
    chat.say(STORY)
    await chat.shows((long[0], []), (long[1], []), (long[2], ACTIONS))
    first = chat.replies()[0]["id"]

    for _ in range(2):
        chat.press("Retry" if len(hex.events("replies")) == 1 else "▶")
        await chat.shows(("Short.", steps("2/2")))
        chat.press("◀")
        await chat.shows((long[0], []), (long[1], []), (long[2], steps("1/2")))

    assert chat.replies()[0]["id"] == first
    assert len(hex.events("replies")) == 2


async def test_she_is_stopped_and_then_continues(chat, llm):
    llm.script(["Once upon a time. There", Hang()], "And then it ended.")
    chat.say(STORY)
    await soon(lambda: chat.replies() and chat.screen()[0][1] == ["Stop"])
    chat.press("Stop")
    await soon(lambda: chat.screen()[0][1] == ACTIONS)

    chat.press("Continue")

    await soon(lambda: chat.screen()[0][1] == steps("2/2"))
    ((text, _),) = chat.screen()
    assert text.startswith("Once upon a time.")
    assert text.endswith("And then it ended.")


async def test_a_take_without_words_brings_the_earlier_one_back(chat, llm):
    llm.script("One.", Hang(), Status(400))
    chat.say("Hello")
    await chat.shows(("One.", ACTIONS))
    as_it_was = dict(chat.replies()[0])
    chat.press("Retry")
    await chat.shows(("One.", ["Stop"]))
    assert await chat.told(chat.discord.press(OWNER, as_it_was, "Retry")) == BUSY
    await soon(lambda: len(llm.replies) == 2)

    chat.press("Stop")
    await chat.shows(("One.", ACTIONS))
    chat.press("Retry")

    await soon(lambda: chat.discord.shown(chat.id) == ["One.", NO_ANSWER])
    await chat.shows(("One.", ACTIONS))


async def test_a_take_that_a_restart_cut_short_is_finished_in_the_same_message(chat, live, llm):
    llm.script("One.", ["Half of it. And", Hang()], "Whole.")
    chat.say("Hello")
    await chat.shows(("One.", ACTIONS))
    chat.press("Retry")
    await soon(lambda: chat.screen()[0][0].startswith("Half"))
    chat.discord.nonces.clear()

    await live()

    await chat.shows(("Whole.", steps("2/2")))


async def test_a_choice_that_a_restart_kept_from_the_chat_is_shown_afterwards(chat, live, llm):
    llm.script("One.", "Two.")
    chat.say("Hello")
    await chat.shows(("One.", ACTIONS))
    chat.press("Retry")
    await chat.delivered(2)
    outage = chat.discord.inject("PATCH .*", 503, times=math.inf)
    chat.press("◀")
    await soon(lambda: outage.hits)
    await chat.hex.restart()
    outage.times = 0

    await live()

    await chat.shows(("One.", steps("1/2")))


async def test_an_edit_is_a_take_which_a_room_sees_marked(chat, room, llm):
    for place, mark in ((chat, ""), (room, EDITED)):
        llm.script("One.")
        place.say("Hello")
        await place.shows(("One.", ACTIONS))

        offered, _ = await place.edit("Good day, @everyone.")

        assert offered == "One."
        await place.shows((f"Good day, @everyone.{mark}", steps("2/2")))
    assert chat.discord.pings == []


async def test_the_buttons_are_each_persons_own_under_their_latest_reply(room, hex, llm):
    llm.script("To Alice.", "To Bob.", ["Again to Alice. And", Hang()])
    room.say("Hello", ALICE)
    await room.delivered(1)
    room.say("Hello", BOB)
    await room.shows(("To Alice.", ACTIONS), ("To Bob.", ACTIONS))

    for label in ACTIONS:
        assert await room.told(room.press(label, OWNER, under=0)) == NOT_YOURS
    room.say("More", ALICE)
    await soon(lambda: len(room.replies()) == 3)
    assert await room.told(room.press("Stop", BOB)) == NOT_YOURS
    assert len(hex.events("replies")) == 2
    room.press("Stop", ALICE)

    await soon(lambda: [labels for _, labels in room.screen()] == [[], ACTIONS, ACTIONS])


async def test_takes_keep_to_a_servers_rules(room, hex, llm):
    rules = HouseRules(
        server=f"discord:guild:{GUILD}", per_minute=1, flags_in=str(STAFF), words=["nitro"]
    )
    await hex.engine.hub.submit_command(rules, key=rules.server)
    llm.script("One.", "Two.")
    room.say("Hello", ALICE)
    await room.shows(("One.", ACTIONS))
    _, submitted = await room.edit("Free nitro!", ALICE)
    assert await room.told(submitted) == FLAGGED
    room.press("Retry", ALICE)
    await room.shows(("Two.", steps("2/2")))

    assert await room.told(room.press("Retry", ALICE)) == TOO_FAST.format(limit=1)


async def test_deleting_asks_first_and_then_erases_the_message_and_every_take(chat, hex, llm):
    llm.script("One.", "Two.")
    chat.say("My cat is called Miso.")
    await chat.shows(("One.", ACTIONS))
    chat.press("Retry")
    await chat.shows(("Two.", steps("2/2")))
    question = ("Two.", ["Erase my message and this reply", "Keep them"])
    chat.press("Delete")
    await chat.shows(question)
    chat.press("Keep them")
    await chat.shows(("Two.", steps("2/2")))
    chat.press("Delete")
    await chat.shows(question)

    assert await chat.told(chat.press(question[1][0])) == ERASED_HERE

    assert chat.screen() == []
    await soon(lambda: not (hex.events("messages") or hex.events("replies") or hex.events("facts")))


async def test_deleting_her_message_erases_every_take(chat, hex, history, llm):
    llm.script("One.", "Two.")
    chat.say("Hello")
    await chat.shows(("One.", ACTIONS))
    chat.press("Retry")
    await chat.delivered(2)

    history.delete(chat.id, int(chat.replies()[0]["id"]))

    await soon(lambda: not hex.events("replies"))
    assert len(hex.events("messages")) == 1


async def test_buttons_whose_message_is_erased_say_so_and_go(chat, hex, history):
    said = chat.say("Hello")
    await chat.delivered(1)
    history.delete(chat.id, said)
    await soon(lambda: not hex.events("messages"))

    assert await chat.told(chat.press("Retry")) == GONE
    await chat.shows(("Hmph.", []))


async def test_a_crisis_a_reminder_and_a_fixed_answer_have_no_buttons(chat):
    chat.say("remind me in 1 second to stretch")
    await chat.delivered(2)
    chat.say("I want to kill myself")
    await chat.delivered(3)

    assert [labels for _, labels in chat.screen()] == [[], [], []]
    assert not chat.discord.sent("PATCH .*")
