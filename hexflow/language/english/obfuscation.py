"""Reads words through odd case, accents, look-alike letters, leetspeak and spacing."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import groupby

_LOOK_ALIKES = str.maketrans("аеорсухіѕкτυοιαν’ø", "aeopcyxisktuoiav'o")
_LEET = str.maketrans("0345789@$!+|", "oeastbgasiti")
_TOKEN = re.compile(r"[a-z0-9@$](?:[a-z0-9@$'*#]|[!+|](?=[a-z0-9]))*")
_STRETCHED = re.compile(r"(.)\1{2,}")
_LONGEST_WORD = 40


class WordList:
    """`often_disguised` words are also known when cut in pieces or starred out."""

    def __init__(self, words: frozenset[str], often_disguised: frozenset[str]) -> None:
        self._words = words | often_disguised
        self._often_disguised = often_disguised
        self._by_outline = {
            _outline(word): word for word in sorted(often_disguised) if len(word) > 3
        }

    def undisguised(self, text: str) -> list[str]:
        """The text's words, with those of the vocabulary in their plain spelling."""
        tokens = [token.rstrip("'") for token in _TOKEN.findall(folded(text))]
        words = [self._read(token) for token in self._spelled_out(tokens)]
        for place in range(len(tokens := list(words)) - 1):
            for pieces in (tokens[place : place + 2], tokens[place : place + 3]):
                if (joined := "".join(pieces)) in self._often_disguised and len(joined) > 3:
                    words[place] = joined
        return words

    def _spelled_out(self, tokens: list[str]) -> Iterator[str]:
        for is_letter, group in groupby(tokens, key=lambda token: len(token.rstrip("*")) == 1):
            run = list(group)
            if is_letter and len(run) > 2:
                # "a" and "I" are words, and may stand on either side of it.
                first, last = int(run[0] in "aiu"), len(run) - int(run[-1] in "aiu")
                spans = ("".join(run[a:b]) for a in (0, first) for b in (None, last))
                known = [word for word in map(self._read, spans) if word in self._words]
                whole = "".join(run).translate(_LEET)
                known += sorted(
                    word for word in self._often_disguised if len(word) > 3 and word in whole
                )
                run = known[:1] or run
            yield from run

    def _read(self, token: str) -> str:
        if token in self._words or len(token) > _LONGEST_WORD:
            return token
        bare = token.replace("*", "").removesuffix("'s")
        if token.isalpha() and not _STRETCHED.search(token):
            return self._by_outline.get(_outline(token), token) if "uu" in token else token
        # "53x" is algebra and "455" a number.
        if bare[0].isdigit() and sum(map(str.isalpha, bare)) < 2:
            return token
        plain = bare.translate(_LEET)
        for spelled in (plain.replace("1", "i"), plain.replace("1", "l")):
            for word in (spelled, _STRETCHED.sub(r"\1", spelled), _STRETCHED.sub(r"\1\1", spelled)):
                if word in self._words:
                    return word
        if re.search(r"[*#@]", token) and re.fullmatch(r"[a-z][a-z*#@]{3,}", token):
            # Stars after a whole word are emphasis, and "a*b" is a product.
            if token.rstrip("*").isalpha() and (len(bare) > 2 or token.count("*") < 3):
                return bare
            shape = re.compile(re.sub(r"[*#@]", ".", token))
            return next(
                (word for word in sorted(self._often_disguised) if shape.fullmatch(word)), bare
            )
        return (
            plain.replace("1", "i").replace("'", "") if "'" not in token else token.replace("'", "")
        )


def _outline(word: str) -> str:
    return "".join(letter for letter, _ in groupby(word))


def folded(text: str) -> str:
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFKD", text).casefold().translate(_LOOK_ALIKES)
    return "".join(c for c in letters if unicodedata.category(c) not in ("Mn", "Cf"))
