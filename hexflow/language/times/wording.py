"""Says a time back, in a pack's words."""

from datetime import datetime

from hexflow.language.packs import ENGLISH, line, pack
from hexflow.language.times.grammar import UNITS
from hexflow.schemas.reminders import Series

_NEAR = {-1: "yesterday", 0: "today", 1: "tomorrow"}
_WORKDAYS = (0, 1, 2, 3, 4)


def describe_time(
    moment: datetime, now: datetime, language: str = ENGLISH, series: Series | None = None
) -> str:
    language = language if pack(language, "time") else ENGLISH
    day, moment = describe_day(moment, now, language), moment.astimezone(now.tzinfo)
    is_near = (moment.date() - now.date()).days in _NEAR
    once = line(language, "time", "near" if is_near else "far", day=day, time=f"{moment:%H:%M}")
    if series is None:
        return once
    often = how_often(series, language)
    if not series.every.is_whole_days:
        return line(language, "time", "series", often=often, next=once)
    often = line(language, "time", "far", day=often, time=f"{series.start:%H:%M}")
    return line(language, "time", "series", often=often, next=day)


def describe_day(moment: datetime, now: datetime, language: str) -> str:
    names, moment = pack(language, "time")["names"], moment.astimezone(now.tzinfo)
    date = line(
        language,
        "time",
        "date" if moment.year == now.year else "date_and_year",
        weekday=names["weekdays"][moment.weekday()],
        day=moment.day,
        month=names["months"][moment.month - 1],
        year=moment.year,
    )
    near = _NEAR.get((moment.date() - now.date()).days)
    return line(language, "time", near or "other_day", date=date)


def how_often(series: Series, language: str = ENGLISH) -> str:
    names, every = pack(language, "time")["names"], series.every
    units = ("year", "month") if every.months else ("week", "day", "hour", "minute")
    counts = {unit: every.rough_seconds / UNITS[unit].rough_seconds for unit in units}
    unit = next((each for each in units if counts[each].is_integer()), "minute")
    one, several = names["every"][unit]
    often: str = one if counts[unit] == 1 else several.format(count=f"{counts[unit]:g}")
    if series.nth:
        nth = names["nth"][series.nth - 1 if series.nth > 0 else -1]
        on = line(language, "time", "nth", nth=nth, weekday=names["weekdays"][series.weekdays[0]])
    elif series.day and unit == "month":
        on = line(language, "time", "last_day" if series.day < 0 else "day", day=series.day)
    elif series.weekdays == _WORKDAYS:
        on = line(language, "time", "workdays")
    elif series.weekdays:
        *others, last = (names["weekly"][day] for day in series.weekdays)
        days = line(language, "time", "and", others=", ".join(others), last=last)
        on = line(language, "time", "weekly", days=days if others else last)
    else:
        return often
    return f"{often} {on}"
