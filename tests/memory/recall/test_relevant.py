from datetime import UTC, datetime

import pytest

from hexflow.memory.recall.tables import Memory, add_memory
from tests.memory.recall.archive import NOW

LIFE = [
    "My cat is called Miso.",
    "I'm a nurse.",
    "My cousin works at the garage.",
    "I'm allergic to peanuts.",
    "I love ramen.",
    "my landlord still hasn't fixed the boiler",
    "hey, how are you today?",
    "thanks, good night!",
    "我周末喜欢喝绿茶",
]


@pytest.fixture
def ann(archive):
    for text in LIFE:
        archive.hear(text, facts=True)
    return archive


@pytest.mark.parametrize(
    ("message", "word"),
    [
        ("what's my cat's name?", "Miso"),
        ("do I have any pets", "Miso"),
        ("Miso threw up on the bed", "Miso"),
        ("where does my cousin work?", "garage"),
        ("what am I alergic to?", "peanuts"),
        ("the boiler is broken again", "landlord"),
        ("did my landlord fix the boiler?", "landlord"),
        ("我喜欢喝什么？", "绿茶"),
    ],
)
def test_the_memory_that_fits_comes_first_and_once(ann, message, word):
    first, *others = ann.relevant(message)

    assert word in first and word not in str(others)


def test_a_topic_finds_what_shares_no_word_with_the_question(ann):
    assert ann.relevant("who pays my wages?", topic="work")[0] == "works as a nurse"


def test_nothing_fits_small_talk_or_a_question_that_is_not_about_them(ann):
    messages = ["hey, how are you today?", "thanks!", "good night", "lol", "你好"]
    messages += ["do you have a cat?", "what's the capital of France?"]

    assert [m for m in messages if ann.relevant(m, is_asked=False)] == []


def test_my_cat_is_the_speakers_own(archive):
    archive.hear("My cat is called Miso.", user="Ann", room="r", facts=True)
    archive.hear("My cat is called Tom.", user="Bob", room="r", facts=True)

    def told(message, user):
        return archive.relevant(message, user=user, room="r")

    assert told("what's my cat's name?", "Ann") == ["has a cat named Miso"]
    assert told("what's my cat's name?", "Cyd") == []
    assert told("what's Bob's cat called?", "Ann")[0] == "has a cat named Tom"


def test_a_secret_reaches_only_its_owners_private_chat(archive):
    archive.hear("My locker word is marmalade.", facts=True)

    for message in ("what's my locker word?", "what do you know about me?", "Ann's locker word?"):
        assert "marmalade" in archive.relevant(message)[0]
        assert archive.relevant(message, room="r") == archive.relevant(message, user="Bob") == []


def test_what_she_knows_of_me_is_my_most_important_current_facts(archive):
    for text in (
        "I love ramen.",
        "I live in York.",
        "I live in Leeds now.",
        "I'm allergic to nuts",
    ):
        archive.hear(text, facts=True)

    hits = archive.recall.portrait("name:Ann", archive.scope(), NOW, whole=True)

    assert [hit.text for hit in hits] == ["is allergic to nuts", "lives in Leeds", "likes ramen"]


def test_what_is_in_her_window_is_left_out_with_its_facts(archive):
    first = archive.hear("My cat is called Miso.", facts=True)
    assert archive.relevant("what's my cat's name?", exclude=first) == []

    again = archive.hear("My cat is called Miso.", facts=True)
    assert archive.relevant("what's my cat's name?", exclude=again) == ["has a cat named Miso"]


def test_an_earlier_asking_is_no_memory(archive):
    for text in ("what's my cat's name?", "hey. what is my cat called", "Name my cat."):
        archive.hear(text)

    assert archive.relevant("Name my cat.") == []


def test_a_superseded_statement_gives_way_to_what_replaced_it(archive):
    archive.hear("I work at the bakery.", on="2026-03-02", facts=True)
    archive.hear("I work at the library now.", on="2026-06-15", facts=True)
    both = "no longer true since 2026-06-15: works at the bakery; now works at the library"

    assert archive.relevant("where do I work?") == ["works at the library"]
    assert archive.relevant("do I still work at the bakery?")[0] == both
    assert archive.relevant("where did I use to work?")[0] == both


def test_a_superseded_message_that_is_wanted_for_more_comes_with_its_correction(archive):
    said = "I live in York. The spare key is under the flowerpot."
    archive.hear(said, on="2026-03-02", facts=True)
    archive.hear("I live in Leeds now.", on="2026-06-15", facts=True)

    assert archive.relevant("where is the spare key?")[:2] == [
        said,
        "no longer true since 2026-06-15: lives in York; now lives in Leeds",
    ]
    assert said not in archive.relevant("where is the spare key?", k=1)


def test_a_day_can_be_asked_for(archive):
    archive.hear("Repainted the hallway green.", on="2026-09-15")
    archive.hear("Cleaned out the shed.", on="2026-09-10")

    assert archive.relevant("what did I do yesterday?")[0] == "Repainted the hallway green."


def test_a_summary_fits_too_and_not_without_what_has_changed_since(archive):
    archive.hear("I live in York.", on="2026-03-02", facts=True)
    archive.hear("I live in Leeds now.", on="2026-06-15", facts=True)
    text, chat = "Ann lives in York, where she restored a sailing boat.", "private:name:Ann"
    written = datetime(2026, 4, 1, tzinfo=UTC)
    with archive.store.database.write() as db:
        add_memory(db, Memory("s", "summary", "s", "", "", chat, chat, written, text))

    assert archive.relevant("what boat did I restore?")[:2] == [
        text,
        "no longer true since 2026-06-15: lives in York; now lives in Leeds",
    ]


def test_her_picture_of_a_person_follows_new_late_and_erased_facts(archive):
    def job():
        return archive.relevant("Where do I work?")[0]

    archive.hear("I work at the bakery.", on="2026-03-01", facts=True)
    assert job() == "works at the bakery"
    newest = archive.hear("I work at the library now.", on="2026-05-01", facts=True)
    assert job() == "works at the library"
    archive.erase(newest)
    archive.hear("I like tea.", on="2026-06-01", facts=True)
    assert job() == "works at the bakery"
    archive.hear("I work at the zoo now.", on="2026-04-01", facts=True)
    assert job() == "works at the zoo"
