import re
from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hexflow.connectors.bots.splitting import split
from hexflow.connectors.discord.client import MESSAGE_LIMIT

split_reply = partial(split, limit=MESSAGE_LIMIT)
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=200)


def width(text):
    return len(text.encode("utf-16-le")) // 2


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        (" \n", []),
        ("x" * 40, ["x" * 40]),
        ("```py\nnever closed", ["```py\nnever closed"]),
        (
            "The first paragraph.\n\nA second. It goes on and on.",
            ["The first paragraph.", "A second. It goes on and on."],
        ),
        (
            "This is one sentence. And this is another one.",
            ["This is one sentence.", "And this is another one."],
        ),
        ("word " * 9, ["word " * 6 + "word", "word word "]),
        ("あ" * 24 + "。" + "い" * 24, ["あ" * 24 + "。", "い" * 24]),
        ("x" * 33 + "👩\u200d🚀" + "y" * 9, ["x" * 33, "👩\u200d🚀" + "y" * 9]),
        (
            "```py\na = 1111111111\nb = 2222222222\nc = 3\n```\nDone.",
            ["```py\na = 1111111111\nb = 2222222222\n```", "```py\nc = 3\n```\nDone."],
        ),
        (
            "```py\na = 1111111111\nb = 2222222222\n```\nDone.",
            ["```py\na = 1111111111\nb = 2222222222\n```", "Done."],
        ),
        (
            "Here it is, you pest:\n```py\nprint('a long line')\n```",
            ["Here it is, you pest:", "```py\nprint('a long line')\n```"],
        ),
    ],
)
def test_a_reply_is_cut_at_the_best_boundary(text, parts):
    assert split_reply(text, limit=40) == parts


def test_a_block_that_is_still_being_written_is_closed():
    assert split_reply("```py\na =", unfinished=True) == ["```py\na =\n```"]


@seeded
@given(
    st.lists(st.text("ab #=🙂\t", max_size=30), min_size=1, max_size=60),
    st.sampled_from(["", "py", "c++"]),
)
def test_every_line_of_a_block_survives_inside_its_fences(lines, language):
    parts = split_reply("\n".join([f"```{language}", *lines, "```"]), limit=80)

    split = [part.split("\n") for part in parts]
    assert all(width(part) <= 80 for part in parts)
    assert {(part[0], part[-1]) for part in split} == {(f"```{language}", "```")}
    assert [line for part in split for line in part[1:-1]] == lines


PIECES = [
    "```",
    "```py\n",
    "`",
    "\n",
    "\n\n",
    " ",
    ". ",
    "。",
    "字",
    "字" * 90,
    "🙂" * 30,
    "\u200d",
]


@seeded
@given(st.lists(st.sampled_from(PIECES), max_size=80).map("".join))
def test_any_text_gives_parts_that_fit_and_balance_and_lose_nothing(text):
    def substance(text):
        return re.sub(r"[\s`py]", "", text)

    parts = split_reply(text, unfinished=True, limit=64)

    assert all(part.strip() and width(part) <= 64 for part in parts)
    assert all(part.count("```") % 2 == 0 for part in parts)
    assert substance("".join(parts)) == substance(text)
