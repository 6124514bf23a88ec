"""Reads what only makes sense beside the facts that are known: "actually Biscuit is 8, not 7"."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations

from hexflow.errors import UsageError
from hexflow.language.answers import is_filler
from hexflow.language.english.facts import places, vetoes
from hexflow.language.english.facts.clauses import earnest_clauses
from hexflow.language.english.facts.lexicon import FIRST_NAMES
from hexflow.language.english.facts.restatements import puts_a_name_right, restated
from hexflow.language.english.facts.rules import read_claims
from hexflow.language.english.facts.values import NAMED, is_respelled, wording_of
from hexflow.language.matching import folded, whole_words
from hexflow.language.packs import languages, pack
from hexflow.language.phrasebook import phrasebook
from hexflow.language.said import Context
from hexflow.schemas.learned import Claim

Known = Callable[[Collection[str]], Sequence[Claim]]
"""The writer's current facts. It may give none, if none of them has one of these cues."""

_LONGEST = 200
_MOST_WORDS = 3
_ADVERBS = ("ly", "mente", "ement", "lich")
_OF_A_RELATIVE = ("age", "home", "job", "job/title", "allergy", "birthday")
_WORD = re.compile(r"[^\W_]+")
_BY_NAME = re.compile(
    r"(?i)([^\W\d]+)(?:'s)? (?:is \d|turned \d|\d|lives|moved|works|is an? |is allergic|birthday)"
)


def corrections_in(text: str, context: Context, known: Known) -> list[Claim]:
    if len(text) > _LONGEST:
        return []
    own = vetoes.own_words(text)
    swapped = [claim for swap in _swaps(own) for claim in _put_right(swap, context, known)]
    return swapped or _renamed(own, context, known) or list(_about_the_named(own, context, known))


def cues_of(claim: Claim) -> list[str]:
    """A message can correct it only by giving one: its value, or whom it is about."""
    value = " ".join(_WORD.findall(folded(wording_of(claim).value or claim.text)))
    named = NAMED.fullmatch(claim.text)
    return [value, f"named {claim.value}", f"my {named[1]}"] if named else [value]


@dataclass(frozen=True)
class _Swap:
    evidence: str
    right: list[str]
    """The words that end in the right value."""
    wrong: str
    """The words that begin with the wrong one."""


def _swaps(text: str) -> Iterator[_Swap]:
    for sentence in re.findall(r"[^.!?\n]+[.!?]*", text):
        said = re.findall(r"[^\W_]+(?:-\w+)*|,", sentence)
        plain = [*map(folded, said)]
        nots = (n for n, word in enumerate(plain) if word in _listed("not"))
        for at in () if "?" in sentence else nots:
            before, after = said[:at], said[at + 1 :]
            turns = (n for n in range(at + 2, len(said)) if plain[n] in {",", *_listed("but")})
            # "He's not 7, he's 8".
            if turn := next(turns, None):
                yield _Swap(sentence.strip(), before + said[turn:], " ".join(said[at + 1 : turn]))
            if before and 0 < len(after) <= _MOST_WORDS + 2:
                yield _Swap(sentence.strip(), before, " ".join(after))


def _put_right(swap: _Swap, context: Context, known: Known) -> list[Claim]:
    words = _WORD.findall(folded(swap.wrong))
    runs = [" ".join(words[start:end]) for start, end in combinations(range(len(words) + 1), 2)]
    fitting = [(old, new) for old in known(runs) if (new := _right_value(swap, old, context))]
    if len(fitting) != 1:
        return []
    old, value = fitting[0]
    try:
        right = restated(old, value, at=context.at)[0]
    except UsageError:
        return []
    return _replacing(old, right, swap.evidence)


def _replacing(old: Claim, right: Claim, evidence: str) -> list[Claim]:
    ended = old.model_copy(update={"retracts": True, "replaces": "", "evidence": evidence})
    right = right.model_copy(update={"replaces": old.value, "evidence": evidence})
    return [right] if old.exclusive else [ended, right]


def _right_value(swap: _Swap, old: Claim, context: Context) -> str:
    """Empty unless every other word of the sentence is about this fact."""
    value = wording_of(old).value
    is_wrong, glue = whole_words(value or old.text), _listed("glue") | _listed("but")
    wrong_words = {*folded(swap.wrong).split()} - {","} - glue - {*folded(old.text).split()}
    if not old.value or not is_wrong(swap.wrong) or wrong_words:
        return ""
    own = {word[:4] for word in re.findall(r"\w+", folded(old.text.replace(value, "")))}
    subject, rest = [], []
    for word in (each for each in swap.right if each != "," and folded(each) not in glue):
        is_its_own = any(form[:4] in own for form in _in_english(folded(word)))
        subject += [word] if is_its_own else []
        rest += [] if is_its_own else [word]
    said = " ".join(rest)
    is_one_run = 0 < len(rest) <= _MOST_WORDS and said in " ".join(swap.right)
    if not (is_one_run and _can_replace(said, old, swap, has_subject=bool(subject))):
        return ""
    is_another_s = "/" in old.slot and old.type in ("family", "relationship")
    if not is_another_s and not _listed("others").isdisjoint(map(folded, swap.right)):
        return said if old.type in ("family", "relationship") else ""
    # With nothing to say what it is about, the value must have just come up.
    recent = [each.text for each in context.earlier[-2:]]
    recent += [context.her_last.text] if context.her_last else []
    return said if subject or any(map(is_wrong, recent)) else ""


def _can_replace(said: str, old: Claim, swap: _Swap, *, has_subject: bool) -> bool:
    """Any word can stand before "not Leeds", such as "why" or "ugh", so a value needs a sign."""
    plain, value = folded(said), wording_of(old).value
    if said.isdigit() or value.isdigit():
        return said.isdigit() and value.isdigit()
    sentence = folded(swap.evidence)
    # "Sorry babe, not Leeds".
    if is_filler(plain) or any(f"{word} {plain}," in sentence for word in _listed("before_a_call")):
        return False
    is_named = said.istitle() and not swap.evidence.startswith(said)
    is_known = plain in FIRST_NAMES if NAMED.fullmatch(old.text) else places.is_known(plain)
    if is_named or is_known or is_respelled(plain, folded(value)):
        return True
    owns_a_slip = not _listed("slips").isdisjoint(_WORD.findall(sentence))
    is_meant = owns_a_slip or (has_subject and not value.istitle())
    return is_meant and (said.istitle() or not (" " in said or plain.endswith(_ADVERBS)))


def _renamed(text: str, context: Context, known: Known) -> list[Claim]:
    """Nothing, if she knows of several such relatives."""
    for new in read_claims(text, at=context.at) if puts_a_name_right(text) else ():
        if not (kind := NAMED.fullmatch(new.text)) or not puts_a_name_right(new.evidence):
            continue
        alike = [old for old in known([f"my {kind[1]}"]) if f"my {kind[1]}" in cues_of(old)]
        if len(alike) == 1 and alike[0].value != new.value:
            return _replacing(alike[0], new, new.evidence)
    return []


def _about_the_named(text: str, context: Context, known: Known) -> Iterator[Claim]:
    """ "Biscuit turned 8", of a dog that she knows by that name."""
    for clause in earnest_clauses(text):
        found = _BY_NAME.match(clause.text)
        name = found[1].lower() if found else ""
        if not name or name in _listed("glue") or name in _listed("others"):
            continue
        named = [
            kind[1]
            for fact in known([f"named {name}"])
            if fact.value == name and (kind := NAMED.fullmatch(fact.text))
        ]
        statement = f"my {named[0]} {name.title()}{clause.text[len(name) :]}" if named else ""
        for claim in read_claims(statement, at=context.at) if len(named) == 1 else ():
            if claim.slot.endswith(tuple(f"/{slot}" for slot in _OF_A_RELATIVE)):
                yield claim.model_copy(update={"evidence": text[clause.start : clause.end]})


def _in_english(word: str) -> list[str]:
    books = filter(None, map(phrasebook, languages()))
    return [word, *filter(None, (book.meaning("kin", word) for book in books))]


@cache
def _listed(name: str) -> frozenset[str]:
    """Of all languages together, since a correction is too short to tell its language."""
    tables = (pack(language, "facts").get("corrections", {}) for language in languages())
    return frozenset(word for table in tables for word in folded(table.get(name, "")).split())
