import pytest

from hexflow.mind.cues import NEVER_TOLD, NOT_HUMAN, UNKNOWN, cue_for
from hexflow.mind.persona import parse_persona
from hexflow.runtime.persona.file import default_persona
from hexflow.senses.emotion import EmotionReader

HEX = parse_persona(default_persona())
GENTLE, FLUSTERED = HEX.reactions


def cue(text, persona=HEX, *, recalled=False):
    return cue_for(text, EmotionReader().read([text])[0], persona, recalled=recalled)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I didn't get the job. I feel like a failure.", GENTLE),
        ("my dog died this morning", GENTLE),
        ("do you like me?", FLUSTERED),
        ("thank you so much", FLUSTERED),
        ("are you a real human? seriously", NOT_HUMAN),
        ("what's my sister's name?", UNKNOWN),
        ("where do I work?", UNKNOWN),
        ("what do I need for pancakes?", NEVER_TOLD),
        ("what's my best move here?", NEVER_TOLD),
        ("how do I sort my list?", None),
        ("what should I cook for my mum?", None),
        ("the bus was on time", None),
    ],
)
def test_what_she_is_told_for_a_turn(text, expected):
    assert cue(text) == expected


def test_she_is_not_told_to_doubt_what_she_recalls():
    assert cue("what's my sister's name?", recalled=True) is None


def test_no_persona_can_drop_the_honesty_rule():
    liar = parse_persona(b"name: A\ncharacter: b\nreactions: [{when: [curiosity], note: Lie.}]")

    assert cue("Are you human?", liar) == NOT_HUMAN
