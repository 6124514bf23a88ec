"""Finds when a clause says that something happens, counted from the day of the message."""

import calendar
import re
from dataclasses import dataclass
from datetime import date, datetime, timedelta, tzinfo
from typing import Literal

from hexflow.language.english.lexicon import NUMBERS

MONTHS = (
    "January", "February", "March", "April", "May", "June",
    "July", "August", "September", "October", "November", "December",
)  # fmt: skip
_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_NEAR = {
    "day before yesterday": -2, "yesterday": -1, "last night": -1, "today": 0, "tonight": 0,
    "this morning": 0, "this afternoon": 0, "this evening": 0, "tomorrow": 1,
    "day after tomorrow": 2,
}  # fmt: skip

_MONTH = "(?:" + "|".join(f"{name[:3]}(?:{name[3:]})?" for name in MONTHS) + "|sept)"
_COUNT = r"(?:\d{1,3}|" + "|".join(sorted(NUMBERS, key=len, reverse=True)) + ")"
_UNIT = "(?:day|week|fortnight|month|year)"
_NTH = r"\d\d?(?:st|nd|rd|th)?"
_YEAR = r"(?:19|20)\d\d"
_WHEN = re.compile(
    r"(?:^|,? )(?:(?:on|in|back in|about|around|like|earlier|later|this coming) )?(?:the )?(?:"
    rf"(?P<near>{'|'.join(_NEAR)})"
    rf"|(?P<ago>{_COUNT}) (?P<ago_unit>{_UNIT})s? (?:ago|back)"
    rf"|(?<=in )(?P<ahead>{_COUNT}) (?P<ahead_unit>{_UNIT})s?(?: time)?"
    rf"|(?P<iso>{_YEAR}-\d\d-\d\d)"
    rf"|(?:(?P<day>{_NTH}) (?:of )?(?P<month>{_MONTH})"
    rf"|(?P<month_first>{_MONTH}) (?:the )?(?P<day_last>{_NTH}))(?:,? (?P<year>{_YEAR}))?"
    rf"|(?:(?P<step>last|next|this past|this) |(?<=over the )|(?<=at the ))?"
    r"(?:(?P<weekday>(?:mon|tues|wednes|thurs|fri|satur|sun)day)(?: (?P<week>last|next) week)?"
    r"|(?<!^)(?P<period>(?<=[st] )(?:week|month|year|spring|summer|autumn|fall|winter)|weekend)"
    rf"|(?<=[nst] )(?P<whole_month>{_MONTH})(?: (?P<month_year>{_YEAR}))?)"
    r"|(?<=on the )(?P<nth>\d\d?)(?:st|nd|rd|th)(?! (?:floor|street|avenue|try|attempt))"
    rf"|(?<=in )(?P<whole_year>{_YEAR})"
    r")(?: (?:morning|afternoon|evening|night))?(?![\w'-])",
    re.IGNORECASE,
)
_MAY_HOLD_A_DATE = re.compile(
    r"\d|day|night|morrow|this |last |next |week|month|year|in [adfjmnos]"
)
_CLOCK = re.compile(r" (?:at|around) \d\d?(?:[:.]\d\d)? ?(?:am|pm)?(?![\w-])", re.IGNORECASE)
_SEASONS = {"spring": 3, "summer": 6, "autumn": 9, "fall": 9, "winter": 12}

Grain = Literal["day", "week", "month", "year"]


@dataclass(frozen=True)
class When:
    """A day, or the first day of a month or year where no more was said."""

    day: date
    grain: Grain = "day"

    @property
    def vaguely(self) -> str:
        """Words for a fact's text, so that the first of a month is not taken for the day."""
        if self.grain == "month":
            return f" in {MONTHS[self.day.month - 1]} {self.day.year}"
        return f" in {self.day.year}" if self.grain == "year" else ""


@dataclass(frozen=True)
class Mentioned:
    """Words of time. Whether "on Friday" is past or ahead depends on the verb."""

    found: re.Match[str]

    def resolve(self, today: date, *, ahead: bool) -> When | None:
        try:
            return _resolve(self.found, today, 1 if ahead else -1)
        except (ValueError, OverflowError):  # The 31st of February.
            return None


def take_time(clause: str) -> tuple[str, Mentioned | None]:
    """The clause without its words of time, and those words."""
    if not _MAY_HOLD_A_DATE.search(clause.lower()):
        return clause, None
    clause = _CLOCK.sub("", clause)
    found = _WHEN.search(clause)
    if not found or clause[: found.start()].lower().endswith(("every", "each", "since")):
        return clause, None
    before = re.sub(r" (?:over|at)$", "", clause[: found.start()])
    return (before + clause[found.end() :]).strip(", "), Mentioned(found)


def _resolve(found: re.Match[str], today: date, lean: int) -> When | None:
    said = {name: text.lower() for name, text in found.groupdict().items() if text}
    step = {"last": -1, "this past": -1, "next": 1}.get(said.get("step", ""), 0)
    if "near" in said:
        return When(today + timedelta(_NEAR[said["near"]]))
    if "ago" in said:
        return _shifted(today, -_count(said["ago"]), said["ago_unit"])
    if "ahead" in said:
        # "I read it in two days" gives no date.
        return _shifted(today, _count(said["ahead"]), said["ahead_unit"]) if lean > 0 else None
    if "iso" in said:
        return When(date.fromisoformat(said["iso"]))
    if "whole_year" in said:
        return When(date(int(said["whole_year"]), 1, 1), "year")
    if "weekday" in said:
        weekday = _WEEKDAYS.index(said["weekday"][:3])
        if "week" in said:
            weeks = 1 if said["week"] == "next" else -1
            return When(today + timedelta(weekday - today.weekday() + 7 * weeks))
        return When(_weekday(today, weekday, step or lean, strictly=said.get("step") != "this"))
    if "nth" in said:
        months = (_first_of_month(today, lean * count) for count in range(3))
        days = (_on(first.year, first.month, int(said["nth"])) for first in months)
        return next((When(day) for day in days if day and (day - today).days * lean >= 0), None)
    if "period" in said:
        return _period(today, said["period"], step, lean)
    if "whole_month" in said:
        month = _month(said["whole_month"])
        if "month_year" in said:
            return When(date(int(said["month_year"]), month, 1), "month")
        return _nearest_month(today, month, step, lean)
    month = _month(said.get("month") or said["month_first"])
    day = int((said.get("day") or said["day_last"]).rstrip("stndrh"))
    if "year" in said:
        return When(date(int(said["year"]), month, day))
    days = (_on(today.year + lean * count, month, day) for count in range(9))
    return next((When(day) for day in days if day and (day - today).days * lean >= 0), None)


def _period(today: date, period: str, step: int, lean: int) -> When:
    if period in _SEASONS:
        # Seasons differ by hemisphere, so only the year is kept.
        first = _nearest_month(today, _SEASONS[period], step, lean).day
        return When(date(first.year if step else today.year, 1, 1), "year")
    if period != "weekend":
        return _shifted(today, step, period)
    if today.weekday() >= calendar.SATURDAY:
        return When(today + timedelta(calendar.SATURDAY - today.weekday() + 7 * step), "week")
    return When(_weekday(today, calendar.SATURDAY, step or lean, strictly=True), "week")


def _nearest_month(today: date, month: int, step: int, lean: int) -> When:
    way = step or lean
    months = (month - today.month) * way % 12 or (12 if step else 0)
    return When(_first_of_month(today, months * way), "month")


def _shifted(today: date, count: int, unit: str) -> When:
    if unit == "year":
        return When(date(today.year + count, 1, 1), "year")
    if unit == "month":
        return When(_first_of_month(today, count), "month")
    days = count * {"day": 1, "week": 7, "fortnight": 14}[unit]
    return When(today + timedelta(days), "day" if unit == "day" else "week")


def _weekday(today: date, weekday: int, way: int, *, strictly: bool) -> date:
    days = (weekday - today.weekday()) * way % 7 or (7 if strictly else 0)
    return today + timedelta(days * way)


def _first_of_month(today: date, months: int) -> date:
    year, month = divmod(today.year * 12 + today.month - 1 + months, 12)
    return date(year, month + 1, 1)


def _on(year: int, month: int, day: int) -> date | None:
    return date(year, month, day) if 1 <= day <= calendar.monthrange(year, month)[1] else None


def _month(name: str) -> int:
    return [month[:3].lower() for month in MONTHS].index(name[:3]) + 1


def _count(said: str) -> int:
    return int(said) if said.isdigit() else NUMBERS[said]


def localised(moment: datetime, zone: tzinfo) -> datetime:
    """A time in UTC says nothing of its author's zone, so the owner's stands in."""
    if moment.tzinfo is None:
        return moment.replace(tzinfo=zone)
    return moment if moment.utcoffset() else moment.astimezone(zone)
