"""What a message wants of her. `training/intent.py` trains the classifiers."""

from statistics import fmean
from typing import cast

from hexflow.language.classifier import classifier
from hexflow.language.english.queries import is_about_her
from hexflow.language.english.questions import (
    asking_part,
    is_a_question,
    look_asked,
    may_ask_how_to,
    refers_back,
    speaks_of_self,
)
from hexflow.language.patterns import is_found
from hexflow.language.said import Said
from hexflow.schemas.reading import Intent, Want

_LIKELY = 0.5
_SURE = 0.8
_LIKELY_UNASKED, _SURE_UNASKED = 0.6, 0.92
# To miss a question about them costs more than to search in vain.
_WORTH_A_SEARCH = 0.25
_READ_CHARACTERS = 1000


def intent_of(said: Said) -> Intent:
    text = said.text[-_READ_CHARACTERS:]
    # A lead-in can hide the question or explain it, so both forms are classified.
    vectors = {text: said.vector}
    if (asked := asking_part(text)) != text:
        vectors[asked] = said.embed([asked])[0]

    def chances(name: str) -> dict[str, float]:
        each = [classifier(name).chances(*form) for form in vectors.items()]
        return {label: fmean(one[label] for one in each) for label in each[0]}

    wants, asks = chances("want" if said.vector.any() else "want_by_words"), is_a_question(text)
    sure = (topic for topic, chance in chances("asked").items() if chance > _LIKELY)
    topic = next((topic for topic in sure if topic != "other"), None)
    # "Where do I work?" is about them, and "which do I start on?" may not be.
    may_be_of_them = asks and bool(topic or not may_ask_how_to(text))
    want = _want(said, wants, asks=asks)
    if want in ("memory", "portrait") and _is_of_this_moment(said):
        want, may_be_of_them = "chat", False
    return Intent(
        want=want,
        topic=topic,
        is_of_them=may_be_of_them
        and wants["memory"] >= (_LIKELY if speaks_of_self(text) else _SURE),
        is_question=asks,
        refers_back=refers_back(text),
    )


def _is_of_this_moment(said: Said) -> bool:
    """A "me" or "my" that no memory answers: "can you hear me?", "what's on my screen?"."""
    text = said.text[-_READ_CHARACTERS:]
    if look_asked(text):
        return True
    asks_more = "?" in text.rstrip("?! ")
    return not asks_more and is_found(said.language, "requests", "between_us", text)


def _want(said: Said, chances: dict[str, float], *, asks: bool) -> Want:
    text, guess = said.text, cast(Want, max(chances, key=lambda label: chances[label]))
    # "Remember when I…?" reads like talk, most of all where it never happened.
    reminisces = is_found(said.language, "requests", "reminisces", text[-_READ_CHARACTERS:])
    if asks and reminisces and guess in ("chat", "quick", "memory") and speaks_of_self(text):
        return "memory"
    if asks and guess in ("chat", "quick") and chances["memory"] >= _WORTH_A_SEARCH:
        may_be_theirs = speaks_of_self(text) or (guess == "chat" and not is_about_her(text))
        return "memory" if may_be_theirs else guess
    if guess == "portrait" and not speaks_of_self(text):
        return "chat"
    if asks:
        return guess if chances["chat"] < _WORTH_A_SEARCH or chances[guess] >= _LIKELY else "chat"
    # Most of what asks nothing is just talk.
    enough = _SURE_UNASKED if guess in ("memory", "quick", "clock") else _LIKELY_UNASKED
    return guess if chances[guess] >= enough else "chat"
