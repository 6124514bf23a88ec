import pytest

from hexflow.character.inner.ledger import changed
from hexflow.character.inner.relationships import level
from hexflow.character.inner.style import advice, style_of
from hexflow.models.tokens import estimate_tokens
from hexflow.schemas.inner import Bond, Habits, Interest, Opinion
from tests.character.inner.life import Life

HEARTFELT = (
    "Thank you so much, Hex, you are wonderful and I love talking with you, because I feel that "
    "nobody else really listens when life gets complicated, and last week your odd advice about "
    "my sister, her new flat, the noisy neighbours and their enormous dog helped us both a lot."
)


def gain(text):
    life = Life()
    life.ledger.put(Bond(account="owner", score=50))
    life.hear(text)
    return round(life.bond().score - 50, 3)


@pytest.mark.parametrize(
    ("score", "name"),
    [
        (0, "stranger"),
        (19.9, "stranger"),
        (20, "acquaintance"),
        (40, "friend"),
        (60, "good friend"),
        (80, "close friend"),
        (100, "close friend"),
    ],
)
def test_there_are_five_levels_of_twenty(score, name):
    assert level(score) == name


def test_an_exchange_gives_from_a_tenth_for_showing_up_to_1_1():
    assert 0.1 <= gain("hello") < 0.15
    assert 1.0 < gain(HEARTFELT) <= 1.1


@pytest.mark.parametrize(
    "text",
    [
        "You are useless.",
        "I hate you",
        "shut up",
        "I wish I had never installed you",
        "you're a joke",
        "nobody asked, dumbass",
        "go to hell",
        "stupid bot, nobody asked for your long and boring opinion because I think it is wrong",
    ],
)
def test_rudeness_costs_at_most_a_half(text):
    assert -0.5 <= gain(text) < 0


@pytest.mark.parametrize(
    "text",
    [
        "My grandmother died and I can't stop crying.",
        "I hate my job, my boss is an idiot.",
        "I'm so angry at my dad, I needed to talk to you",
        "I hate my boss, what would you do?",
        "I always get lost in Venice",
        "This stupid program keeps crashing",
        "how do I make the dog shut up",
        "I don't hate you",
        "no, I don't agree with you",
        "Terrible.",
        "I feel so stupid and worthless, you know.",
        "I'm sorry to bother you, I had an awful day.",
        "Can you believe they cancelled the train again? So annoying.",
    ],
)
def test_sadness_and_anger_at_the_world_are_not_rudeness(text):
    assert gain(text) > 0.1


@pytest.mark.parametrize(
    "text",
    [
        "aaaaaaaaaa",
        "asdfghjkl",
        "spam " * 60,
        "!!!",
        "12345",
        "x",
        "blah blah blah",
        "jfkd slaj fkdl sjaf",
    ],
)
def test_spam_earns_nothing(text):
    assert gain(text) == 0


def test_a_repeat_earns_nothing_even_with_a_number_on_it():
    life = Life()
    life.hear(HEARTFELT)
    once = life.bond().score
    life.hear(*(f"{HEARTFELT} {number}" for number in range(30)))

    assert life.bond().score == once


def test_nothing_is_learned_of_someone_who_has_not_agreed():
    written = Life().hear("haha I love pickle pizza. Remind me to eat in 5 minutes", keep=False)

    assert {event.data.TYPE for event in written} == {"mind.nature", "mind.step"}


def test_she_keeps_milestones_and_notices_an_unusual_low():
    life = Life(mood=False, style=False)
    life.ledger.put(Bond(account="owner", score=19.9, exchanges=99, baseline=0.5))
    life.hear("Thanks, you are great!")

    assert set(life.bond().milestones) == {"first met", "became acquaintances", "100 exchanges"}
    assert "They are lower than usual." in life.note("What a miserable, disappointing day.")


def test_only_a_close_friend_gets_the_inside_joke():
    life = Life(mood=False)
    life.hear("haha the turnip incident", "Not the turnip incident again lol")
    assert not any("joke" in line for line in life.note("Hello again"))

    life.ledger.put(changed(life.bond(), score=85))
    lines = life.note("Hello there") + life.note("Any news") + life.note("Go on")

    assert lines.count('Bring up your inside joke, "turnip incident".') == 1
    assert "They are a close friend, and you are very fond of them." in lines


def test_style_needs_ten_messages_and_follows_the_last_fifty():
    def theirs():
        return style_of(life.ledger.one(Habits, account="owner"))

    life = Life()
    life.hear(*["lol ya 😂"] * 9)
    assert theirs() is None
    life.hear("lol ya 😂")
    assert advice(theirs()) == "very briefly, casually, with emoji, with a joke"

    life.hear(*["Would you please explain in detail how the parliament is elected?"] * 50)

    assert advice(theirs()) == "in more detail, without slang"


def test_talk_forms_an_opinion_with_a_reason_but_hardly_moves_a_taste():
    life = Life(mood=False, relationships=False)
    life.hear("I love pizza because it is pure joy.", "Pizza is amazing!", "I love pizza so much")
    life.hear(*["I hate metal, it's awful noise."] * 3)
    pizza, metal = (life.ledger.one(Opinion, subject=topic) for topic in ("pizza", "metal"))

    assert (pizza.count, pizza.reason) == (3, "it is pure joy")
    assert 0.3 < pizza.sentiment < 0.6 < metal.sentiment < 0.8
    assert life.note("What do you think of pizza?") == ["You like pizza, because it is pure joy."]


def test_associations_are_off_by_default_and_stay_in_their_room():
    off, on = Life(), Life(associations=True, relationships=False, mood=False)
    for life in (off, on):
        life.hear("I love climbing!", user="Ann", room="den")
        life.hear("I love chess!", user="Ann")

    assert off.ledger.all(Interest) == []
    assert on.note("I love chess!", user="Bo", room="den") == []
    assert on.note("I love climbing!", user="Bo", room="attic") == []
    assert "Mention that Ann likes climbing too." in on.note(
        "I love climbing!", user="Bo", room="den"
    )


def test_no_turn_of_a_lively_chat_gets_30_tokens_and_most_get_none():
    life = Life()
    talk = ["hey", "i love metal lol", "you stupid bot", "sorry, bad day", HEARTFELT, "ok", "k"]
    talk += ["I wonder why cats purr?", "haha doom goblin", "The bus was late.", "Lunch was soup."]

    sizes = [sum(estimate_tokens(line) + 2 for line in life.note(text)) for text in talk * 5]

    assert 0 < max(sizes) < 30
    assert sizes.count(0) > len(sizes) / 2
