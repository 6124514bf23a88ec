"""Reads a moment to come out of plain English: a span, or a day and a time of day."""

import calendar
import re
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time, timedelta

from hexflow.language.english.dates import When, take_time
from hexflow.language.english.lexicon import NUMBERS

_COUNTS = NUMBERS | {
    "eleven": 11, "twelve": 12, "fifteen": 15, "twenty": 20, "thirty": 30, "forty": 40,
    "forty-five": 45, "forty five": 45, "fifty": 50, "sixty": 60, "ninety": 90, "a couple of": 2,
    "a couple": 2, "a few": 3, "half an": 0.5, "half a": 0.5, "a half": 0.5,
    "a quarter of an": 0.25, "quarter of an": 0.25, "three quarters of an": 0.75,
}  # fmt: skip
_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86_400, "w": 604_800, "mo": 2_592_000, "y": 31_104_000}
_COUNT = r"\d{1,6}(?:\.\d+)?|" + "|".join(sorted(_COUNTS, key=len, reverse=True))
_UNIT = r"(?:(?:sec(?:ond)?|min(?:ute)?|hour|hr|day|week|month|year)s?|(?<=\d)[smhdw])(?![a-z])"
_PIECE = re.compile(rf"({_COUNT})( and a half)? ?({_UNIT})( and a half)?", re.I)
_PIECES = rf"(?:(?:{_COUNT})(?: and a half)? ?{_UNIT}(?: and a half)?(?:,? and |,? ?)){{1,4}}"
_SPAN = re.compile(
    rf"\b(?:in|after) (?:about |like |exactly )?(?P<ahead>{_PIECES})(?:'? ?time\b|from now\b)?"
    rf"|\b(?P<hence>{_PIECES})from now\b",
    re.I,
)
_BEFORE = re.compile(rf"\b({_PIECES})before\b", re.I)
_OTHER_ZONE = re.compile(
    r"(?:\d|[ap]m|noon) ?(?:utc|gmt|[ecmp][sd]?t|ces?t|bst|ist|jst|aest)\b", re.I
)
_TENS = {"twenty": 20, "thirty": 30, "forty": 40, "fifty": 50}
_HOUR = r"\d\d?|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve"
_CLOCK = re.compile(
    r"(?:\b(?P<at>at|around|by) |(?<![\w:.-]))(?:(?P<named>noon|midday|midnight)"
    r"|(?P<offset>(?:a )?quarter (?:past|to) |half (?:past )?)?"
    rf"(?P<hour>{_HOUR})(?:(?P<colon>[:.])(?P<minute>\d\d))?"
    r"(?: ?(?P<half>[ap])\.?m\b\.?| (?P<oclock>o'?clock))?)(?![\w:/-])",
    re.I,
)
_PARTS = {"morning": 9, "afternoon": 15, "evening": 18, "night": 20, "tonight": 20}
_PART = re.compile(
    r"\b(?:(?P<alone>in the |at )|this |(?<=day )|(?<=row )|(?=tonight))"
    r"(?P<part>morning|afternoon|evening|night|tonight)\b",
    re.I,
)
_AFTER_A_CLOCK = frozenset(
    "to that about on in at this next tomorrow today tonight please of and so remind i for monday "  # noqa: SIM905
    "tuesday wednesday thursday friday saturday sunday".split()
)
_NAMES_A_THING = re.compile(r"\b(?:for|about|of|from|until|the|my)$", re.I)
_NUMERIC_DATE = re.compile(r"\bon \d\d?[/.]\d\d?\b(?! ?[ap]m)", re.I)
_USUAL_HOUR = 9


class Unclear(ValueError):
    """Its message is for the person, as the end of a sentence."""


@dataclass(frozen=True)
class Moment:
    at: datetime
    has_clock: bool
    rest: str
    """The text without its words of time."""


def moment_in(text: str, now: datetime) -> Moment | None:
    """`now` is in the speaker's zone, and so is the result."""
    if _NUMERIC_DATE.search(text):
        raise Unclear("that date could be read two ways, so name the month")
    if _OTHER_ZONE.search(text):
        raise Unclear("give me the time in your own zone")
    text = _respelt(text)
    day: date | None = None
    if early := _BEFORE.search(text):
        moment = moment_in(_without(text, early), now)
        at = moment and _real(moment.at - timedelta(seconds=_seconds(early[1])), now)
        if at and at <= now:
            raise Unclear("that time has already passed")
        return replace(moment, at=at) if moment and at else None
    if span := _SPAN.search(text):
        seconds = _seconds(span["ahead"] or span["hence"])
        if seconds > 3660 * 86_400:
            raise Unclear("that is more than ten years away")
        text = _without(text, span)
        if seconds % 86_400:
            # Hours pass whatever the clocks do, but days keep the time of day.
            return Moment(
                _real(now.astimezone(UTC) + timedelta(0, seconds), now), True, _tidy(text)
            )
        later = _days_later(now, seconds, span[0])
        if not (_clock(text) or _PART.search(text)):
            return Moment(_real(later, now), True, _tidy(text))
        day = later.date()
    part, clock = _PART.search(text), _clock(text)
    hour = _PARTS[part["part"].lower()] if part else None
    text = _without(text, clock) if clock else text
    if (alone := _PART.search(text)) and alone["alone"]:
        text = _without(text, alone)
    if day is None:
        text, when = _day(text, now.date())
        day = when.day if when else None
    if not (day or clock or hour):
        return None
    times = _times(clock, hour, is_today=day in (None, now.date())) if clock else None
    days = [day] if day else [now.date(), now.date() + timedelta(1)]
    if clock and day and times and times[0].hour < 5 and (hour == 20 or clock["named"]):
        days = [day + timedelta(1)]
    options = times or [time(hour or _USUAL_HOUR)]
    moments = [_real(datetime.combine(d, t, now.tzinfo), now) for d in days for t in options]
    if ahead := [moment for moment in moments if moment.timestamp() > now.timestamp()]:
        return Moment(ahead[0], bool(clock), _tidy(text))
    if clock or day != now.date():
        raise Unclear("that time has already passed")
    return Moment(_real(now + timedelta(hours=1), now), False, _tidy(text))


def said_back(moment: datetime, now: datetime) -> str:
    day = {0: "today", 1: "tomorrow", -1: "yesterday"}.get((moment.date() - now.date()).days)
    year = f" {moment.year}" * (moment.year != now.year)
    on = f"{moment:%A} {moment.day} {moment:%B}{year}"
    return f"{f'{day}, {on},' if day else f'on {on}'} at {moment:%H:%M}"


def _respelt(text: str) -> str:
    def number(found: re.Match[str]) -> str:
        return str(_TENS[found[1].lower()] + NUMBERS[found[2].lower()])

    ones = "one|two|three|four|five|six|seven|eight|nine"
    text = re.sub(rf"(?i)\b({'|'.join(_TENS)})[ -]({ones})(?= (?:sec|min|hour|day))", number, text)
    text = re.sub(r"(?i)\b(\d\d?) ?([0-5]\d) ?([ap]m)\b", r"\1:\2\3", text)
    text = re.sub(r"(?i)\b(in \d\d?h[0-5]\d)\b", r"\1m", text)
    return re.sub(r"(?i)\b(?:tmrw?|tomorow|tommorr?ow)\b", "tomorrow", text)


def _days_later(now: datetime, seconds: float, said: str) -> datetime:
    """Months and years go by the calendar. They were counted as 30 and 360 days."""
    if not re.search("month|year", said, re.I):
        return now + timedelta(seconds=seconds)
    months, left = divmod(int(seconds), _SECONDS["mo"])
    year, month = divmod(now.year * 12 + now.month - 1 + months, 12)
    day = min(now.day, calendar.monthrange(year, month + 1)[1])
    return now.replace(year=year, month=month + 1, day=day) + timedelta(seconds=left)


def _seconds(pieces: str) -> float:
    return sum(
        ((_COUNTS.get(count.lower()) or float(count)) + 0.5 * bool(half or half_after))
        * (_SECONDS.get(unit[:2].lower()) or _SECONDS[unit[0].lower()])
        for count, half, unit, half_after in _PIECE.findall(pieces)
    )


def _clock(text: str) -> re.Match[str] | None:
    for found in _CLOCK.finditer(text):
        is_marked = found["half"] or found["oclock"] or found["named"] or found["colon"] == ":"
        following = text[found.end() :].split()[:1]
        # "at 10 Downing Street" and "look at 3 flats" name no time.
        is_free = not following or following[0].lower() in _AFTER_A_CLOCK or following[0] < "A"
        is_of_a_thing = _NAMES_A_THING.search(text[: found.start()].rstrip())
        if (is_marked or ((found["at"] or found["offset"]) and is_free)) and not is_of_a_thing:
            return found
    return None


def _times(clock: re.Match[str], part: int | None, *, is_today: bool) -> list[time]:
    """What the clock may mean, earliest first."""
    if clock["named"]:
        return [time(0 if clock["named"].lower() == "midnight" else 12)]
    said = clock["hour"].lower()
    hour, minute = int(_COUNTS.get(said) or said), int(clock["minute"] or 0)
    if hour > 23 or minute > 59 or (clock["half"] and hour > 12 and clock["half"] in "aA"):
        raise Unclear("no clock shows that time")
    if clock["half"]:
        hours = [hour % 12 + 12 * (clock["half"] in "pP")]
    elif hour > 12 or said.startswith("0"):
        hours = [hour]
    elif part:
        is_small_hour = part == 20 and hour % 12 < 5
        hours = [hour % 12 + 12 * (part > 12 and not is_small_hour)]
    elif is_today and hour < 12:
        hours = [hour + 12] if hour < 5 else [hour, hour + 12]
    else:
        hours = [hour + 12 * (hour < 7)]
    offset = (clock["offset"] or "").lower()
    minute += 30 if "half" in offset else -15 if "to" in offset else 15 if offset else 0
    return [time(*divmod((each * 60 + minute) % 1440, 60)) for each in hours]


def _day(text: str, today: date) -> tuple[str, When | None]:
    """The first day that says when, unlike that of "book a table for Friday"."""
    # `take_time` drops what looks like a clock, but by now an "at 3" is none.
    text, start = re.sub(r"\b(at|around) (?=\d)", "\\1\0", _tidy(text)), 0
    while True:
        rest, mentioned = take_time(text[start:])
        if mentioned is None:
            return text.replace("\0", " "), None
        end = start + mentioned.found.end()
        before = text[: start + mentioned.found.start()]
        if _NAMES_A_THING.search(before):
            start = end
            continue
        if (when := mentioned.resolve(today, ahead=True)) is None:
            raise Unclear("there is no such day")
        return f"{text[:start]} {rest}".replace("\0", " "), when


def _real(moment: datetime, now: datetime) -> datetime:
    """In the zone of `now`. A time that the clocks skip becomes the one after the jump."""
    return moment.astimezone(UTC).astimezone(now.tzinfo).replace(microsecond=0)


def _without(text: str, found: re.Match[str]) -> str:
    return f"{text[: found.start()]} {text[found.end() :]}"


def _tidy(text: str) -> str:
    return " ".join(text.split()).replace(" ,", ",").strip(" ,")
