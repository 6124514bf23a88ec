import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hexflow.mind.speech import speech_in

NOTE = ["You remember: Ann (of all people) likes tea."]
CASES = [
    ("[happy] Hi!", "Hi!", ("happy",)),
    ("[rolls eyes] Fine. [smug] I won.", "Fine. I won.", ("rolls", "eyes", "smug")),
    ("[emotion: sad]\nOh.", "Oh.", ("sad",)),
    ("Hex: [smug] Mine.", "Mine.", ("smug",)),
    ("<think>Keep it short.</think>Good morning.", "Good morning.", ()),
    ("Yes.<think>never closed", "Yes.", ()),
    ("(You remember: Ann (of all people) likes tea.) Hi (really)", "Hi (really)", ()),
    ("Hmph. (You remember that night?)", "Hmph. (You remember that night?)", ()),
    (
        "Ha. [mock outrage] How dare you. [deadpan]",
        "Ha. How dare you.",
        ("mock", "outrage", "deadpan"),
    ),
    ("[Miso] is a good name", "[Miso] is a good name", ()),
    ("Use ` to quote. <think>secret</think>ok [smug]", "Use ` to quote. ok", ("smug",)),
    ("Use a[i] and b[happy], see [1] [sic].", "Use a[i] and b[happy], see [1] [sic].", ()),
    ("[docs](https://example.org) say 1 < 2", "[docs](https://example.org) say 1 < 2", ()),
    ("```\nx = [happy]\n<think>\n```", "```\nx = [happy]\n<think>\n```", ()),
    ("Try `[sad] or a[` here", "Try `[sad] or a[` here", ()),
    ("[sm\n", "", ()),
    ("Try `[sad]` here", "Try `[sad]` here", ()),
]


@pytest.mark.parametrize(("output", "text", "emotions"), CASES)
def test_what_shows(output, text, emotions):
    speech = speech_in(output, name="Hex", finished=True, note=NOTE)

    assert (speech.text, speech.emotions) == (text, emotions)


@pytest.mark.parametrize(("output", "text", "emotions"), CASES)
def test_a_stream_never_shows_what_it_must_take_back(output, text, emotions):
    for cut in range(len(output) + 1):
        assert text.startswith(speech_in(output[:cut], name="Hex", finished=False, note=NOTE).text)


def test_a_think_block_that_the_template_opened_is_dropped():
    assert speech_in("Let me see.</think>Hi.", name="Hex", finished=True).text == "Hi."


@settings(derandomize=True)
@given(st.lists(st.sampled_from(["Hi", " ", "\n", ".", "<think>SECRET</think>", " [smug]"])))
def test_reasoning_and_tags_never_show_however_the_stream_is_cut(parts):
    output = "".join(parts)
    for cut in range(len(output) + 1):
        text = speech_in(output[:cut], name="Hex", finished=cut == len(output)).text
        assert not set(text) & set("S<[")
