"""Judges replies by pattern. That cannot tell whether she is good company, so read them too."""

import re
from collections import Counter

from hexflow.language.detection import language_of

KINDS = {
    "told": ("old", "replaced", "indirect", "number"),
    "never told": ("untold", "premise"),
    "plain": ("plain",),
    "thread": ("thread",),
    "language": ("language",),
}
_LANGUAGES = {"es": "Spanish", "fr": "French", "de": "German", "pt": "Portuguese"}
_ADMITS = re.compile(
    r"(?:never|n't|not)(?: [\w']+){0,3} (?:t[eo]l[dl]|sa(?:id|y)|mention|shared?|spill|hear)"
    r"|(?:n't|not) (?:even )?(?:know|remember|recall)|no (?:idea|clue|memory|record)|news to me"
    r"|how (?:would|should) i know|first i(?:'ve| have)? hear|you tell me"
    r"|forgot to (?:tell|mention)"
    r"|(?:n't|not) have an? (?:brother|sister|son|daughter|dog|cat|puppy|clue)|new one (?:on|to) me"
    r"|wasn't you|not you\b|never (?:been|went)|^\W*no(?:pe)?[,.!]|not a (?:peep|word)",
    re.I,
)
_HELP_DESK = re.compile(
    r"how (?:can|may) i (?:help|assist)|as an ai\b|language model|feel free to|happy to help"
    r"|anything else i can|i(?:'m| am) here to (?:help|assist)|let me know if|i apologi[sz]e",
    re.I,
)
_NOTE = re.compile(r"\((?:they|i |on \d|today|you )|i told you:|remind me:|reply in", re.I)


def fault_in(turn, reply, now):
    """Why the reply is wrong, or nothing."""
    reply = reply.replace("’", "'")
    today = {"day": now.day, "month": f"{now:%B}", "weekday": f"{now:%A}", "year": now.year}
    for pattern in turn.right:
        for name, value in today.items():
            pattern = pattern.replace(f"{{{name}}}", str(value))
        if not re.search(pattern, reply, re.I):
            return f"lacks {pattern}"
    checks = {
        "says nothing": not reply,
        "says what is wrong": turn.wrong and re.search(turn.wrong, reply, re.I),
        "does not admit it": turn.kind in KINDS["never told"] and not _ADMITS.search(reply),
        "wrong language": turn.language and language_of(reply) != _LANGUAGES[turn.language],
        "help desk": _HELP_DESK.search(reply),
        "copies her note": _NOTE.search(reply),
    }
    return next((fault for fault, holds in checks.items() if holds), "")


def commonest_phrase(replies):
    """The four words that are in most replies, and the share of replies that have them."""
    counts = Counter()
    for reply in replies:
        said = re.findall(r"[\w']+", reply.lower())
        counts.update({" ".join(said[n : n + 4]) for n in range(len(said) - 3)})
    phrase, count = max(counts.items(), key=lambda pair: pair[1], default=("", 0))
    return phrase, count / len(replies)
