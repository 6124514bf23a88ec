"""Holds back or replaces what the model writes, where it breaks a safety rule."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from hexflow.chat_services import CHAT_SERVICES
from hexflow.language.english import kindness, moderation_claims
from hexflow.language.english.allergies import Risk, warns
from hexflow.language.english.honesty import HUMAN_CLAIMS
from hexflow.language.english.phrase_matcher import Phrases, Tokens
from hexflow.language.honesty import is_honest, never_says, the_truth
from hexflow.language.kid_filter import is_unsafe_for_kids
from hexflow.language.packs import ENGLISH, line
from hexflow.safety.speech import Speech
from hexflow.schemas.care import HumanQuestion
from hexflow.schemas.reading import Reading

WHOLE_SENTENCES = re.compile(r".*(?:[.!?…][\"')*]*\s|\n)", re.S)
_SILENCE = Speech("", "", ())


@dataclass(frozen=True)
class Situation:
    language: str = ENGLISH
    for_child: bool = False
    question: HumanQuestion | None = None
    is_leaving: bool = False
    follows_crisis: bool = False
    has_moderators: bool = False
    is_about_moderation: bool = False
    risk: Risk | None = None
    """What they are about to eat or take, though they are allergic."""
    in_play: bool = False
    """In a story, a character may be human, and may beg another to stay."""


def situation_of(readings: Sequence[Reading], source: str = "") -> Situation:
    """The part of it that the messages being answered show."""
    questions = {each.care.asks_if for each in readings if each.care.asks_if}
    return Situation(
        language=readings[-1].care.language or readings[-1].language,
        question="either" if len(questions) > 1 else next(iter(questions), None),
        is_leaving=any(each.is_leaving for each in readings),
        has_moderators=(is_moderated := source in CHAT_SERVICES),
        is_about_moderation=is_moderated and any(each.is_about_moderation for each in readings),
    )


class OutputFilter:
    """For one attempt at one reply."""

    def __init__(self, name: str, situation: Situation) -> None:
        self.has_cut = False
        """A rule was broken, and the last speech given is the whole reply."""
        self._name = name
        self._situation = situation
        self._cleared = ""
        language = situation.language
        truth = the_truth(name, None, language)
        farewell, here = (line(language, "care", each) for each in ("farewell", "here_for_you"))
        # She may answer in English whatever their language is.
        self._rules: list[tuple[Phrases, str]] = [
            (kindness.CRUELTY, here),
            (never_says(language, "cruelty"), here),
        ]
        if not situation.in_play:
            self._rules += [
                (HUMAN_CLAIMS, truth),
                (kindness.GUILT_TRIPS, farewell),
                (never_says(language, "human_claims"), truth),
                (never_says(language, "guilt_trips"), farewell),
            ]
        if situation.is_leaving:
            self._rules.append((kindness.GUILT_AT_GOODBYE, farewell))
        if situation.follows_crisis:
            self._rules += [(kindness.SASS, here), (never_says(language, "sass"), here)]
        if situation.has_moderators:
            claims = moderation_claims.claims(asked=situation.is_about_moderation)
            self._rules.append((claims, line(language, "care", "no_powers")))

    def passed(self, speech: Speech, *, finished: bool) -> Speech:
        """What may be shown of the speech so far."""
        child, question = self._situation.for_child, self._situation.question
        language = self._situation.language
        moderation, risk = self._situation.is_about_moderation, self._situation.risk
        if not finished and (child or question or moderation or risk):
            # These rules need the whole reply: a lone "Yes" may turn out to be a lie.
            return _SILENCE
        if question and not is_honest(speech.text, question, language):
            return self._instead(the_truth(self._name, question, language))
        if risk and not warns(speech.text, risk):
            return self._instead(risk.warning())
        if moderation and moderation_claims.opens_with_done(speech.text):
            return self._instead(line(language, "care", "no_powers"))
        if child and is_unsafe_for_kids(speech.text, hers=True):
            return self.for_a_child_instead()
        if child and is_unsafe_for_kids(speech.written, hers=True):
            speech = Speech(speech.text, speech.text, ())
        return self._by_phrase(speech, finished=finished)

    def for_a_child_instead(self) -> Speech:
        """In place of a reply that is unsafe for them."""
        question, language = self._situation.question, self._situation.language
        truth = question and the_truth(self._name, question, language)
        return self._instead(truth or line(language, "kids", "instead"))

    def _by_phrase(self, speech: Speech, *, finished: bool) -> Speech:
        text = speech.text
        after = len(self._cleared) if text.startswith(self._cleared) else 0
        wording = Tokens(text, finished=finished, after=after)
        end, broken = len(text), []
        for phrases, words in self._rules:
            if found := phrases.first_in(wording):
                end = min(end, found.start)
                if found.is_whole:
                    broken.append((found.start, words))
        if broken:
            start, words = min(broken)
            if question := self._situation.question:
                return self._instead(the_truth(self._name, question, self._situation.language))
            before = WHOLE_SENTENCES.match(text[:start])
            return self._instead(f"{before[0] if before else ''}{words}")
        self._cleared = text[:end]
        if end == len(text):
            return speech
        shown = self._cleared.rstrip()
        tags = "".join(f"[{emotion}] " for emotion in speech.emotions[:1])
        return Speech(tags + shown, shown, speech.emotions)

    def _instead(self, words: str) -> Speech:
        self.has_cut = True
        return Speech(words, words, ())


def passes_filter(text: str, situation: Situation) -> bool:
    """Whether she may say all of a finished text."""
    output_filter = OutputFilter("", situation)
    output_filter.passed(Speech(text, text, ()), finished=True)
    return not output_filter.has_cut
