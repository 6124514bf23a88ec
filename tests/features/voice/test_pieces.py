import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from hexflow.features.voice.aloud.pieces import LONGEST, next_end


def pieces(text, cuts=()):
    found, start = [], 0
    for seen, finished in [*((text[:cut], False) for cut in sorted(cuts)), (text, True)]:
        while (end := next_end(seen, start, finished=finished)) is not None:
            assert start < end <= len(seen)
            found.append(text[start:end])
            start = end
    return found


@pytest.mark.parametrize(
    "expected",
    [
        ["Dr. Moss measured 3.14.", " It was 1999.", " Done!"],
        ["Well, if you insist,", " I will, though not gladly, help.", " Later, you see, not now."],
        ["No, thanks.", " Bye."],
        ["It was March 4, 2026.", " It cost 1,200 euros."],
        ["J. R. Tolkien wrote it.", " So did I.", " Really."],
        ["Come at 5 p.m. or so.", " Or at 6 p.m.", " Bring fruit, e.g. Bananas."],
        ["No.", " It is No. 5."],
        ['"Really?" she said.', ' "Yes."', " Fine."],
        ["Well... maybe.", " Or...", " No!?", " Yes."],
        ["hey.", " what's up?", " nothing"],
        ["Steps:", "\n1. Mix it.", "\n2. Bake it", "\n\n- Eat"],
        ["Try:", "\n```py\nx = 1. \nprint('Hi. There')\n```", "\nSee?"],
        ["Try:", "\n```\nnever closed. At all"],
        ["Run `a. B` now.", " See [Dr Who. Part 2](https://example.org/a.b).", " Ok."],
        ["*sighs. Looks away, and then back.*", " Fine."],
        ["**Stop.**", " 2 * 3 is 6.", " Yes."],
        ["你好。", "再见！"],
        ["Done!  \n"],
        [" "],
        [],
    ],
)
def test_a_reply_falls_into_these_pieces_whole_or_a_character_at_a_time(expected):
    text = "".join(expected)

    assert pieces(text) == expected
    assert pieces(text, range(len(text) + 1)) == expected


def test_a_sentence_is_ready_at_the_first_letter_of_the_next():
    assert next_end("It is 3.", 0, finished=False) is None
    assert next_end("It is 3. A", 0, finished=False) == len("It is 3.")


@pytest.mark.parametrize("text", ["and on " * 100, "x" * 700, "*never " + "closed. " * 50])
def test_a_run_on_is_cut_before_it_ends(text):
    assert LONGEST // 3 < next_end(text, 0, finished=False) <= LONGEST


def test_a_long_code_block_is_not_cut():
    block = "```\n" + "x = 1\n" * 100 + "```"

    assert pieces(block, range(0, len(block), 7)) == [block]


BITS = [*'.!?…,:—*`[]"\n 。', "```", "**", ". ", ", ", "Dr", "a", "I", "3", "Yes", "on and " * 15]


@seed(6)
@settings(max_examples=150, deadline=None, database=None)
@given(st.lists(st.sampled_from(BITS), max_size=40).map("".join), st.sets(st.integers(0, 500)))
def test_the_pieces_are_the_whole_reply_however_the_stream_is_cut(text, cuts):
    whole = pieces(text)

    assert "".join(whole) == text
    assert pieces(text, cuts) == whole
    assert pieces(text, range(len(text) + 1)) == whole
