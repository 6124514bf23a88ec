"""Reads what someone types to correct a fact: a sentence, the fact reworded, or just its value."""

import re
from datetime import datetime

from hexflow.errors import UsageError
from hexflow.language.english.facts import phrases, slots
from hexflow.language.english.facts.claims import STATED
from hexflow.language.english.facts.grammar import ARTICLES, PREPOSITIONS, is_verb, third_person
from hexflow.language.english.facts.rules import read_claims
from hexflow.language.english.facts.values import wording_of
from hexflow.language.english.lexicon import NUMBERS
from hexflow.schemas.learned import Claim

_LONGEST = 300
_LEAD = re.compile(
    r"(?:(?:no|actually|sorry),? )*(?:(?:(?:her|his|its|their|the|my [\w ]+'s) name(?:'s| is)"
    r"|(?:it|she|he)(?:'s| is)(?: called| named)?|(?:it )?should be) (?:actually |really )?)?",
    re.IGNORECASE,
)
_SENTENCE = re.compile(
    r"(?:(?:i|we)(?:'(?P<short>m|re|ve)| (?P<verb>\w+))|my|our) (?P<rest>.+)", re.I
)
_SPELLED_OUT = {"m": "am", "re": "are", "ve": "have"}
_ARTICLE = re.compile(r"\b(an?|the) $")
_RENAMES = re.compile(
    r"\bmy \w+(?:'?s name(?: is|'s) actually|(?: is|'s) actually (?:called|named))\b", re.I
)


def puts_a_name_right(clause: str) -> bool:
    """ "My sister's name is actually Anna" means the one sister, and no second."""
    return bool(_RENAMES.search(clause.replace("’", "'")))


def restated(old: Claim, typed: str, *, at: datetime) -> list[Claim]:
    """The claims that take its place. The first is the one that stands for it."""
    said = " ".join(typed.replace("’", "'").split()).strip('"“”').rstrip(".!")
    if not any(map(str.isalnum, said)):
        raise UsageError("Say what is true instead, such as: I work at the museum.")
    if len(said) > _LONGEST:
        raise UsageError(f"A fact has at most {_LONGEST} characters. Nothing was changed.")
    before, _, after = wording_of(old)
    if before.endswith(" is ") and " " in said and said.istitle():
        # A title, such as "I Am Legend", is no statement.
        return [_reworded(old, before + said + after, at)]
    sentence = _SENTENCE.fullmatch(said)
    claims = read_claims(said, at=at) if sentence else []
    said = _LEAD.sub("", said, count=1)
    if not claims:
        sentence = _SENTENCE.fullmatch(said)
        claims = [_reworded(old, _told(sentence), at)] if sentence else _unspoken(old, said, at)
    claims.sort(key=lambda claim: claim.slot != old.slot)
    if claims[0].type == old.type == "event" and not claims[0].event_date:
        claims[0] = claims[0].model_copy(update={"event_date": old.event_date})
    return claims


def _unspoken(old: Claim, said: str, at: datetime) -> list[Claim]:
    """Words with no "I" or "my" before them."""
    before, _, after = wording_of(old)
    first, _, rest = said.partition(" ")
    if rest and first.lower() == old.text.partition(" ")[0].lower():
        return [_reworded(old, said[0].lower() + said[1:], at)]
    if rest and any(map(is_verb, said.lower().split())) and (claims := _read(said, at)):
        return claims
    if old.slot.rpartition("/")[2] == slots.BIRTHDAY.name:
        return [_birthday(old, said, at)]
    count = before.removeprefix("has ").strip()
    if not old.value and _is_number(count) and _is_number(said):
        return [_reworded(old, old.text.replace(count, said, 1), at)]
    if not old.value and old.type in ("family", "relationship") and said[0].isupper():
        return [_reworded(old, f"{old.text} named {said}", at)]
    return [_reworded(old, _joined(before, said.removesuffix(after)) + after, at)]


def _is_number(word: str) -> bool:
    return word.isdecimal() or (word.lower() in NUMBERS and word.lower() not in ARTICLES)


def _joined(before: str, value: str) -> str:
    first = value.partition(" ")[0].lower()
    if found := _ARTICLE.search(before):
        is_name = found[1] == "the" and value[0].isupper()
        article = found[1] if found[1] == "the" else "an" if first[0] in "aeiou" else "a"
        is_needed = not (is_name or first in ARTICLES | PREPOSITIONS)
        before = before[: found.start()] + (f"{article} " if is_needed else "")
    start, _, last = before.rstrip().rpartition(" ")
    if (" " in value and last == first) or {last, first} <= PREPOSITIONS:
        before = f"{start} "
    return before + value


def _reworded(old: Claim, text: str, at: datetime) -> Claim:
    """It has this text. The rules give its slot and value if they can, so that it folds."""
    read = _read(text, at)
    for claim in read:
        if claim.slot == old.slot and (claim.value or not old.value) and not claim.retracts:
            kept = {"event_date": old.event_date} if old.type == "event" else {}
            return claim.model_copy(update={"text": text, "type": old.type} | kept)
    if same := [claim for claim in read if claim.text == text]:
        return same[0]
    before, _, after = wording_of(old)
    value = text if old.type == "event" else text.removeprefix(before).removesuffix(after)
    is_name = before.endswith(("named ", "called "))
    changes = {"text": text, "value": value.lower() if is_name else phrases.key(value)}
    return old.model_copy(update=changes | {"confidence": STATED})


def _read(text: str, at: datetime) -> list[Claim]:
    text = re.sub(r"\btheir\b", "my", text)
    return read_claims(f"I {text}", at=at) or read_claims(f"My {text}", at=at)


def _birthday(old: Claim, day: str, at: datetime) -> Claim:
    for claim in read_claims(f"My birthday is {day}", at=at):
        if claim.slot == slots.BIRTHDAY.name:
            text = old.text.partition("has a birthday")[0] + claim.text
            changes = {"text": text, "value": claim.value, "event_date": claim.event_date}
            return old.model_copy(update=changes)
    raise UsageError("Give a birthday as a day and a month, such as 3 March. Nothing was changed.")


def _told(sentence: re.Match[str]) -> str:
    verb = (sentence["verb"] or _SPELLED_OUT.get((sentence["short"] or "").lower(), "")).lower()
    rest = re.sub(r"(?i)\b(?:my|our)\b", "their", sentence["rest"])
    return f"{third_person(verb)} {rest}" if verb else rest
