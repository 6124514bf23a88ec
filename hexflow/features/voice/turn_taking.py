"""What the words of an utterance say about whose turn it is."""

import difflib
import re

from hexflow.language.words import words

_NODS = frozenset(
    words(
        "yeah yea yay yes yep yup ok okay right sure mm mmm hm hmm mhm mmhmm uh huh um ah oh aha "
        "wow ha haha cool nice true exactly alright i see got it go on "
        "ahem ugh eh er erm ooh heh cough coughs"
    )
)
_HANGS = frozenset(
    words(
        "and but or so because if when while although that which who the a an my your to of with "
        "for from in at about um uh er erm like is are was were i we"
    )
)
_AGREEMENT = re.compile(r"\b(?:all right|that'?s (?:right|true)|of course|makes sense)\b")
_LONGEST_NOD = 4
_SHORTEST_ECHO = 3


def is_a_nod(text: str) -> bool:
    """A listener's "yeah", which asks her to go on."""
    said = words(_AGREEMENT.sub("yes", text.lower().replace("’", "'")))
    return len({*said}) <= _LONGEST_NOD and _NODS.issuperset(said)


def sounds_unfinished(text: str) -> bool:
    # Whisper puts a full stop after nearly anything, so the last word counts for more.
    ending = text.rstrip()
    if ending.endswith(("?", "!")):
        return False
    return ending.endswith(("...", "…", ",", "-", "—")) or not _HANGS.isdisjoint(words(text)[-1:])


def is_her_echo(text: str, hers: str) -> bool:
    """Her own words, as far as echo cancellation let them through."""
    said, own = words(text), words(hers)
    matcher = difflib.SequenceMatcher(None, said, own, autojunk=False)
    longest = matcher.find_longest_match().size
    return longest >= _SHORTEST_ECHO and longest >= 0.75 * len(said)


def calls_her(text: str, name: str) -> bool:
    """A recogniser may spell a name as it sounds: "Hecks" for "Hex"."""

    def sound(word: str) -> str:
        return re.sub(r"(.)\1", r"\1", re.sub(r"c?ks|cs", "x", word))

    return not {*map(sound, words(name)[:1])}.isdisjoint(map(sound, words(text)))
