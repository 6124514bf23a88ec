from datetime import timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hexflow.character.inner.mood import absorbed, faded, label
from hexflow.schemas.inner import Mood
from tests.character.inner.life import Life
from tests.harness import message


def test_she_absorbs_30_percent_of_a_stimulus():
    assert absorbed(Mood(), Mood(valence=1, arousal=-0.5)) == Mood(valence=0.3, arousal=-0.15)


@pytest.mark.parametrize(
    ("hours", "valence", "arousal"),
    [(1, 0.7, -0.2), (4, 0.4, 0.1), (50, 0.1, 0.1), (-3, 0.8, -0.3)],
)
def test_it_fades_by_a_tenth_an_hour_and_stops_at_her_baseline(hours, valence, arousal):
    mood, baseline = Mood(valence=0.8, arousal=-0.3), Mood(valence=0.1, arousal=0.1)

    assert faded(mood, baseline, timedelta(hours=hours)) == Mood(valence=valence, arousal=arousal)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("OMG I got the job!!! I'm so excited!", "excited"),
        ("Thank you, that was lovely of you.", "happy"),
        ("Such a quiet, peaceful evening here.", "calm"),
        ("The parcel came on Tuesday.", "neutral"),
        ("k", "bored"),
        ("You are a useless, stupid bot.", "annoyed"),
        ("I wonder how octopuses change colour?", "curious"),
        ("I feel so sad and lonely since my dog died.", "neutral"),
    ],
)
def test_what_she_hears_sets_her_mood(text, expected):
    life = Life()
    life.hear(*[text] * 4)

    assert life.last.label == expected


def test_her_temper_is_gone_by_the_next_day():
    life = Life()
    life.hear(*["Shut up, you stupid goblin."] * 5)
    life.now += timedelta(days=1)
    life.hear("The parcel came on Tuesday.")

    assert life.last.label == "neutral"


def test_a_mood_is_noted_each_time_that_it_changes_and_only_then():
    life = Life(relationships=False)
    talk = ["Hello there", *["You stupid bot."] * 4, *["The parcel came."] * 5]
    talk += ["You stupid bot."] * 4

    noted = [line for text in talk for line in life.note(text) if line.startswith("You feel")]

    assert [line for line in noted if "curious" not in line] == [
        "You feel annoyed.",
        "You feel neutral.",
        "You feel annoyed.",
    ]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.tuples(st.text(max_size=80), st.integers(-(10**6), 10**6)), min_size=1))
def test_any_text_in_any_order_keeps_every_value_in_range(talk):
    life = Life(associations=True)
    for text, seconds in talk:
        life.now += timedelta(seconds=seconds)
        for event in life.hear(text, room="den"):
            assert type(event.data).model_validate(event.as_dict()["data"]) == event.data

    assert life.last.label == label(life.last.mood)
    assert life.last.sequence == life.last.heard == len(talk)


def test_a_message_from_far_in_the_future_does_not_freeze_her_mood():
    life = Life()
    life.take(message("Hello", on="2099-01-01"))

    life.hear(*["Shut up, you stupid goblin."] * 5)
    life.now += timedelta(days=1)
    life.hear("The parcel came on Tuesday.")

    assert life.last.label == "neutral"
