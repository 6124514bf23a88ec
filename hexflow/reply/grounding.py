"""Holds a small model to what it was given, when it is asked about someone's life."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from hexflow.language.english.lexicon import STOP
from hexflow.language.words import terms, words

_SENTENCE = re.compile(
    r".+?(?:(?<!\bM[rs])(?<!\bMrs)(?<!\b[DS][rt])[.!?…]+[\"')]*\s+|\n+|\Z)", re.S
)
_SENTENCES = 2
_AN_ASIDE = 3
_PARTICULAR = re.compile(r"(?<=[\w,:;] )[\"']?[A-Z][a-z]+|(?<=\.\.\. )[A-Z][a-z]+|\d+")
_GUESSES = (
    r"\b(?:i(?:'d)? bet|guess(?:ing)?|let's say|probably|maybe|perhaps|must be|i'd say|assum\w+)\b"
)
_GUESSING_CLAUSE = re.compile(rf"[,;] (?:but|so|though|and) [^.!?]{{0,20}}{_GUESSES}[^.!?]*", re.I)
_ADMITS = re.compile(
    r"(?:never|n't|\bnot)(?: [\w']+){0,3} (?:t[eo]l[dl]\b|sa(?:id|y)|mention|share|hear)"
    r"|(?:n't|\bnot) (?:even )?(?:know|remember|recall)|no (?:idea|clue)|news to me"
    r"|how (?:would|should) i know|first i(?:'ve| have)? hear"
    r"|^\W*no(?:pe)?[,.!]|\bnot a (?:peep|word|clue|detail)"
    r"|\byou (?:didn't|haven't|never did)[,.!]",
    re.I,
)
_ANOTHER_TIME = re.compile(
    r"\b(?:tomorrow|yesterday|next|last|ago|until|till|was|will|(?:in|on) (?!an? )\w+)\b", re.I
)
_OWNED = re.compile(r"\bmy (\w{3})", re.I)


@dataclass(frozen=True)
class Grounds:
    """What a reply must say, and may say."""

    vocabulary: frozenset[str]
    """All the words that she was given."""
    question: str
    answer: frozenset[str]
    """The stems of which she must give one. With none, she must admit that she was not told."""
    otherwise: str
    """Her words if the model fails at that."""

    def kept(self, text: str, *, finished: bool) -> str:
        """Its sentences that make nothing up. There are none until one of them answers."""
        text = text if self.answer else _GUESSING_CLAUSE.sub("", text)
        kept = "".join(filter(self._is_sound, _sentences(text, finished=finished))).rstrip()
        is_answer = self.answer.intersection(terms(words(kept))) if self.answer else _admits(kept)
        return kept if is_answer else ""

    def _is_sound(self, sentence: str) -> bool:
        named = (word for found in _PARTICULAR.findall(sentence) for word in words(found))
        theirs = set(_OWNED.findall(self.question.lower()))
        is_taken_for_hers = not theirs.isdisjoint(_OWNED.findall(sentence.lower()))
        denies = _admits(sentence) and self.answer.isdisjoint(terms(words(sentence)))
        is_off = denies if self.answer else re.search(_GUESSES, sentence, re.I)
        return all(map(self._is_given, named)) and not (is_taken_for_hers or is_off)

    def _is_given(self, word: str) -> bool:
        # "kavyas 16" gives her Kavya, and 07700900461 gives her 07700 900461.
        is_in_a_number = (
            word.isdigit() and len(word) > 2 and any(word in each for each in self.vocabulary)
        )
        return word in self.vocabulary or f"{word}s" in self.vocabulary or is_in_a_number


def clock_grounds(time_line: str, question: str, name: str) -> Grounds | None:
    """None if the question takes some reckoning, and so words that the clock does not give."""
    if _ANOTHER_TIME.search(question):
        return None
    given = [word for word in words(time_line) if word not in STOP]
    # "06:21" may be said as 6:21, "31" as 31st and "14:05" as 2:05.
    numbers = [int(word) for word in given if word.isdigit()]
    given += [str(each) for number in numbers for each in (number, number % 12)]
    given += [f"{number}{ending}" for number in numbers for ending in ("st", "nd", "rd", "th")]
    return Grounds(
        vocabulary([*given, question, name]), question, frozenset(terms(given)), time_line
    )


def vocabulary(texts: Iterable[str]) -> frozenset[str]:
    said = " ".join(texts)
    return frozenset([*words(said), *re.findall(r"\d+", said)])


def is_enough(text: str, *, has_answered: bool) -> bool:
    """After two full sentences she embroiders, and after four she will not get to the answer."""
    full = [each for each in _sentences(text, finished=False) if len(each.split()) > _AN_ASIDE]
    return len(full) >= (_SENTENCES if has_answered else 2 * _SENTENCES)


def first_sentences(text: str, most: int) -> str | None:
    """Its start, once it runs past so many full sentences or past its first paragraph."""
    kept, full = "", 0
    for sentence in _sentences(text, finished=False):
        kept += sentence
        full += len(sentence.split()) > _AN_ASIDE
        if sentence.rstrip().endswith(":") or "```" in sentence:
            # A list or a piece of code is coming, so it was no small talk.
            return None
        if full >= most or (full and "\n" in sentence and text[len(kept)] not in "`-*1"):
            return kept.rstrip()
    return None


def whole_sentences(text: str) -> str:
    return "".join(_sentences(text, finished=False)).rstrip()


def _sentences(text: str, *, finished: bool) -> list[str]:
    sentences = _SENTENCE.findall(text)
    return sentences if finished else sentences[:-1]


def _admits(text: str) -> bool:
    return bool(_ADMITS.search(text.replace("’", "'")))
