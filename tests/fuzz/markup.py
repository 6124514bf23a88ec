"""What must hold of Markdown, listed words and links as chats show them, whatever the bytes."""

import re
from types import SimpleNamespace

import discord
from rich.console import Console

from hexflow.connectors.discord import bylines
from hexflow.connectors.discord.enclosures import enclosed_in
from hexflow.connectors.discord.markup import readable
from hexflow.connectors.discord.missed.inert import inert
from hexflow.connectors.terminal.rendering import her_lines
from hexflow.language.word_list import BLANK, WordList
from hexflow.reply.citations import without_links

MARKDOWN = tuple(
    text.encode()
    for text in (
        "# Plan\n\n1. **Tea** &amp; <b>cake</b>\n   - `a[i]` ![b](c)\n\n> ~~No~~ &#27;[2J\n\n---",
        "| a | b |\n|---|--:|\n| 1 | 你好 |\n\n```py\nx = 1\n```\n\n<div>\nhi\n</div>\n\n[a]: b",
    )
)
POSTS = tuple(
    text.encode()
    for text in (
        "<@12> <@&34> see <#56> <a:wave:78> </remind me:90> <t:1741940100:R> @everyone ||x||",
        "[this](https://example.org/a?b) <https://example.org> www.example.org discord.gg/abc",
    )
)
LISTED = tuple(
    text.encode()
    for text in (
        "darn,heck*,*fiddle sticks,猫\nD a r n it, **Hé**ck[ing](a) fiddle-sticks! 黒猫だ, darning",
    )
)
_STYLE = re.compile(r"\x1b\[[\d;]*m")
_CONSOLE = Console(width=40, force_terminal=True, color_system="standard")


def _text(content):
    return content.decode(errors="ignore")


def terminal(content):
    """Each line is one line, whose only escape sequences are styles."""
    for line in her_lines(_CONSOLE, "Hex", _text(content)):
        assert not re.search(r"[\x00-\x08\x0a-\x1f\x7f-\x9f]", _STYLE.sub("", line))


def post(content):
    """Mentions become words, and text that is made inert has no ping or link."""
    text = _text(content)
    message = SimpleNamespace(guild=None, mentions=[], poll=None, components=[], stickers=[])
    message.message_snapshots, message.embeds = [], [discord.Embed(type="link", title=text)]
    assert text in enclosed_in(message)
    assert not re.search(r"<(@[!&]?|#)\d{1,20}>", readable(text, message, None))
    assert not re.search(r"(?i)@\w|://|discord\.gg/", inert(text))
    assert not re.search(r"(?i)https?://\w", without_links(text))
    byline = bylines.naming(text)
    assert bylines.parted(byline + text) == (byline, text) and len(byline) <= bylines.ROOM


def listed_words(content):
    """The first line lists them. None is left, nor shown while the text is being written."""
    words, _, text = _text(content)[:300].partition("\n")
    listed = WordList(word for word in words.split(",") if BLANK[0] not in word)
    whole = listed.blanked(text)
    assert listed.found_in(whole) == []
    assert bool(listed.found_in(text)) == (whole != text)
    for cut in range(0, len(text), 7):
        assert text.startswith(listed.settled(text[:cut]))
