from datetime import UTC, datetime, timedelta

import pytest

from hexflow.character.inner.nature import nature_of
from hexflow.character.persona import parse_persona
from hexflow.features.vision.context import Senses
from hexflow.features.vision.remarks import RemarkPolicy
from hexflow.language.english.questions import look_asked
from hexflow.memory.persona.file import default_persona
from hexflow.schemas.event import Event
from hexflow.schemas.learned import Sentiment
from hexflow.schemas.sight import KEY, Capture, Context, Frame, Observation
from tests.harness import message

NOON = datetime(2026, 3, 2, 12, tzinfo=UTC)
NATURE = nature_of(
    parse_persona(default_persona()), ["initiative"], zone="UTC", quiet=(22, 8), cap=2
)
FRAME, CAPTURE = Frame(line="a", number=0), Capture(line="b", number=0)


def at(seconds):
    return NOON + timedelta(seconds=seconds)


def merged(senses, seconds, *payloads):
    for payload in payloads:
        senses.take(Event("id", at(seconds), KEY, payload))
    return senses.merged(at(seconds))


def seen(kind, value, **details):
    return Observation(kind=kind, value=value, **details)


def test_voice_wins_over_sight_and_sight_over_text_until_each_is_stale():
    senses = Senses()
    face = FRAME, seen("presence", "arrived"), seen("expression", "positive")
    felt, said = Sentiment(sentiment=-0.9, emotions=()), message("Hi", manner="loud").data

    feelings = [
        merged(senses, 0, *face, felt, said),
        merged(senses, 70, FRAME),
        merged(senses, 90),
        merged(senses, 400),
    ]

    assert [each.feeling for each in feelings] == ["loud", "positive", "negative", ""]
    assert [each.live for each in feelings] == [("camera",), ("camera",), (), ()]


@pytest.mark.parametrize(
    ("usual", "seconds", "confidence", "feeling"),
    [
        ("neutral", 120, 0.9, "negative"),
        ("neutral", 120, 0.6, ""),
        ("neutral", 10, 0.9, ""),
        ("negative", 120, 0.9, ""),
    ],
)
def test_a_negative_face_counts_only_if_strong_and_unusual(usual, seconds, confidence, feeling):
    senses = Senses()
    merged(senses, 0, FRAME, seen("presence", "arrived"), seen("expression", usual))
    for second in range(seconds):
        merged(senses, second, FRAME)

    low = seen("expression", "negative", confidence=confidence)
    assert merged(senses, seconds, low).feeling == feeling


def test_time_played_outlasts_a_short_break_but_not_a_long_one():
    senses, game = Senses(), seen("activity", "gaming", app="Factorio")
    merged(senses, 0, CAPTURE, game)
    merged(senses, 300, CAPTURE, seen("activity", "browsing"))

    assert merged(senses, 500, CAPTURE, game).since == NOON
    merged(senses, 510, CAPTURE, seen("activity", "away"))
    assert merged(senses, 2000, CAPTURE, game).since == at(2000)


LONG_GAME = {"activity": "gaming", "app": "Factorio", "since": at(-3 * 3600)}


@pytest.mark.parametrize(
    ("fields", "seconds", "earlier", "speaks"),
    [
        (LONG_GAME, 0, [], True),
        (LONG_GAME | {"since": at(-3600)}, 0, [], False),
        (LONG_GAME | {"fullscreen": True}, 0, [], False),
        (LONG_GAME, 11 * 3600, [], False),
        (LONG_GAME, 0, [at(-3600)], False),
        (LONG_GAME, 0, [at(-3 * 3600), at(-6 * 3600)], False),
        ({"gesture": "wave"}, 0, [], True),
        ({"gesture": "wave", "activity": "coding"}, 0, [], False),
    ],
)
def test_she_remarks_rarely_and_never_in_focus_or_quiet_hours(fields, seconds, earlier, speaks):
    remarker, context = RemarkPolicy(), Context(**fields)

    assert bool(remarker.remark(context, at(seconds), NATURE, earlier)) == speaks
    assert remarker.remark(context, at(seconds + 2), NATURE, earlier) is None


@pytest.mark.parametrize(("away", "speaks"), [(60, False), (3600, True)])
def test_only_a_long_absence_gets_a_welcome(away, speaks):
    remarker = RemarkPolicy()
    for present in (True, False):
        assert remarker.remark(Context(present=present), NOON, NATURE, []) is None

    assert bool(remarker.remark(Context(present=True), at(away), NATURE, [])) == speaks


@pytest.mark.parametrize(
    ("text", "sense"),
    [
        ("Hex, look at my screen. What is wrong?", "screen"),
        ("what’s on my screen?", "screen"),
        ("Look at this!", "camera"),
        ("Don't look at my screen", None),
        ("I look at my screen all day", None),
        ("look at this code: print(1)", None),
        ("check my screen time", None),
    ],
)
def test_a_request_to_look(text, sense):
    assert look_asked(text) == sense
