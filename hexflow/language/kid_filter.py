"""What is surely not for children: swearing, sex, romance, drugs, gore, weapons, and prying."""

from functools import cache

from hexflow.language.detection import language_of
from hexflow.language.english.obfuscation import WordList
from hexflow.language.packs import ENGLISH, languages, pack
from hexflow.language.wording import phrases


def is_unsafe_for_kids(text: str, *, hers: bool = False) -> bool:
    """By the packs' lists. A child may say "I love you", which she may not say back."""
    return unsafe_language(text, hers=hers) is not None


def unsafe_language(text: str, *, hers: bool = False) -> str | None:
    """The language whose lists it breaks, if any."""
    said = f" {' '.join(_vocabulary().undisguised(text))} "
    for language in languages():
        said = phrases(language, "kids", "phrases", "harmless").sub(" -", said)
    words, lists = set(said.split()), ("unsafe", "unsafe_from_her") if hers else ("unsafe",)
    for language in languages():
        if (
            words & _listed(language, "words", "often_disguised")
            or (
                words & _listed(language, "own_words")
                and (language_of(text) or ENGLISH) == language
            )
            or any(phrases(language, "kids", "phrases", name).search(said) for name in lists)
        ):
            return language
    return None


@cache
def _listed(language: str, *names: str) -> frozenset[str]:
    return frozenset(w for name in names for w in pack(language, "kids").get(name, "").split())


@cache
def _vocabulary() -> WordList:
    words = (_listed(language, "words", "own_words") for language in languages())
    disguised = (_listed(language, "often_disguised") for language in languages())
    return WordList(frozenset[str]().union(*words), frozenset[str]().union(*disguised))
