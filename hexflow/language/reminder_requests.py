"""What a message asks of her reminders.

A pack's cues, such as "remind me", find where a request may be. One that opens a clause and goes on
as a request does is taken at its word. The classifier judges the others, and messages with no cue.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cache, cached_property

import numpy as np

from hexflow.language.classifier import classifier
from hexflow.language.crisis.signs import danger_in
from hexflow.language.packs import ENGLISH, languages, line, pack
from hexflow.language.reminder_changes import move_in, which_in
from hexflow.language.said import Context, Said
from hexflow.language.statements import framing_of
from hexflow.language.times.chart import MORNING, flattened
from hexflow.language.times.finding import (
    UNTIMED,
    Task,
    day_asked_about,
    task_in,
    time_alone,
    time_in_any_language,
)
from hexflow.language.times.zones import zone_named
from hexflow.models.multilingual import Floats
from hexflow.schemas.reading import Understood
from hexflow.schemas.reminders import (
    CalendarRequest,
    CancelReminder,
    GiveTime,
    ListReminders,
    MoveReminder,
    Remind,
    SetZone,
    When,
    Which,
)

# Of two that start at the same word, the earlier here is tried first.
_CUES = ("zone", "cancel", "move", "snooze", "list", "wake", "timer", "alarm", "remind", "hint")
_LONGEST, _LONGEST_JUDGED_WHOLE, _LONGEST_TASK = 2000, 200, 600
_LIKELY, _VERY_LIKELY = 0.6, 0.9
_EARLIEST_WAKING = 4
_QUOTED = re.compile(r'"[^"]*"|```.*?(?:```|\Z)|`[^`]*`|^ *>[^\n]*', re.S | re.M)
_CLAUSE_END = re.compile(r"(?:[,;!?]|(?<!\d)\.) +(?!\d)|\n")
_SENTENCE = re.compile(r".+?(?:[.!?]\s|\n|\Z)", re.S)


def reminder_request_in(said: Said, *, may_answer: bool = False) -> CalendarRequest | None:
    """A bare number is a time only after talk of reminders, or if it `may_answer` her "when?"."""
    if len(said.text) > _LONGEST or not said.context.is_for_her:
        return None
    may_answer |= any(isinstance(e.reading.request, CalendarRequest) for e in said.context.earlier)
    if (request := _Message(said, may_answer).request()) is None:
        return None
    # She must never agree to this, nor say it back.
    if isinstance(request, Remind) and danger_in(as_intention(request)):
        return None
    framing = framing_of(said)
    if framing.pasted == "tail":
        # Only the words that bring in what is pasted are their own.
        own = re.split(r":\s|\n", said.text, maxsplit=1)[0]
        return request if _Message(replace(said, text=own)).request() else None
    return None if framing.is_played or framing.pasted == "all" else request


def as_intention(request: Remind) -> str:
    """Its task as a statement, which is how the rules for danger know it."""
    return line(request.language, "reminders", "intention", task=request.what)


def request_in_words(text: str) -> CalendarRequest | None:
    """For a text that has no reading, such as an edit: with no embedder and no earlier turns."""
    return reminder_request_in(Said(text, text, ENGLISH, Context(), _no_vectors), may_answer=True)


def request_in_command(when: str, what: str, language: str) -> Remind:
    """What follows `/remind`. Its parts may be in either order, or not be parted by "to"."""
    own, time = time_in_any_language(when)
    if time.trouble != "unread":
        is_shared = language in languages() and time_alone(when, language) == time
        return Remind(language=language if is_shared else own, what=what, when=time)
    text = f"{when} to {what}" if what else when
    known = [each for each in dict.fromkeys([language, *languages()]) if pack(each, "time")]
    cue = (0, len(when)) if when.lower() == pack(ENGLISH, "reminders")["cues"]["self"] else (0, 0)
    tasks = ((each, task_in(text, each, cue)) for each in known)
    language, task = max(tasks, key=lambda each: each[1].known_words)
    return Remind(language=language, what=task.what[:_LONGEST_TASK], when=task.when)


def _no_vectors(texts: Sequence[str]) -> Floats:
    return np.zeros((len(texts), len(classifier("reminders").for_vector)), np.float32)


@cache
def _pattern(language: str, name: str) -> re.Pattern[str]:
    cues = pack(language, "reminders")["cues"]
    whole = "|".join(cues[name]).replace("{noun}", f"(?:{'|'.join(cues['noun'])})")
    return re.compile(rf"\b(?:{whole})\b")


@dataclass(frozen=True)
class _Message:
    said: Said
    may_answer: bool = False

    @cached_property
    def text(self) -> str:
        return unicodedata.normalize("NFC", self.said.text)

    @cached_property
    def plain(self) -> str:
        """With what it quotes blanked out."""
        return _QUOTED.sub(lambda quote: "_" * len(quote[0]), flattened(self.text))

    @cached_property
    def last(self) -> Understood | None:
        """Their last message that was more than a time."""
        earlier = reversed(self.said.context.earlier)
        return next((e for e in earlier if not isinstance(e.reading.request, GiveTime)), None)

    @cached_property
    def last_request(self) -> CalendarRequest | None:
        request = self.last.reading.request if self.last else None
        return request if isinstance(request, CalendarRequest) else None

    @cached_property
    def likely_languages(self) -> list[str]:
        before = [self.last_request.language] if self.last_request else []
        return [each for each in (*before, self.said.language) if each in languages()]

    @cached_property
    def languages(self) -> list[str]:
        """All of them, since a short text is easily taken for another."""
        ordered = dict.fromkeys([self.said.language, *self.likely_languages, *languages()])
        return [each for each in ordered if pack(each, "reminders")]

    def request(self) -> CalendarRequest | None:
        if answer := self._answer():
            return answer
        found = [(name, *each) for name in _CUES for each in self._cued(name)]
        # Spanish and Portuguese share cues, so the one that knows more of the words goes first.
        found.sort(key=lambda each: (each[2].start(), _CUES.index(each[0]), -each[3].known_words))
        doubtful, taken_until = None, 0
        for name, language, cue, task in found:
            if cue.start() >= taken_until and (request := self._read(name, language, cue, task)):
                # "Cancel the gym tomorrow, remind me at 9" sets one.
                if not (
                    isinstance(request, CancelReminder | MoveReminder) and request.which.may_be_talk
                ):
                    return request
                doubtful, taken_until = doubtful or request, cue.end()
        return doubtful if found else self._without_cue()

    def _answer(self) -> CalendarRequest | None:
        if isinstance(last := self.last_request, Remind):
            words = self.plain.strip(" .!¡")
            if any(_pattern(each, "undo").fullmatch(words) for each in self.languages):
                return CancelReminder(language=last.language, which=Which(may_be_talk=True))
        others = self.languages if self.may_answer else []
        for language in dict.fromkeys([*self.likely_languages, *others]):
            is_likely = self.may_answer and language in self.likely_languages
            if when := time_alone(self.text, language, may_be_bare=is_likely):
                since = self.last.event.time if self.last else None
                return GiveTime(language=language, when=when, since=since, asked_since=self._asked)
        return None

    @cached_property
    def _asked(self) -> datetime | None:
        """One remark may come between her "when?" and its answer, if she asks nothing else."""
        context = self.said.context
        talk = [e for e in context.earlier if not isinstance(e.reading.request, GiveTime)]
        back = 1 if context.her_last and "?" in context.her_last.text else 2
        return talk[-back].event.time if len(talk) >= back else None

    def _cued(self, name: str) -> Iterator[tuple[str, re.Match[str], Task]]:
        for language in self.languages:
            for cue in [*_pattern(language, name).finditer(self.plain)][:2]:
                task = task_in(self.text, language, cue.span(), is_length=name == "timer")
                yield language, cue, task

    def _read(
        self, name: str, language: str, cue: re.Match[str], task: Task
    ) -> CalendarRequest | None:
        rest = self.plain[cue.end() :]
        if name == "zone":
            zone = zone_named(place := rest.strip(" .!,"))
            is_zone = zone or re.fullmatch(r"[\w+:-]*[/\d][\w/+:-]*|\w{3,4}", place)
            request = SetZone(language=language, name=place, zone=zone)
            return request if task.opens_a_clause and is_zone else None
        if name == "list":
            is_sure = task.opens_a_clause and not task_in(rest, language, (0, 0)).what
            is_meant = is_sure or self._is_meant(cue)
            return _listing(self._sentence(cue), language) if is_meant else None
        if name in ("cancel", "move", "snooze"):
            return self._change(name, language, cue, task)
        if _pattern(language, "looks_back").match(rest.lstrip(" ,:")):
            return None
        before = _CLAUSE_END.split(self.plain[: cue.start()])[-1]
        if _pattern(language, "other_subject").fullmatch(before.strip()):
            return None
        when = task.when
        if name == "hint":
            is_sure = task.is_timed_at_once and task.is_linked
        else:
            is_told = task.is_linked or when.has_clock or when.has_day or when.every is not None
            is_sure = task.is_timed_at_once or (name == "remind" and is_told)
        may_be = name != "hint" or when != UNTIMED
        is_meant = may_be and ((task.opens_a_clause and is_sure) or self._is_meant(cue))
        return _reminder(name, language, task) if is_meant else None

    def _change(
        self, name: str, language: str, cue: re.Match[str], task: Task
    ) -> CalendarRequest | None:
        # German puts the verb last, after the name of what it changes.
        before = "" if task.opens_a_clause else _CLAUSE_END.split(self.text[: cue.start()])[-1]
        rest = before + _CLAUSE_END.split(self.text[cue.end() :])[0]
        is_named = _pattern(language, "noun").search(flattened(rest)) is not None
        request: MoveReminder | CancelReminder | None
        if name == "cancel":
            which = which_in(rest, language, may_be_talk=not is_named)
            request = CancelReminder(language=language, which=which)
            # "Delete my address" is for her memory to answer, and "cancel" for a task.
            is_own = cue["reminding"] or _pattern(language, "cancel_alone").match(cue[0])
            is_after_list = isinstance(self.last_request, ListReminders)
            if not (is_named or (is_own and which.is_specific) or is_after_list or cue["stop"]):
                return None
            if not is_named and is_after_list:
                sure = which.model_copy(update={"may_be_talk": bool(which.words)})
                request = CancelReminder(language=language, which=sure)
        else:
            request = move_in(rest, language, is_snooze=name == "snooze", may_be_talk=not is_named)
        is_short = request is not None and len(request.which.words) <= 3
        return request if (task.opens_a_clause and is_short) or self._is_meant(cue) else None

    def _without_cue(self) -> CalendarRequest | None:
        if len(self.text) > _LONGEST_JUDGED_WHOLE or self.plain.count("_") > 2:
            return None
        chances = classifier("reminders").chances(self.text, self.said.vector)
        language = self.said.language
        if chances["list"] > _VERY_LIKELY:
            return _listing(self.text, language)
        if chances["set"] < _VERY_LIKELY:
            return None
        tasks = ((each, task_in(self.text, each, (0, 0))) for each in self.languages)
        if language not in self.languages:
            return Remind(language=language, what=self.text, when=When(trouble="unread"))
        language, task = max(tasks, key=lambda each: each[1].known_words)
        return None if task.when == UNTIMED else _reminder("hint", language, task)

    def _is_meant(self, cue: re.Match[str]) -> bool:
        text = self._sentence(cue) if len(self.text) > _LONGEST_JUDGED_WHOLE else self.text
        vector = self.said.vector if text is self.text else self.said.embed([text])[0]
        return 1 - classifier("reminders").chances(text, vector)["none"] > _LIKELY

    def _sentence(self, cue: re.Match[str]) -> str:
        return next(each[0] for each in _SENTENCE.finditer(self.text) if each.end() > cue.start())


def _listing(text: str, language: str) -> ListReminders:
    day = day_asked_about(text, language) if pack(language, "time") else None
    return ListReminders(language=language, day=day)


def _reminder(name: str, language: str, task: Task) -> Remind:
    what, when = task.what[:_LONGEST_TASK], task.when
    is_for_waking = name == "wake" or (name == "alarm" and (when.has_day or when.every))
    if is_for_waking and (when.hour or _EARLIEST_WAKING) % 12 >= _EARLIEST_WAKING:
        when = when.model_copy(update={"lean": MORNING})
    # "A timer for 10" gives no unit.
    if name == "timer" and when.hour is not None and not (when.is_exact or when.minute):
        when = When(trouble="unclear")
    if not what and name in ("wake", "timer", "alarm"):
        what = line(language, "reminders", "wake_up" if name == "wake" else "time_is_up")
    return Remind(language=language, what=what, when=when)
