"""Cuts text into the word pieces that the network knows."""

import re
import unicodedata
from collections.abc import Sequence

SHOUT = "[shout]"
MOST_CHARACTERS = 1000
MOST_PIECES = 128
LONGEST_WORD = 24

_NOISE = re.compile(r"https?://\S+|<(?:@[!&]?|#)\d+>|[\u0300-\u036f\u00ad\u200b-\u200d]")
_STRETCH = re.compile(r"([a-zA-Z])\1{2,}|([^\w\s])\2{3,}")
# GoEmotions masks people and faiths, and each mask is one piece.
_WORD = re.compile(r"\[NAME\]|\[RELIGION\]|[a-zA-Z]+|[0-9]+|\S")
_STRAIGHT_QUOTES = str.maketrans("‘’“”", "''\"\"")


class Vocabulary:
    """Numbers pieces by their place in a list. `##ing` continues a word."""

    def __init__(self, pieces: Sequence[str]) -> None:
        self.pieces = pieces
        self._numbers = {piece: number for number, piece in enumerate(pieces)}

    def encode(self, text: str) -> list[int]:
        """The numbers of a text's pieces; of a long text, those at its start and its end."""
        numbers: list[int] = []
        for word in words(text):
            if len(word) > 1 and word.isupper() and word.isalpha():
                numbers.append(self._numbers[SHOUT])
            whole = self._numbers.get(word.lower())
            numbers += self._split(word.lower()) if whole is None else [whole]
        if len(numbers) > MOST_PIECES:
            del numbers[MOST_PIECES // 2 : -MOST_PIECES // 2]
        return numbers

    def _split(self, word: str) -> list[int]:
        """Longest known piece first. A word that cannot be spelt gives nothing."""
        if len(word) > LONGEST_WORD:
            return []
        numbers, prefix = [], ""
        while word:
            for end in range(len(word), 0, -1):
                if (number := self._numbers.get(prefix + word[:end])) is not None:
                    break
            else:
                return []
            numbers.append(number)
            word, prefix = word[end:], "##"
        return numbers


def words(text: str) -> list[str]:
    """Words, marks and emoji, without accents, links, mentions and stretched letters."""
    text = _ends(text)
    if not text.isascii():
        # Cut again, since one character can decompose into eighteen.
        text = _ends(unicodedata.normalize("NFKD", text)).translate(_STRAIGHT_QUOTES)
    text = _STRETCH.sub(r"\1\1\2\2\2", _NOISE.sub("", text))
    found = _WORD.findall(text)
    if not text.isascii() and _is_in_another_script(text):
        # Its punctuation alone would be a guess, but emoji mean the same everywhere.
        return [word for word in found if not word.isascii() and not word.isalpha()]
    return found


def _ends(text: str) -> str:
    half = MOST_CHARACTERS // 2
    return text if len(text) <= MOST_CHARACTERS else f"{text[:half]} {text[-half:]}"


def _is_in_another_script(text: str) -> bool:
    letters = [character.isascii() for character in text if character.isalpha()]
    return 2 * sum(letters) < len(letters)
