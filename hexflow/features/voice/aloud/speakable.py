"""A piece of a reply, as it is said aloud."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from markdown_it import MarkdownIt
from markdown_it.token import Token

from hexflow.features.voice.aloud.figures import with_figures_spoken

CODE = "The code is in the chat."

# Indented text is a list item that lost its list, and HTML is more often "a < b".
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("strikethrough").disable("code")
_LONGEST_CODE = 40
_STARRED = re.compile("\x02([^\x02\x03]*)\x03")
_GESTURE = re.compile(
    r"(?:sigh|laugh|giggle|chuckle|smile|smirk|grin|blush|shrug|nod|wink|pout|huff|cough|yawn"
    r"|gasp|snort|scoff|groan)s\b|(?:rolls|crosses|clears|taps|tilts) (?:her|my|eyes|arms|throat)",
    re.I,
)
_NARRATION = re.compile(
    r"(?!(?:this|that|it|yes|his|is|was|has|does|always|thanks)\b)(?:\w+ )?\w+[^\W_su]s\b", re.I
)
_ADDRESS = re.compile(r"(?:https?://(?:www\.)?|\bwww\.)([\w.-]*\w)(?:\S*[^\s.,;:!?)])?", re.I)
_STUTTER = re.compile(r"(?<![\w-])([^\W\d_]{1,2})-(?:\1-)*(?=\1)(?!\1\b(?<!\bI))", re.I)
_PREFIXES = frozenset({"re", "de", "co", "un", "ex"})
_TIDYING = (
    (r"</?(?:br|p|b|i|u|em|strong|sub|sup)\s*/?>|^\[[ xX]\] |```\w*", " "),
    (r"(?<!\S)(?:[:;=]-?[()DPp3]|<3|\^_*\^|>[_.]<|[xX]D|-_-|T_T)(?![^\s.,!?])", " "),
    # espeak spells out a word without a vowel.
    (r"(?i)\bhm+p[hf]+\b", "Humph"),
    (r"(?i)\b(?:tch|tsk)\b", "Tut"),
    (r"(?i)\bpf+t+\b", "Puh"),
    (r"(?i)\bm+-?hm+\b", "Uh-huh"),
    # It also ends a sentence at a title's full stop.
    (r"\b(Mrs?|Dr|St)\.(?= \w)", r"\1"),
    (r"\bMs\b\.?(?= \w)", "Miz"),
    (r"\bProf\.(?= \w)", "Professor"),
    (r"\bvs\b\.?", "versus"),
    (r" ?(?:->|=>|→) ?", " to "),
    (r" ?\|(?:[ :-]*\|)* ?", ", "),
    (r"(?<=\w)\^2\b", " squared"),
    (r"(?<=\w)\^(?=\d)", " to the power of "),
    (r"[*_~`^\\\[\]{}]|(?<!\w)#", " "),
)


def speakable(piece: str) -> str:
    """Words and punctuation only, or "" if there is nothing to say."""
    lines = [line for line in map(_said, _blocks(piece)) if any(map(str.isalnum, line))]
    stopped = [f"{line}." if line[-1].isalnum() else line for line in lines[:-1]]
    return " ".join(stopped + lines[-1:])


def _blocks(piece: str) -> Iterator[str]:
    for token in _MARKDOWN.parse(re.sub("[\x00\x02\x03]", "", piece.strip())):
        if token.type == "fence":
            yield CODE
        elif token.type == "inline":
            yield _STARRED.sub(_unless_an_action, "".join(_inline(token.children or ())))
        elif token.type == "list_item_open" and token.info:
            yield f"{token.info}."  # It may be no list, but an answer: "42. Obviously."


def _inline(tokens: Sequence[Token]) -> Iterator[str]:
    for token in tokens:
        if token.type == "code_inline" and len(token.content) > _LONGEST_CODE:
            yield "this code"
        elif token.type in ("em_open", "em_close"):
            yield "\x02" if token.type == "em_open" else "\x03"
        else:
            yield " " if token.type.endswith("break") else token.content


def _unless_an_action(starred: re.Match[str]) -> str:
    """`*sighs*` is acted, but the stressed word of `I *do* care` is said."""
    words = starred[1]
    before = starred.string[: starred.start()].rstrip()
    after = starred.string[starred.end() :].lstrip()
    narrates, lower = bool(_NARRATION.match(words)), words[:1].islower()
    if after[:1].islower() or after[:1] in tuple(",.!?"):
        acted = narrates and lower and " " in words
    else:
        acted = narrates or lower
    return " " if _GESTURE.match(words) or (acted and not before[-1:].isalnum()) else words


def _said(text: str) -> str:
    text = _ADDRESS.sub(lambda link: f"a link to {link[1].replace('.', ' dot ')}", text)
    text = _STUTTER.sub(lambda cut: cut[0] if cut[1].lower() in _PREFIXES else "", text)
    text = with_figures_spoken(text)
    for pattern, replacement in _TIDYING:
        text = re.sub(pattern, replacement, text)
    text = " ".join("".join(map(_audible, text)).split())
    return re.sub(r" (?=[,.!?;:](?!\w))", "", text).lstrip(",;: ")


def _audible(character: str) -> str:
    kind = unicodedata.category(character)
    is_picture = kind in ("So", "Sk", "Me") and character != "°"
    return " " if is_picture or kind[0] == "C" or character in "\ufe0e\ufe0f•" else character
