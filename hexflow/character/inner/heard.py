"""A message, with what every system wants to know of it."""

import re
import zlib
from dataclasses import dataclass
from functools import cached_property

from hexflow.language.english.lexicon import STOP
from hexflow.language.words import is_unspaced, pairs, stem, words
from hexflow.schemas.event import Event
from hexflow.schemas.learned import Sentiment
from hexflow.schemas.talk import Message

READ_CHARACTERS = 2000

_HOSTILE = frozenset({"anger", "annoyance", "disgust", "disapproval"})
_SLUR = (
    r"stupid|dumb|useless|worthless|pathetic|idiot\w*|moron\w*|annoying|trash|garbage|terrible"
    r"|awful|horrible|boring|ugly|disgusting|loser|worst|waste of|piece of|bitch|crap|shit\w*"
)
_STARTS = r"(?:^|[.!?,] |\b(?:just|oh|please|hex|now|and|so) )"
_INSULT = re.compile(
    r"\b(?:(?:you|u|hex)(?:'re| are| r| is)?|ur|youre)"
    r"(?: (?:so|such|really|just|an?|the|very|fucking|completely|absolutely|totally|being))*"
    rf" (?:{_SLUR}|(?<=a )(?:joke|failure|mistake|disappointment))\b"
    rf"|{_STARTS}(?:what an? )?(?:{_SLUR}) (?:\w+ )?(?:bot|goblin|ai)\b"
    r"|(?<!n't )(?<!not )(?<!never )\b(?:hate|despise|fuck|screw|sick of|(?:nobody|no one) likes"
    r"|never (?:installed|met)) (?:you|u)\b|\bcan't stand you\b|\b(?:stfu|(?:you|u) suck)\b"
    rf"|{_STARTS}(?:shut (?:the \w+ )?up|(?:piss|fuck) off|get lost|go to hell|kill yourself"
    r"|nobody asked|go away)\b|(?:^|, )(?:idiot|moron|loser|dumbass|asshole|bitch)\W*$"
)
_YOU = re.compile(r"\b(?:you|your|youre|u|ur|hex|goblin|thanks|thank|thx|ty)\b")
_ACCUSES = re.compile(
    r"(?:^|[.!?,] |\bwhy (?:are |do |can't )?)"
    r"(?:you(?:'re| are| never| always| keep| so)|your (?:answers?|jokes?|replies))\b(?! not)"
)
_WARM = frozenset({"gratitude", "admiration", "love", "caring", "joy", "approval", "amusement"})
_LAUGHS = re.compile(r"\b(?:a?(?:ha){2,}h?|(?:he){2,}|lo+l|lmf?ao|rofl)\b|[😂🤣😆]")


@dataclass(frozen=True)
class Heard:
    event: Event[Message]
    felt: Sentiment

    @cached_property
    def text(self) -> str:
        return plain(self.event.data.text)

    @cached_property
    def words(self) -> list[str]:
        """Scripts without spaces count a word for every two characters."""
        runs = words(self.text)
        return [w for run in runs for w in (is_unspaced(run) and pairs(run)[::2]) or [run]]

    @cached_property
    def laughs(self) -> bool:
        return bool(_LAUGHS.search(self.text))

    @cached_property
    def is_rude(self) -> bool:
        """To her. Someone who is sad, or angry at the world, is not."""
        if _INSULT.search(self.text):
            return not self.laughs
        is_hostile = self.felt.sentiment < -0.4 and self.felt.emotions[0] in _HOSTILE
        return is_hostile and bool(_ACCUSES.search(self.text))

    @cached_property
    def toward_her(self) -> float:
        if self.is_rude:
            return min(self.felt.sentiment, -0.6)
        is_warm = _WARM.intersection(self.felt.emotions) and not _INSULT.search(self.text)
        return max(0, self.felt.sentiment) if is_warm and _YOU.search(self.text) else 0


def plain(text: str) -> str:
    return " ".join(text[:READ_CHARACTERS].lower().replace("’", "'").split())


def gist(text: str) -> frozenset[str]:
    """The stems of the words that carry a text."""
    said = words(text[:READ_CHARACTERS])
    return frozenset(stem(word) for word in said if word not in STOP and len(word) > 2)


def mark(text: str) -> int:
    """Enough to notice a repeat, and too little to give the text away."""
    return zlib.crc32(text.encode()) & 0xFFFF
