"""Finds listed words in a text as a reader would see it, and blanks them.

People give words and never patterns, so the time taken grows only with the text.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from hexflow.language.english.obfuscation import folded

BLANK = "▇▇▇"

_MARK = "*"
"""Stands for all that may be unseen, so it both joins the letters beside it and parts them."""
_MARKS = frozenset("*_~|`\\[]")
_GAPS = frozenset(" -")
_LINK_TARGET = re.compile(r"(?<=\])\([^()\[\]]*\)")
_SPELLED_OUT = re.compile(r"(?<![^\W_])[^\W_](?:[ .\-*]{1,5}[^\W_](?![^\W_])){2,}")
_PIECE = 60
_CUT = re.compile(r"[A-Za-z]{2} ")
"""No word goes on past this, not even one that is spelled out."""
# Thai, Lao, Burmese, Khmer, Japanese and Chinese put no spaces between words.
_UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]")


class _Found(NamedTuple):
    start: int
    end: int
    word: str
    """Empty where the text ends in what may yet become one."""


@dataclass(eq=False)
class _Node:
    after: dict[str, "_Node"] = field(default_factory=dict)
    words: dict[bool, str] = field(default_factory=dict)
    """Those that end here, by whether their end is open."""
    is_gap: bool = False


class WordList:
    """Whole words or phrases, whatever their case, accents or Markdown. A `*` opens either end."""

    def __init__(self, words: Iterable[str] = ()) -> None:
        self._at_start, self._anywhere = _Node(), _Node()
        for word in filter(spelling_of, words):
            node = self._anywhere if word.startswith("*") else self._at_start
            for letter in spelling_of(word):
                node = node.after.setdefault(letter, _Node(is_gap=letter == " "))
            node.words.setdefault(word.endswith("*"), word)

    def __bool__(self) -> bool:
        return bool(self._at_start.after or self._anywhere.after)

    def found_in(self, text: str) -> list[str]:
        """As they are listed."""
        return list(dict.fromkeys(found.word for found in self._search(text) if found.word))

    def blanked(self, text: str) -> str:
        pieces, done = [], 0
        for start, end, word in self._search(text):
            if word and start >= done:
                pieces += [text[done:start], BLANK]
            done = max(done, end) if word else done
        return "".join(pieces) + text[done:]

    def settled(self, draft: str) -> str:
        """A text that is still being written, without an end that may be part of a listed word."""
        starts = (found.start for found in self._search(draft) if not found.word)
        return draft if (start := next(starts, None)) is None else draft[:start].rstrip()

    def _search(self, text: str) -> list[_Found]:
        """Piece by piece, so that a draft that has grown is read again only at its end."""
        if not self:
            return []
        found: list[_Found] = []
        start, size = 0, _PIECE
        while start < len(text):
            cut = _CUT.search(text, start + size)
            piece = text[start : cut.end() if cut else None]
            in_piece = _search_piece(self, piece)
            is_in_link = piece.rfind("](") > piece.rfind(")")
            if cut and (is_in_link or not all(each.word for each in in_piece)):
                size = 2 * len(piece)
                continue
            found += [_Found(start + first, start + end, word) for first, end, word in in_piece]
            start, size = start + len(piece), _PIECE
        return found

    def walk(self, text: str) -> Iterator[_Found]:
        places = [n for n, each in enumerate(text) for _ in _plain(each)] + [len(text)]
        plain = _SPELLED_OUT.sub(
            lambda run: re.sub(r"[ .\-]", _MARK, run[0]), "".join(map(_plain, text))
        )
        begun: dict[_Node, int] = {}
        word_start = word_end = 0
        for at, letter in enumerate(plain):
            if at == word_end:
                word_start, word_end = at, at + 1
                while word_end < len(plain) and _joins(plain[word_end - 1], plain[word_end]):
                    word_end += 1
            if letter != _MARK:
                begun[self._anywhere] = word_start
                if at == word_start:
                    begun[self._at_start] = at
            begun = _advanced(begun, letter)
            for node, start in begun.items() if letter != _MARK else ():
                for is_open, word in node.words.items():
                    if is_open or at + 1 == word_end:
                        end = max(places[word_end], places[word_end - 1] + 1)
                        yield _Found(places[start], end, word)
        for start in begun.values():
            yield _Found(places[start], len(text), "")


@lru_cache(maxsize=2048)
def _search_piece(words: WordList, text: str) -> list[_Found]:
    # A link shows its words without its address, and a reader may see the address too.
    views = {text, _LINK_TARGET.sub(lambda target: _MARK * len(target[0]), text)}
    return sorted({found for view in views for found in words.walk(view)})


@lru_cache(maxsize=256)
def word_list(words: tuple[str, ...]) -> WordList:
    return WordList(words)


def spelling_of(word: str) -> str:
    """What is looked for. Empty if there is nothing to look for."""
    plain = "".join(map(_plain, word.replace("_", " "))).replace(_MARK, "")
    return " ".join("".join(" " if each in _GAPS else each for each in plain).split())


def _advanced(begun: dict[_Node, int], letter: str) -> dict[_Node, int]:
    further: dict[_Node, int] = {}
    for node, start in begun.items():
        nodes = [node.after.get(letter)]
        if not _is_letter(letter):
            nodes += [node.after.get(" "), node if node.is_gap or letter == _MARK else None]
        for each in filter(None, nodes):
            further[each] = min(start, further.get(each, start))
    return further


@lru_cache(maxsize=8192)
def _plain(character: str) -> str:
    if character.isspace():
        return " "
    return "".join(_MARK if each in _MARKS else each for each in folded(character))


@lru_cache(maxsize=8192)
def _is_letter(character: str) -> bool:
    """A blank counts as one, so that the words on either side of it make no phrase."""
    return unicodedata.category(character)[0] in "LMN" or character in BLANK


@lru_cache(maxsize=8192)
def _joins(first: str, second: str) -> bool:
    return _is_letter(first) and _is_letter(second) and not _UNSPACED.search(first + second)
