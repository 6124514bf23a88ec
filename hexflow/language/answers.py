"""Turns a bare answer to her question into the statement that it stands for.

Each pack's `[questions]` gives that statement, such as `I live in {}`, for the ways to ask.
"""

import re
from collections.abc import Iterator
from functools import cache

from hexflow.language.matching import folded
from hexflow.language.packs import ENGLISH, languages, pack
from hexflow.language.said import Said

_MOST_WORDS = 5
_LONGEST_MESSAGE = 120
_OF_THE_LAST_NAMED = "…"
"""Before a statement such as `her name is {}`, which is read after their last message."""
_FILLERS = ("leads", "evasions")
_QUESTION = re.compile(r"[^.!?\n¿]+\?")
_PART = re.compile(r"((?:[\w' &/-]|(?<=\d)\.(?= ?\w))+)(\?)?")


def answer_as_statement(said: Said) -> Iterator[tuple[str, str, str]]:
    """For each reading: its language, the message that it goes on from, and the statement."""
    asked = said.context.her_last
    if asked is None or len(said.text) > _LONGEST_MESSAGE:
        return
    questions = [" ".join(folded(each).split()) for each in _QUESTION.findall(asked.text)]
    for language in languages() if questions else ():
        meant = {
            found.expand(statements)
            for pattern, statements in _questions(language)
            for found in filter(None, map(pattern.search, questions))
        }
        # Of two questions, it is not clear which one is answered.
        if len(meant) == 1 and (answer := _answer(said.text, language)):
            for statement in meant.pop().split("|"):
                goes_on = statement.startswith(_OF_THE_LAST_NAMED) and said.context.earlier
                known = said.context.earlier[-1].text if goes_on else ""
                yield language, known, statement.lstrip(_OF_THE_LAST_NAMED).replace("{}", answer)


def is_filler(word: str) -> bool:
    """Whether this folded word gives no value, in any language: `probably`, `why`, `nein`."""
    return any(word in _listed(each, name) for each in languages() for name in _FILLERS)


def _answer(text: str, language: str) -> str:
    """Its first words of substance: `Leeds` of `oh, in Leeds lol. you?`."""
    leads, evasions = (_listed(language, name) for name in _FILLERS)
    for part in _PART.finditer(text.replace("’", "'")):
        said = part[1].split()
        while said and folded(said[0]) in leads:
            del said[0]
        while said and folded(said[-1]) in leads:
            del said[-1]
        if said:
            is_bare = len(said) <= _MOST_WORDS and evasions.isdisjoint(map(folded, said))
            return " ".join(said) if is_bare and not part[2] else ""
    return ""


@cache
def _listed(language: str, name: str) -> frozenset[str]:
    """Chat in any language borrows English words such as `lol` and `nope`."""
    tables = (pack(each, "facts").get("answers", {}) for each in (language, ENGLISH))
    return frozenset(word for table in tables for word in folded(table.get(name, "")).split())


@cache
def _questions(language: str) -> list[tuple[re.Pattern[str], str]]:
    facts = pack(language, "facts")
    tail = folded(facts.get("answers", {}).get("after_a_question", ""))

    def compiled(ways: list[str]) -> re.Pattern[str]:
        asked = folded("|".join(ways)).replace("(?p<", "(?P<")
        return re.compile(rf"\b(?:{asked})(?: (?:{tail}))* ?[,?]")

    return [(compiled(ways), statement) for statement, ways in facts.get("questions", {}).items()]
