"""The part of a long memory that bears on a question."""

import re
from collections.abc import Callable, Sequence

from hexflow.language.words import terms, words
from hexflow.memory.recall.catalog import Floats
from hexflow.memory.recall.question import Question

_ENDS = r"(?:[.,;!?\n]+\s+|[。，！？]|\Z)"
_CLAUSE = re.compile(rf".{{35,130}}?{_ENDS}|.{{1,130}}\Z|.{{1,100}}\s|.{{1,100}}", re.S)
_MOST_COMPARED = 10
_A_KEYWORD = 0.1
_FROM_THE_CLAUSE_BEFORE = 0.35

Closeness = Callable[[Sequence[str]], Floats | None]
"""Of each text to the question, or None without an embedder."""


def passage(text: str, question: Question, characters: int, closeness: Closeness) -> str:
    """The clauses that fit best, within so many characters, with a mark for each gap."""
    if len(text) <= characters:
        return text
    clauses = list(_CLAUSE.finditer(text))
    own = fits([clause[0] for clause in clauses], question, closeness)
    # An answer more often follows its subject than comes before it.
    scores = {
        p: own.get(p, 0) + _FROM_THE_CLAUSE_BEFORE * own.get(p - 1, 0) for p in range(len(clauses))
    }
    kept: set[int] = set()
    for place in sorted(scores, key=lambda place: -scores[place]):
        if kept and len(clauses[place][0]) > characters:
            break
        kept.add(place)
        characters -= len(clauses[place][0])
    parts = (clause[0] if place in kept else "… " for place, clause in enumerate(clauses))
    return re.sub("(?:… )+", "… ", "".join(parts)).strip()


def fits(texts: Sequence[str], question: Question, closeness: Closeness) -> dict[int, float]:
    """How well the likeliest of some texts fit, by their places."""

    def keywords(text: str) -> int:
        held = set(terms(words(text)))
        return sum(not held.isdisjoint(term.forms | term.members) for term in question.terms)

    counts = [*map(keywords, texts)]
    places = sorted(range(len(texts)), key=lambda place: (-counts[place], -place))[:_MOST_COMPARED]
    near = closeness([texts[place] for place in places])
    return {
        place: _A_KEYWORD * counts[place] + (0 if near is None else float(near[n]))
        for n, place in enumerate(places)
    }
