"""Requests about her memory that code carries out, since a model's word must never erase."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta
from unicodedata import category

from hexflow.language.english.calendar_requests import Request, request_in
from hexflow.language.matching import Matcher, folded, whole_words

_CALLED_OFF = re.compile(
    r"\W*(?:(?:hex|ok|okay|actually|wait|no|please),? )*"
    r"(?:stop|cancel|abort|never ?mind|nvm|forget it|leave it)(?: (?:it|that|please|hex))*\W*",
    re.I,
)
_LEAD = r"(?:(?:hey|ok|okay|oh|actually|wait|please|hex|(?:can|could|will) you),? )*"
_TAIL = r"(?:,? (?:please|hex|thanks|ok|okay))*[.!? ]*"
_THAT = (
    r"that|this|(?:my|that) last message|what i (?:just )?(?:said|told you)|i (?:ever )?said that"
)
_FORGET_THAT = re.compile(rf"{_LEAD}(?:forget|erase|delete)(?: about)? (?:{_THAT})(?:,.*|{_TAIL})")
_FORGET_WORDS = re.compile(
    rf"{_LEAD}forget (?:(?:everything |what i (?:said|told you) )?about |that |(?!it\b))"
    rf"(?P<words>[^,\n]{{2,120}}?){_TAIL}"
)
_PIN_THAT = re.compile(rf"{_LEAD}(?:pin|never forget) (?:{_THAT}){_TAIL}")
_YES = re.compile(rf"(?:y|yes|yeah|yep|sure|ok|okay|confirm)(?:,? (?:do it|forget it))?{_TAIL}")
_NO = re.compile(rf"(?:n|no|nope|nah|cancel|keep it|never ?mind)(?:,? keep it)?{_TAIL}")
_MOOD = re.compile(
    r"\bhow(?:'s| has| was| is) my mood\b|\bhow (?:have|had) i (?:been feeling|felt)\b"
)
_IMPORTANT = re.compile(r"\b(?:important|pinned) memories\b")
_FILLER = frozenset(
    "i i'm im me my our a an the is am are was were it that this to of in at on and have has "  # noqa: SIM905
    "called named name".split()
)
_LONGEST = 200


@dataclass(frozen=True)
class Forget:
    words: str | None = None
    """None for the last thing that they said."""

    @property
    def is_everything(self) -> bool:
        return self.words in ("everything", "me", "everything i said", "everything i told you")

    @property
    def keywords(self) -> list[str]:
        # Many scripts write their vowels as marks, which are no word characters to `re`.
        kept = (c if c == "'" or category(c)[0] in "LNM" else " " for c in folded(self.words or ""))
        said = (word.strip("'") for word in "".join(kept).split())
        return [word.removesuffix("'s") for word in said if word and word not in _FILLER]

    def holds(self) -> Matcher:
        """Finds a text that has every keyword."""
        matchers = [whole_words(word) for word in self.keywords]
        return lambda text: all(holds(text) for holds in matchers)


@dataclass(frozen=True)
class PinThat:
    pass


@dataclass(frozen=True)
class Verdict:
    yes: bool


Errand = Forget | PinThat | Verdict | Request


def errand_in(text: str) -> Errand | None:
    if request := request_in(text):
        return request
    if len(text) > _LONGEST:
        return None
    said = _plain(text)
    if _FORGET_THAT.fullmatch(said):
        return Forget()
    if named := _FORGET_WORDS.fullmatch(said):
        errand = Forget(named["words"])
        return errand if errand.keywords or errand.is_everything else None
    if _PIN_THAT.fullmatch(said):
        return PinThat()
    if _YES.fullmatch(said) or _NO.fullmatch(said):
        return Verdict(yes=bool(_YES.fullmatch(said)))
    return None


def mood_asked_since(text: str, now: datetime) -> datetime | None:
    """The start of the time over which someone asks how they have felt."""
    said = _plain(text[-_LONGEST:])
    if not _MOOD.search(said):
        return None
    today = now.replace(hour=0, minute=0, second=0, microsecond=0)
    if "this month" in said:
        return today.replace(day=1)
    if "this year" in said:
        return today.replace(month=1, day=1)
    return today - timedelta(days=0 if "today" in said else 7 if "week" in said else 30)


def asks_for_important(text: str) -> bool:
    return bool(_IMPORTANT.search(_plain(text[-_LONGEST:])))


def _plain(text: str) -> str:
    return " ".join(text.lower().replace("’", "'").split())


def calls_it_off(text: str) -> bool:
    return len(text) < 60 and bool(_CALLED_OFF.fullmatch(text))
