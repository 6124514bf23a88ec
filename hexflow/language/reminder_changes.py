"""Which reminder some words pick out, and where they move it to."""

import re

from hexflow.language.times.chart import Chart
from hexflow.language.times.finding import UNTIMED, time_alone
from hexflow.language.times.grammar import UNITS, parsed
from hexflow.language.times.phrases import GLUE, LINKS, Phrase, merged, phrases_in
from hexflow.schemas.reminders import MoveReminder, When, Which

_SAY_NOTHING = (*GLUE, *LINKS, "stop", "sign", "pronoun", "thing", "reminder", "reminders", "all")
_LONGEST_TIME = 14
_USUAL_SNOOZE = When(shift=UNITS["minute"] * 10)


def which_in(text: str, language: str, *, may_be_talk: bool) -> Which:
    chart = parsed(Chart(re.sub(r"['’]s\b", "", text), language))
    for at in range(chart.size):
        # So that "the 6 o'clock reminder" ends its time as "at 6 o'clock, please" does.
        if chart.has(at, "reminder", "reminders", "pronoun"):
            chart.add(at, "glue", at + 1, None)
    times = [each for each in phrases_in(chart, is_answer=True) if _is_a_time(chart, each)]
    gone = {at for each in times for at in range(each.start, each.end)}
    for at in range(chart.size):
        for end in chart.ends(at, *_SAY_NOTHING, "suffix", "change", "sooner"):
            gone.update(range(at, end))
    left = [at for at in range(chart.size) if at not in gone]
    places = [place for at in left for place in _places(chart, at)]
    are_places = all(_places(chart, at) for at in left)
    return Which(
        places=tuple(places) if are_places else (),
        words=() if are_places else tuple(chart.words[at] for at in left),
        time=merged(piece for each in times for piece in each.pieces) if times else None,
        is_all=chart.holds(0, chart.size, "all", "reminders"),
        may_be_talk=may_be_talk,
    )


def _is_a_time(chart: Chart, phrase: Phrase) -> bool:
    """ "The second" is a place in the list, and "on the second" is a day."""
    if phrase.strength in ("bare", "spoken"):
        return chart.has(phrase.start, "the_hour", "bare_part")
    return [*phrase.pieces[0]] != ["day"] or chart.has(phrase.start, "on_day")


def _places(chart: Chart, at: int) -> list[int]:
    spelt = [edge.value for kind in ("ordinal", "spelt") for edge in chart.edges[at].get(kind, ())]
    return spelt[:1] or [int(digits[:6]) for digits in re.findall(r"\d+", chart.words[at])]


def move_in(text: str, language: str, *, is_snooze: bool, may_be_talk: bool) -> MoveReminder | None:
    """None if it names neither a reminder nor a time."""
    chart = parsed(Chart(text, language))
    end, when = _new_time(chart, language)
    which = which_in(text[:end], language, may_be_talk=may_be_talk and not is_snooze)
    if when is None:
        is_plain = not (which.is_specific or chart.holds(0, chart.size, "numeral", "vague"))
        if may_be_talk and _is_an_unread_time(chart):
            # She asks when, or else the model would agree to a change that is not made.
            return MoveReminder(
                language=language, which=Which(may_be_talk=True), when=UNTIMED, is_snooze=is_snooze
            )
        if may_be_talk and not is_plain:
            return None
        when = _USUAL_SNOOZE if is_snooze and is_plain else UNTIMED
    return MoveReminder(language=language, which=which, when=when, is_snooze=is_snooze)


def _is_an_unread_time(chart: Chart) -> bool:
    """Such as "it half past", or "that to after lunch"."""
    if not chart.holds(0, 1, "pronoun"):
        return False
    if unknown := [at for at in range(1, chart.size) if not chart.edges[at]]:
        # "A bit later", "back a little".
        is_an_amount = len(unknown) == 1 and chart.has(unknown[0] - 1, "count")
        return is_an_amount and chart.holds(0, chart.size, "later", "sooner", "change")
    return chart.holds(0, chart.size, "vague", "before_hour")


def _new_time(chart: Chart, language: str) -> tuple[int, When | None]:
    """The time that ends the text, and the character at which it starts."""
    text, places = chart.text, range(max(0, chart.size - _LONGEST_TIME), chart.size)
    for at in places:
        for end in (each for each in chart.ends(at, "towards") if each < chart.size):
            if when := time_alone(text[chart.spans[end][0] :], language):
                return chart.spans[at][0], when
    for at in places:
        start = chart.spans[at][0]
        if when := time_alone(text[start:], language, is_length=True):
            if when.ahead and not chart.holds(at, chart.size, "in", "from_now"):
                is_sooner = chart.holds(0, chart.size, "sooner")
                when = When(shift=when.ahead * (-1 if is_sooner else 1))
            # "Move reminder 2" gives no time.
            is_place = (
                chart.starts(at, "reminder") and chart.has(at, "digits") and at + 1 == chart.size
            )
            return (len(text), None) if is_place else (start, when)
    return len(text), None
