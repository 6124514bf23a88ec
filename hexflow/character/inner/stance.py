"""Which way an argument points, by rule, for a model too small to tell."""

import re

from hexflow.character.inner.heard import gist, plain
from hexflow.language.words import stem, words

_COMPARES = re.compile(
    r"(?P<first>.+?) (?:\w+ )?(?P<word>better|worse|superior|inferior|beats?) "
    r"(?:than |to )?(?P<second>.+)"
)
_CLAUSE_END = re.compile(r"[.;:!?]|,(?!\d)| (?:because|but|while|whereas|and|which|so) ")
_DENIES = re.compile(r"n't\b|\b(?:no|not|never|nothing|cannot|myth|false|untrue|opposite)\b")
_CHOSEN = re.compile(r"\b(?:prefer\w*|pick\w*|cho[os]+e\w*|favou?r\w*|rated?) (?:the )?(\w+)")
_GOOD = gist("""better best superior beats wins outperforms improves helps benefits accurate
    faithful clearer cleaner richer warmer faster safer cheaper easier healthier stronger reliable
    pleasant readable consistent efficient keeps preserves earns accessible""")
_BAD = gist("""worse worst inferior loses harms hurts breaks fails damages degrades distorts wears
    noise noisier hiss errors bugs flaws problems muddier duller slower harder weaker costlier
    unreliable inconsistent confusing compressed wobble risky""")


def supports(claim: str, argument: str) -> bool | None:
    """None if the words do not tell."""
    claim, clauses = plain(claim), _CLAUSE_END.split(plain(argument))
    if compared := _COMPARES.fullmatch(claim):
        sides = dict.fromkeys(gist(compared["second"]), -1) | dict.fromkeys(
            gist(compared["first"]), 1
        )
        lean = sum(_favours(sides, clause) for clause in clauses)
        return None if lean == 0 else (lean > 0) != (compared["word"] in ("worse", "inferior"))
    own = gist(claim)
    if len(own & gist(argument)) * 2 < len(own):
        return None
    about = [clause for clause in clauses if own & gist(clause)]
    if any(_DENIES.search(clause) or gist(clause) - own & _BAD for clause in about):
        return None if _DENIES.search(claim) else False
    # "Free will" in an argument does not say whether it is held to be real.
    return not _DENIES.search(claim) if own <= gist(argument) else None


def _favours(sides: dict[str, int], clause: str) -> int:
    """A clause is about the side that it names first."""
    if chosen := [sides[stem(word)] for word in _CHOSEN.findall(clause) if stem(word) in sides]:
        return chosen[-1]
    said = [stem(word) for word in words(clause)]
    side = next((sides[word] for word in said if word in sides), 0)
    verdict = -1 if _BAD.intersection(said) else 1 if _GOOD.intersection(said) else 0
    is_turned = _DENIES.search(clause) or re.search(r"\b(?:less|fewer|lower)\b", clause)
    return side * (-verdict if is_turned else verdict)
