import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from hexflow.features.voice.aloud.speakable import CODE, speakable


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("It's **very** ~~bad~~ good.", "It's very bad good."),
        ("## Plan\n- eggs\n- milk", "Plan. eggs. milk"),
        ("\n    1. Mix it.", "1. Mix it."),
        ("42. Obviously.", "42. Obviously."),
        ("| tea | hot |", "tea, hot,"),
        ("Call `load_all` now.", "Call load all now."),
        ("Run `" + "x " * 30 + "y`.", "Run this code."),
        ("\n```py\nprint(1)\n```", CODE),
        ("```\nnever closed", CODE),
        ("Read [the guide](https://example.org/a_b).", "Read the guide."),
        ("See https://www.example.org/a?b=1.", "See a link to example dot org."),
        ("Nice 👍🏽 work ❤️! :)", "Nice work!"),
        ("*rolls her eyes* Fine.", "Fine."),
        ("*leans in* hey", "hey"),
        ("Fine. *Hex looks away.*", "Fine."),
        ("Well *sighs* fine.", "Well fine."),
        ("I *do* like *cats*.", "I do like cats."),
        ("*You* did it.", "You did it."),
        ("*Fine.*", "Fine."),
        ("I-I mean, i-it's n-n-not th-that, b-baka~", "I mean, it's not that, baka"),
        ("Re-read the T-shirt, so-so.", "Re-read the T-shirt, so-so."),
        ("Hmph. Tch.", "Humph. Tut."),
        ("Ms. Poe vs. Prof. Lee", "Miz Poe versus Professor Lee"),
        ("Dr. Moss measured 3.14.", "Dr Moss measured 3.14."),
        ("$3.50, £1 or €0.05", "3 dollars and 50 cents, 1 pound or 5 cents"),
        ("$2.5M, not $1,999", "2.5 million dollars, not 1999 dollars"),
        ("$5-$10", "5 dollars to 10 dollars"),
        ("At 9:05, 10:00 or 3:30pm.", "At 9 oh 5, 10 o'clock or 3 30 PM."),
        ("At 7:00 a.m. sharp", "At 7 AM sharp"),
        ("On 2026-03-04.", "On March 4th, 20 26."),
        ("May 22, 1905", "May 22nd, 19 oh 5"),
        ("1999.", "19 99."),
        ("The 1980s, 2005 and 1914-1918", "The 19 80s, 2005 and 19 14 to 19 18"),
        ("It is -5°C, 1 km away.", "It is minus 5 degrees Celsius, 1 kilometre away."),
        ("Add 1 1/2 cups.", "Add 1 and a half cups."),
        ("Call 555-0123.", "Call 5 5 5, 0 1 2 3."),
        ("Call or text 988, or ring 116 123.", "Call or text 9 8 8, or ring 1 1 6, 1 2 3."),
        ("Dial 1737. I'd call 100 times.", "Dial 1 7 3 7. I'd call 100 times."),
        ("| a | b |\n|---|:-:|\n| 1 | 2 |", "a, b, 1, 2,"),
        ("x^2 or 2^10", "x squared or 2 to the power of 10"),
        ("#1 is 2 * 3, 50% of 1,234.", "number 1 is 2 times 3, 50% of 1,234."),
        ("Ça va? 你好。", "Ça va? 你好。"),
    ],
)
def test_what_is_written_is_said_like_this(written, said):
    assert speakable(written) == said


@pytest.mark.parametrize(
    "written", ["", " \n", "...", "👩‍👩‍👧", "*sighs*", "---", "|---|:-:|", "<3", "\x00\ud800"]
)
def test_some_pieces_have_nothing_to_say(written):
    assert speakable(written) == ""


BITS = [*"*_`[]()#$-:./|\n 😀", "```", "12", "0", "1999", "pm", "a", "May ", "http://", "²", "٣"]


@seed(6)
@settings(max_examples=150, deadline=None, database=None)
@given(st.lists(st.sampled_from(BITS) | st.text(max_size=3), max_size=20).map("".join))
def test_any_text_gives_one_line_of_words_or_nothing(written):
    said = speakable(written)

    assert said.isprintable()
    assert not set(said) & set("*_`[]|😀")
    assert said == "" or any(map(str.isalnum, said))
