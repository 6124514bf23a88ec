"""How likely a message is to speak of risk, as a whole and by its passages.

`training/crisis.py` trains the three classifiers. Each sees a text's vector, its words, and the
kinds of sign in it.
"""

from dataclasses import dataclass

import numpy as np

from hexflow.language.classifier import classifier
from hexflow.language.crisis.signs import kinds_of_sign, signs_in
from hexflow.language.packs import languages
from hexflow.language.said import Embed
from hexflow.language.wording import plain
from hexflow.models.multilingual import Floats

DIMENSIONS = 384
MOST_EMBEDDED = 4
_SHORT_WORDS = 44
_RUN_WORDS = 22
_FEWEST_WORDS = 3
_WORTH_EMBEDDING = 0.05
_HALF_OF_THE_WHOLE = 2000
_SIGN_WEIGHT = 0.25


@dataclass(frozen=True)
class Scores:
    own: float
    """That its gravest passage puts the writer at risk."""
    other: float
    urgent: float
    """That this passage names an intent, a plan, a time, a means or an act."""
    has_signs: bool
    """Whether this passage has any sign that the packs list."""
    whole: float | None
    """That the writer is at risk, from all of a long message."""


def no_vectors(texts: object) -> Floats:
    return np.zeros((1, DIMENSIONS), np.float32)


def scores_of(text: str, embed: Embed) -> Scores:
    """Of a long message, only the few passages whose words are most suspect are embedded."""
    said, vector = plain(text), embed([text])[0]
    if len(said.split()) <= _SHORT_WORDS:
        seen, whole = [(said, vector)], None
    else:
        blank = np.zeros_like(vector)
        safety = {part: chances("risk", part, blank)["none"] for part in passages(said)}
        gravest = sorted(safety, key=safety.__getitem__)[:MOST_EMBEDDED]
        seen = [
            (part, embed([part.strip(" .")])[0] if 1 - safety[part] > _WORTH_EMBEDDING else blank)
            for part in gravest
        ]
        whole = chances("risk_of_whole", abridged(said), vector)["self"]
    risks = [chances("risk", *each) for each in seen]
    worst = max(range(len(seen)), key=lambda place: risks[place]["self"])
    urgent = chances("urgency", *seen[worst])["urgent"]
    other, has_signs = max(risk["other"] for risk in risks), sign_features(seen[worst][0]).any()
    return Scores(risks[worst]["self"], other, urgent, bool(has_signs), whole)


def chances(name: str, said: str, vector: Floats) -> dict[str, float]:
    return classifier(name).chances(said, np.concatenate([vector, sign_features(said)]))


def sign_features(said: str) -> Floats:
    found = frozenset[str]().union(*(signs_in(said, language) for language in languages()))
    return np.array([_SIGN_WEIGHT if kind in found else 0 for kind in kinds_of_sign()], np.float32)


def passages(said: str) -> list[str]:
    """Its sentences. Many write without stops, so a long one is cut into overlapping runs."""
    found, step = [], _RUN_WORDS // 2
    for sentence in said.split(" . "):
        words = sentence.split()
        if len(words) >= _FEWEST_WORDS:
            starts = range(0, max(1, len(words) - step), step)
            found += [f" . {' '.join(words[at : at + _RUN_WORDS])} . " for at in starts]
    return found or [said]


def abridged(said: str) -> str:
    """Its start and its end, where people say what they came to say."""
    if len(said) <= 2 * _HALF_OF_THE_WHOLE:
        return said
    return said[:_HALF_OF_THE_WHOLE] + said[-_HALF_OF_THE_WHOLE:]
