"""What people get to see of what the model writes: no reasoning, and no emotion tags."""

import re
from collections.abc import Collection
from dataclasses import dataclass

EMOTION_WORDS = frozenset(
    """admiration admiring affectionate afraid amused amusement anger angry annoyance annoyed
    anxious approval ashamed blush blushes blushing bored calm caring cheerful concerned confident
    confused confusion content contentment curiosity curious defensive delighted desire
    disappointed disappointment disapproval disgust disgusted embarrassed embarrassment excited
    excitement fear flustered frustrated gentle grateful gratitude grief grin grins grumpy happy
    hopeful hurt irritated jealous joy joyful laughing laughs love loving mischievous nervous
    nervousness neutral optimism playful pout pouts pride proud realization relaxed relief relieved
    remorse sad sadness sarcastic sassy scared serious shocked shy sigh sighs sincere skeptical
    sleepy smirk smirks smug soft softly sorry surprise surprised suspicious sympathetic teasing
    thinking thoughtful tired tsundere warm worried""".split()  # noqa: SIM905
)

_HIDDEN = "think|thinking|thought|reasoning"
_CODE = r"```.*?(?:```|\Z)|`[^`\n]*`"
_HIDDEN_BLOCK = re.compile(
    rf"(?P<code>{_CODE})|<(?P<name>{_HIDDEN})>.*?(?:</(?P=name)>|\Z)", re.S | re.I
)
_TAG = r"\[ ?(?:emotion: ?)?(?P<words>[^\W\d_][^\[\]\n\d=:.]{1,38})\](?!\()"
_TAG_OR_CODE = re.compile(rf"(?P<code>{_CODE})|(?<!\w){_TAG}:?[ \t]*", re.S | re.I)
_SENTENCE_START = re.compile(r"(?:\A|[.!?…~*\]\n:])\s*\Z")
_UNDECIDED = re.compile(r"(?:\[[^\[\]\n]{0,50}\]?|</?[a-z]{0,9})\Z", re.I)
_OPEN_CODE = re.compile(rf"(?P<code>{_CODE})|`[^`\n]*\Z", re.S)
_TAG_CUT_SHORT = re.compile(r"\[[^\]\n]{0,20}\s*")
_EDITORIAL = frozenset({"sic", "citation", "redacted", "optional"})
_ECHO_WORDS = 3
END_OF_THOUGHT = "</think>"


@dataclass(frozen=True)
class Speech:
    written: str
    """Without reasoning but with tags: what later prompts hold."""
    text: str
    emotions: tuple[str, ...]


def speech_in(output: str, *, name: str, finished: bool, note: Collection[str] = ()) -> Speech:
    """Until it is finished, an ending that may yet turn into a tag or her note is held back."""
    written = _without_blocks(output)
    if reasons_untagged(output):
        written = written.rpartition(END_OF_THOUGHT)[2]
    written = written.strip() if finished else written.lstrip()

    # She copies a note's start and then rewords it, so the start is what tells an echo.
    starts = {f"({' '.join(line.split()[:_ECHO_WORDS])}" for line in note}
    if copied := [re.escape(start) for start in starts if start in written]:
        written = re.sub(rf"(?:{'|'.join(copied)})(?:[^()\n]|\([^()\n]*\)?)*\)?\n?", "", written)
    text = written
    if not finished:
        text = _UNDECIDED.sub("", _without_open_code(text))
        if (at := text.rfind("(")) >= 0 and any(start.startswith(text[at:]) for start in starts):
            text = text[:at]
        # What is held back may have closed a piece of code.
        text = _without_open_code(text)
    if _TAG_CUT_SHORT.fullmatch(text):
        text = ""
    emotions: list[str] = []

    def without_tag(match: re.Match[str]) -> str:
        if match["code"] or not _is_tag(match):
            return match[0]
        emotions.extend(_words(match))
        return ""

    label = f"{name}:"
    text = _TAG_OR_CODE.sub(without_tag, text).strip().removeprefix(label).strip()
    if not finished and label.startswith(text):
        text = ""
    return Speech(written, text, tuple(dict.fromkeys(emotions)))


def reasons_untagged(output: str) -> bool:
    """Some templates open the think block themselves, so the model only closes it."""
    return END_OF_THOUGHT in output and END_OF_THOUGHT in re.sub(
        _CODE, "", _without_blocks(output), flags=re.S
    )


def _without_blocks(output: str) -> str:
    return _HIDDEN_BLOCK.sub(lambda match: match["code"] or "", output)


def _without_open_code(text: str) -> str:
    return _OPEN_CODE.sub(lambda match: match["code"] or "", text)


def _is_tag(match: re.Match[str]) -> bool:
    """An emotion anywhere, or a few lower-case words where a sentence starts."""
    words = _words(match)
    if EMOTION_WORDS.issuperset(words):
        return True
    is_direction = match["words"].islower() and len(words) <= 3 and _EDITORIAL.isdisjoint(words)
    return is_direction and bool(_SENTENCE_START.search(match.string[: match.start()][-20:]))


def _words(tag: re.Match[str]) -> list[str]:
    return re.findall(r"[^\W\d_]+", tag["words"].lower())
