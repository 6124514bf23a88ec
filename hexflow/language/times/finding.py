"""Tells the words that say when from those that say what, in a request."""

from dataclasses import dataclass
from itertools import groupby

from hexflow.language.packs import ENGLISH, languages, pack
from hexflow.language.times.chart import MORNING, Chart, Fields
from hexflow.language.times.grammar import STRENGTHS, parsed
from hexflow.language.times.phrases import (
    GLUE,
    LINKS,
    POLITE,
    Phrase,
    merged,
    phrases_in,
    unread_beside,
)
from hexflow.schemas.reminders import Trouble, When

UNTIMED = When(trouble="untimed")
_EVENING = 19
_LONGEST_ANSWER = 80
_LONGEST_HEAD, _LONGEST_STRAY = 7, 3
_AROUND_AN_ANSWER = (*GLUE, "answer", "stop", "sign", "roughly")
_OF_A_CLOCK = ("hour", "minute", "is_exact", "lean", "literal", "part")
_UNCLEAR: Fields = {"trouble": "unclear"}


@dataclass(frozen=True)
class Task:
    what: str
    when: When
    is_timed_at_once: bool
    """A time stands beside the words of the request."""
    is_linked: bool
    """They go on with "to"."""
    opens_a_clause: bool
    known_words: int


def time_alone(
    text: str, language: str, *, is_length: bool = False, may_be_bare: bool = True
) -> When | None:
    """The time, if the text is that and nothing else."""
    if len(text) > _LONGEST_ANSWER:
        return None
    chart = Chart(text, language)
    kinds = {kind for edges in chart.edges for kind in edges}
    if not chart.is_only(0, chart.size, *kinds):
        return None
    phrases = phrases_in(parsed(chart), is_answer=True, is_length=is_length)
    bounds = [0, *(at for each in phrases for at in (each.start, each.end)), chart.size]
    gaps = zip(bounds[::2], bounds[1::2], strict=True)
    if not all(chart.is_only(start, end, *_AROUND_AN_ANSWER) for start, end in gaps):
        return None
    is_marked = any(each.strength in ("firm", "weak") for each in phrases)
    pieces = [piece for each in phrases for piece in each.pieces]
    return merged(pieces) if is_marked or (pieces and may_be_bare) else None


def time_in_any_language(text: str) -> tuple[str, When]:
    """For a text that should be nothing but a time: the first language in which it is, and that."""
    for language in (each for each in languages() if pack(each, "time")):
        if when := time_alone(text, language):
            return language, when
    return ENGLISH, When(trouble="unread")


def time_told(text: str, language: str) -> When | None:
    """The first time that a statement gives."""
    phrases = phrases_in(parsed(Chart(text, language)))
    return next((each.when for each in phrases if not each.is_of_a_thing), None)


def day_asked_about(text: str, language: str) -> When | None:
    """The one day that a question names. None for several, a week, or "before Friday"."""
    chart = parsed(Chart(text, language))
    if len(phrases := phrases_in(chart)) != 1:
        return None
    phrase, when = phrases[0], phrases[0].when
    is_one_day = (when.days is not None and when.days >= 0) or when.day or len(when.weekdays) == 1
    is_a_span = chart.holds(phrase.start, phrase.end, "weekend") or chart.starts(
        phrase.start, "span"
    )
    is_unclear = when.trouble or when.every or when.shift or unread_beside(chart, phrase, when)
    return when if is_one_day and not (is_a_span or is_unclear) else None


def task_in(text: str, language: str, span: tuple[int, int], *, is_length: bool = False) -> Task:
    """`span` is where the words of the request are, such as "remind me"."""
    chart = parsed(Chart(text, language))
    cue = range(*map(chart.place_of, span))
    phrases = phrases_in(chart, cue, is_length=is_length)
    leading = [p for p in phrases if p.end <= cue.start and _is_alone(chart, p, cue.start)]
    near = [*leading, *(each for each in phrases if each.is_head)]
    body = max([cue.stop, *(each.end for each in near)])
    taken, pieces = _with_later(chart, near, [p for p in phrases if p.start >= body], body)
    what = _what(chart, body, chart.size, taken)
    earlier = [p for p in phrases if p.end <= cue.start and p not in leading]
    if earlier:
        pieces += _from_earlier(earlier[-1], merged(pieces), has_task=bool(what))
    when = merged(pieces)
    trouble = when.trouble or _unread(chart, cue, taken, when, has_any=bool(pieces))
    if trouble and not chart.has(start := chart.skip(body, *POLITE), *LINKS):
        # The words up to "to" are of the time, though it could not be read.
        ahead = range(start, min(start + _LONGEST_HEAD, chart.size))
        is_of_time = any(each.start <= start + 2 for each in taken) or chart.has(
            start, "vague", "in", "at", "on", "every", "numeral"
        )
        if is_of_time and (links := [at for at in ahead if chart.has(at, "to")]):
            what = _what(chart, links[0], chart.size, taken)
    changes: Fields = {"trouble": trouble}
    if chart.holds(body, chart.size, "waking", "bedtime"):
        changes["lean"] = MORNING if chart.holds(body, chart.size, "waking") else _EVENING
    opening = chart.skip_back(
        min([cue.start, *(each.start for each in leading)]), "filler", "thanks", "and"
    )
    return Task(
        what or _what(chart, 0, chart.skip_back(cue.start, "filler", "thanks"), leading),
        when.model_copy(update=changes),
        is_timed_at_once=bool(near),
        is_linked=chart.has(chart.skip(body, *POLITE), "to"),
        opens_a_clause=_is_boundary(chart, opening) or chart.holds(opening, cue.start, "opener"),
        known_words=sum(each.end - each.start for each in phrases) + sum(map(bool, chart.edges)),
    )


def _is_boundary(chart: Chart, at: int) -> bool:
    """A colon brings in someone's words, so it is none."""
    return not at or (chart.has(at - 1, "stop", "comma", "sign") and chart.words[at - 1] != ":")


def _is_alone(chart: Chart, phrase: Phrase, end: int) -> bool:
    start = chart.skip_back(phrase.start, "filler", "thanks", "and", "glue")
    return _is_boundary(chart, start) and chart.is_only(phrase.end, end, *GLUE, "stop", "sign")


def _with_later(
    chart: Chart, near: list[Phrase], later: list[Phrase], body: int
) -> tuple[list[Phrase], list[Fields]]:
    """A time within the task fills in what the request's own lacks, unless it is the task's."""
    taken, pieces = list(near), [piece for each in near for piece in each.pieces]
    content = chart.skip(body, *POLITE, *LINKS, "clause")
    is_statement = chart.holds(body, content, "that", "clause")
    for phrase in (each for each in later if not each.is_of_a_thing):
        have, new = merged(pieces), phrase.when
        is_aside = chart.holds(content, phrase.start, "that", "clause", "stop")
        if is_aside and not _is_alone(chart, phrase, chart.size):
            if pieces or not (new.has_day and new.has_clock):
                continue
        elif _lacks_anchor(have):
            pieces += phrase.pieces
            continue
        elif pieces and (new.shift or _overlap(have, new)):
            pieces += [] if near or new.shift else [_UNCLEAR]
            continue
        elif near and (new.has_day or new.every):
            if is_statement:
                continue
            # "At 8 about my exam tomorrow" may be today or tomorrow.
            if chart.holds(body, content, "topic") and not (new.every or new.days == 0):
                pieces.append(_UNCLEAR)
        taken.append(phrase)
        pieces += phrase.pieces
    return taken, pieces


def _lacks_anchor(when: When) -> bool:
    return bool(when.shift) and not (when.has_day or when.has_clock or when.part)


def _overlap(have: When, new: When) -> bool:
    if have.part and new.hour is not None and not new.has_day:
        return have.has_clock or (new.is_exact and (new.hour < 12) != (have.part == "morning"))
    is_same_day = have.has_day and new.has_day
    is_same_clock = (have.has_clock or have.part) and (new.has_clock or (have.part and new.part))
    is_whole = bool(have.ahead) and have.has_clock
    return bool(is_same_day or is_same_clock or is_whole or (have.every and new.every))


def _from_earlier(phrase: Phrase, have: When, *, has_task: bool) -> list[Fields]:
    """What "my talk is tomorrow at 3" gives to the request that follows it."""
    told = phrase.when
    if _lacks_anchor(have):
        return phrase.pieces
    if have == When():
        is_firm = told.has_clock and phrase.strength == "firm" and not phrase.is_of_a_thing
        return phrase.pieces if is_firm or not has_task else []
    is_coming = told.has_day and not told.ahead and (told.days is None or told.days > 0)
    if have.has_day or have.every or not is_coming:
        return []
    if have.hour is None or told.hour is None or have.hour > told.hour:
        return [_UNCLEAR]
    return [{k: v for k, v in each.items() if k not in _OF_A_CLOCK} for each in phrase.pieces]


def _unread(
    chart: Chart, cue: range, taken: list[Phrase], when: When, *, has_any: bool
) -> Trouble | None:
    start = chart.skip(cue.stop, *POLITE)
    if not has_any:
        is_of_time = chart.has(start, "in", "at", "on", "every", "numeral")
        return "unread" if is_of_time and not chart.has(start, *LINKS, "vague") else "untimed"
    for phrase in taken:
        if phrase.end not in cue and (trouble := unread_beside(chart, phrase, when)):
            return trouble
        # One strange word between the request and its time is likely to be part of the time.
        is_next = phrase.start == chart.skip(start, "on") + 1 and not chart.edges[phrase.start - 1]
        if is_next and chart.has(phrase.end, "to") and len(cue):
            return "unread"
    if trouble := _unread_apart(chart, start, taken, when):
        return trouble
    # In "about tomorrow's meeting at 9", the hour is that day's.
    ends = (end for at in range(start, chart.size) for end in chart.ends(at, "date"))
    is_dated = any(chart.has(end, "possessive") for end in ends)
    if is_dated and not (when.has_day or when.every or any(each.is_head for each in taken)):
        return "unclear"
    if when.has_clock or when.part or when.shift:
        return None
    vague = (end for at in range(start, chart.size) for end in chart.ends(at, "vague"))
    is_vague = any(chart.holds(end, chart.skip(end, *GLUE) + 1, "occasion") for end in vague)
    return "untimed" if is_vague else None


def _unread_apart(chart: Chart, start: int, taken: list[Phrase], when: When) -> Trouble | None:
    """Words of time that no rule has read, and that do not touch those that were."""
    gone = {at for each in taken for at in range(each.start, each.end)}
    left = [at for at in range(start, chart.size) if at not in gone]
    # Such as "Tokyo time" or "the night before", between the request and its "to".
    link = next((at for at in left if chart.has(at, *LINKS)), 0)
    head = [at for at in left if at < link]
    is_of_time = any(chart.has(at, "unit", "bare_part", "weekday", "in_time") for at in head)
    if is_of_time and len(head) <= _LONGEST_STRAY and chart.has(link, "to"):
        return "unclear"
    feasts = (at for at in left if chart.has(at, "feast") and chart.starts(at, "on", "at", "in"))
    if not when.has_day and next(feasts, None) is not None:
        return "unclear"
    # A second thought at the end: ", no, make it 6".
    thoughts = (at for at in left if chart.has(at - 1, "comma") and chart.has(at, "answer"))
    for at in thoughts:
        is_a_time = chart.is_only(at, chart.size, *_AROUND_AN_ANSWER, *STRENGTHS)
        if is_a_time and any(chart.has(each, *STRENGTHS) for each in left if each > at):
            return "unclear"
    return None


def _what(chart: Chart, start: int, end: int, taken: list[Phrase]) -> str:
    """The words as they were typed, without those of the time and of politeness."""
    gone = {at for each in taken for at in range(each.start, each.end)}
    for phrase in taken:
        chart.add(phrase.start, "taken", phrase.end, None)
    start = chart.skip(start, *POLITE, "stop", "and", "taken")
    start = chart.skip(max([start, *chart.ends(start, *LINKS)]), "comma", "taken")
    end = chart.skip_back(end, "thanks", "comma", "stop", "taken")
    while end - 1 in gone or (end > start and chart.has(end - 1, "and")):
        end = chart.skip_back(end - 1, "thanks", "comma", "stop")
    if start >= end or chart.is_only(start, end, "pronoun", *POLITE, *LINKS):
        return ""
    parts = ([*places] for out, places in groupby(range(start, end), gone.__contains__) if not out)
    kept = " ".join(chart.text[chart.spans[p[0]][0] : chart.spans[p[-1]][1]] for p in parts)
    return " ".join(kept.split()).replace(" ,", ",")
