import pytest

from hexflow.language.detection import language_of
from hexflow.language.embedding import SharedEmbedder
from hexflow.language.english.questions import asking_part
from hexflow.language.intent import intent_of
from hexflow.language.said import Context, Said
from hexflow.models.embedder import load_embedder
from hexflow.models.multilingual import fetch_multilingual
from tests.harness import read

PLAIN = [
    ("what's my sister's name?", "memory"),
    ("where do I work?", "memory"),
    ("remember when I went to Japan?", "memory"),
    ("what do you remember about me?", "portrait"),
    ("what's the date?", "clock"),
    ("what should I cook for my mum?", "advice"),
    ("explain how tides work", "whole"),
    ("had a really shit day", "low"),
    ("my dog died this morning", "low"),
    ("my phone died this morning", "chat"),
    ("I had a bad day. what is my sisters name?", "memory"),
    ("sorry, typo", "chat"),
    ("the bus was on time", "chat"),
]


@pytest.fixture(scope="module")
def intent():
    fetch_multilingual(print)
    embed = SharedEmbedder(load_embedder(print), print).embed
    return lambda text, language="English": intent_of(Said(text, text, language, Context(), embed))


@pytest.fixture
def guessed(intent):
    return lambda text: intent(text).want


@pytest.mark.parametrize(("text", "want"), PLAIN)
def test_a_plain_message_is_read_alike_with_an_embedder_and_without(guessed, text, want):
    assert read(text).intent.want == guessed(text) == want


@pytest.mark.parametrize(
    ("text", "want"),
    [
        ("whats the plumbers number again", "memory"),
        ("what's the capital of Peru?", "quick"),
        ("what's your favourite band?", "chat"),
        ("what's it like living in my laptop", "chat"),
        ("how does it feel being stuck in my computer?", "chat"),
        ("hang on wheres my dentist again", "memory"),
        ("remember when i climbed kilimanjaro", "memory"),
        ("tu te souviens de ma traversée du Sahara", "memory"),
        ("como se llamaba mi primer gato", "memory"),
        ("weißt du noch wo meine oma wohnt", "memory"),
        ("il s'appelle comment mon voisin déjà", "memory"),
        ("qual é a capital da austrália", "quick"),
        ("hoy me siento muy solo y triste", "low"),
        ("¿qué le compro a mi novia?", "advice"),
        ("как зовут мою сестру?", "memory"),
    ],
)
def test_a_less_plain_message(guessed, text, want):
    assert guessed(text) == want


@pytest.mark.parametrize(
    "text", ["what do I need for pancakes?", "what's my best move here?", "how do I sort my list?"]
)
def test_a_request_for_help_is_no_question_about_their_life(guessed, text):
    assert "memory" not in (read(text).intent.want, guessed(text))


@pytest.mark.parametrize(
    "text",
    [
        "who do I call about a gas leak?",
        "how long do I boil an egg?",
        "what am I doing wrong?",
        "how much do I tip in New York?",
        "what are my rights as a tenant?",
    ],
)
def test_she_is_never_made_to_say_that_she_was_not_told_general_knowledge(intent, text):
    assert not (intent(text).want == "memory" and intent(text).is_of_them)


@pytest.mark.parametrize(
    "text",
    ["I dont know who I am", "nobody wants to know me", "what year?", "what time is it there"],
)
def test_what_only_sounds_like_a_question_for_her_profile_or_her_clock(text):
    assert read(text).intent.want not in ("portrait", "clock")


@pytest.mark.parametrize(
    "text",
    [
        "can you hear me?",
        "Can you see me right now?",
        "I'm back, did you miss me?",
        "do you hate me",
        "do you even care about me??",
        "Look at my screen. What does it say?",
        "what am I holding?",
        "¿me has echado de menos?",
        "kannst du mich hören?",
        "est-ce que tu me vois ?",
        "você me ouve?",
    ],
)
def test_a_question_about_this_moment_asks_for_no_memory(intent, text):
    found = intent(text, language_of(text) or "English")

    assert found.want not in ("memory", "portrait")
    assert not found.is_of_them


def test_a_question_about_their_life_stands_beside_one_about_this_moment(guessed):
    texts = "Can you hear me? What is my dog called?", "What is my dog called? Can you hear me?"

    assert [guessed(text) for text in texts] == ["memory", "memory"]


def test_the_asking_part_leaves_the_lead_in_out():
    assert asking_part("on hold with the bank, whats my postcode") == "whats my postcode"


@pytest.mark.parametrize(
    ("text", "is_of_them"),
    [
        ("what does my sister do for work?", True),
        ("what does my sister want for christmas?", True),
        ("what should I get my sister for christmas?", False),
        ("why does my laptop keep freezing?", False),
        ("why is my hamster so quiet?", False),
    ],
)
def test_only_they_can_know_of_their_people_and_anyone_of_their_things(intent, text, is_of_them):
    assert intent(text).is_of_them == is_of_them
