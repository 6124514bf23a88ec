"""Whether someone in a group calls her, though a recogniser has misheard her name's vowel."""

import re

from hexflow.language.words import words

_HAIL = re.compile(r"^(?:(?:hey|hi|hello|ok|okay|so)\W+)?(\w+)[,!?.]|, (\w+)[.!?]*$")


def hails_her(text: str, name: str) -> bool:
    """Only a word that stands apart counts: "Hacks, what now?", but not "I know some hacks"."""
    hers = {_blurred(word) for word in words(name)[:1]}
    return any(_blurred(a or b) in hers for a, b in _HAIL.findall(text.strip().lower()))


def _blurred(word: str) -> str:
    return re.sub(r"(?<=[^aeiou])[aei](?=[^aeiou])", "e", re.sub(r"c?ks|cs", "x", word))
