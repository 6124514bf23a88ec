"""Tells a fact's value from the words around it: `Anna` in `has a sister named Anna`."""

import re
from difflib import SequenceMatcher
from typing import NamedTuple, TypeVar

from hexflow.language.english.facts.lexicon import NICKNAMES
from hexflow.language.english.facts.occurrences import pattern_for
from hexflow.schemas.learned import Claim

_WORD = re.compile(r"[^\s,/-]+")
NAMED = re.compile("has an? (.+) named (.+)")
_LINKS = frozenset({"to", "in", "at", "on", "for", "with", "from", "near", "a", "an", "the"})
_LONGEST_ENDING = 4
_SHORTEST_NAME = 3
_ALIKE = 0.8

Said = TypeVar("Said", bound=Claim)


class Wording(NamedTuple):
    before: str
    value: str
    after: str


def wording_of(claim: Claim) -> Wording:
    text, said = claim.text, list(_WORD.finditer(claim.text))
    value = claim.value.strip("/").rpartition("/")[2] if claim.value[:1] == "/" else claim.value
    stems = _WORD.findall(value.lower())
    places = [[n for n, word in enumerate(said) if _is_form(word[0], stem)] for stem in stems]
    if not said:
        return Wording("", text, "")
    first = last = len(said) - 1
    if stems and all(places):
        last = places[-1][-1]
        first = max((n for n in places[0] if n <= last - len(stems) + 1), default=last)
    if claim.slot.rpartition("/")[2] == "home":
        # Its value is a path in the atlas, which may have another name for the place.
        first = next((n for n, word in enumerate(said) if word[0] in _LINKS), first)
        last = len(said) - 1
    # The value of an event is its whole text, of which a name is the likeliest to be meant.
    names = [n for n in range(first, last + 1) if said[n][0][0].isupper()]
    if claim.type == "event" and names:
        first = last = names[0]
        while last + 1 in names:
            last += 1
    while first < last and (first == 0 or said[first][0] in _LINKS):
        first += 1
    start, end = said[first].start(), said[last].end()
    return Wording(text[:start], text[start:end], text[end:])


def is_respelled(one: str, other: str) -> bool:
    """Ana and Anna, as a transcript may have them, Liz and Elizabeth, or Bill and William."""
    if any({one, other} <= group for group in NICKNAMES):
        return one != other
    short, long = sorted((one, other), key=len)
    if len(short) < _SHORTEST_NAME or short == long:
        return False
    return short in long or SequenceMatcher(None, short, long).ratio() >= _ALIKE


def names_the_relative(event: Claim, relative: Claim) -> bool:
    """`is visiting their sister Ana`. A bare name may be that of someone else."""
    named = NAMED.fullmatch(relative.text)
    return bool(named and pattern_for(f"{named[1]} {named[2]}").search(event.text))


def told_of(detail: Said, slip: Claim, right: Claim) -> Said:
    """`sister Ana lives in Porto`, of the sister whose name is really Anna."""
    name = wording_of(right).value
    text = pattern_for(wording_of(slip).value).sub(lambda _: name, detail.text, count=1)
    return detail.model_copy(update={"text": text, "who": detail.who and right.value})


def share_a_clause(one: Claim, other: Claim) -> bool:
    shorter, longer = sorted((one.evidence, other.evidence), key=len)
    return bool(shorter) and shorter in longer


def _is_form(word: str, stem: str) -> bool:
    is_near = len(word) - len(stem) <= _LONGEST_ENDING
    return is_near and word.lower().startswith(stem.removesuffix("y") or stem)
