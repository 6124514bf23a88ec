"""What a chat message is about, and whom."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache

from hexflow.language.english import lexicon
from hexflow.language.words import stem, terms, words
from hexflow.memory.people import People
from hexflow.memory.recall.question import Question, Term

_ABOUT_SOMEONE = re.compile(r"\b(?:about|who is|who's)\b", re.IGNORECASE)
_OF_THE_PAST = re.compile(
    r"\b(?:used? to|before|previous(?:ly)?|former(?:ly)?|old (?:job|home|place|flat)|ex)\b",
    re.IGNORECASE,
)
# "Tell me" and "remind me" say who listens, not whom it is about.
_OF_ONESELF = re.compile(r"\b(?:i|im|ive|my|mine|myself)\b|我", re.IGNORECASE)
_OF_HER = re.compile(r"\b(?:yours?|ur|(?:do|are|did|have) (?:you|u))\b|你", re.IGNORECASE)
_OF_HER_MEMORY = re.compile(
    r"\b(?:remember|recall|know|told|tell|said|say|mention\w*|talk\w*|we|our)\b|记得", re.IGNORECASE
)
_FILLER = frozenset(map(stem, lexicon.CHATTER)) | lexicon.STOP
_ATTRIBUTES = frozenset(map(stem, lexicon.ATTRIBUTES))
_TIME_WORDS = frozenset(map(stem, lexicon.TIME_WORDS))


@dataclass(frozen=True)
class Subject:
    question: Question
    speaker: frozenset[str]
    terms: tuple[Term, ...]
    """The words that carry it. None, if it is a whole person or a whole period."""
    about: frozenset[str]
    """The accounts of the people that it is about. None, if it could be anyone."""
    is_the_person: bool = False
    wants_the_past: bool = False


def subject_of(
    question: Question, speaker: frozenset[str], people: People, *, is_asked: bool
) -> Subject | None:
    """None for small talk. `is_asked` means that it is known to want her memory."""
    text = question.text
    named = frozenset(
        each for group in question.named for a in group for each in people.accounts(a)
    )
    of_oneself = bool(_OF_ONESELF.search(text))
    about = (named if question.names else frozenset()) | (speaker if of_oneself else frozenset())
    said = [term for term in question.terms if _is_telling(term.word)]
    said = [term for term in said if term.word not in question.names]
    carrying = [term for term in said if stem(term.word) not in _ATTRIBUTES]
    if question.names and not said and _ABOUT_SOMEONE.search(text):
        return Subject(question, speaker, (), named, is_the_person=True)
    is_of_her = _OF_HER.search(text) and not _OF_HER_MEMORY.search(text)
    if question.asks and is_of_her and not (about or is_asked):
        return None
    if not carrying and (is_asked or question.names):
        carrying = said
    recounts = question.period and question.asks and (of_oneself or named or "we" in words(text))
    if not (carrying or recounts or is_asked):
        return None
    if about and not question.names:
        question = replace(question, named=(speaker, *question.named))
    return Subject(
        question, speaker, tuple(carrying), about, wants_the_past=bool(_OF_THE_PAST.search(text))
    )


@lru_cache(maxsize=1024)
def telling_terms(text: str) -> frozenset[str]:
    return frozenset(terms([word for word in words(text) if _is_telling(word)]))


def _is_telling(word: str) -> bool:
    root = stem(word)
    return not (word in lexicon.STOP or root in _FILLER or root in _TIME_WORDS)
