"""Turns a time as it was said into a moment in its author's zone, and steps a series on."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta

from dateutil import rrule
from dateutil.relativedelta import relativedelta, weekday

from hexflow.schemas.reminders import DAY_SECONDS, Length, Series, Trouble, When

_USUAL_HOURS: dict[str, int] = {
    "dawn": 5, "morning": 9, "midday": 12, "afternoon": 15, "evening": 18, "night": 20,
}  # fmt: skip
_MIDDLES: dict[str, int] = {
    "dawn": 3, "morning": 6, "midday": 13, "afternoon": 16, "evening": 19, "night": 23,
}  # fmt: skip
_NIGHT_UNTIL, _EARLIEST_BARE_HOUR = 5, 7
_WEEK_SECONDS = 7 * DAY_SECONDS
_FURTHEST_SECONDS = 3660 * DAY_SECONDS
_LEAST_PAUSE_SECONDS = 60
# The longest gap between two leap days.
_MONTHS_SEARCHED = 8 * 12 + 1
_DAY_FIELDS = ("ahead", "days", "weekdays", "may_be_today", "nth", "day")
_PERIOD_FIELDS = ("week_step", "month_step", "month", "year")
_CLOCK_FIELDS = ("hour", "minute", "is_exact", "part", "lean")


class UnclearTime(Exception):
    def __init__(self, trouble: Trouble) -> None:
        super().__init__(trouble)
        self.trouble = trouble


@dataclass(frozen=True)
class Timing:
    due: datetime
    series: Series | None = None


def resolve(when: When, now: datetime) -> Timing:
    """`now` is in the speaker's zone, and so is the result. Raises `UnclearTime`."""
    if when.trouble:
        raise UnclearTime(when.trouble)
    lengths = (each for each in (when.ahead, when.shift, when.every) if each)
    if any(abs(each.rough_seconds) > _FURTHEST_SECONDS for each in lengths):
        raise UnclearTime("too_far")
    timing = _repeating(when, when.every, now) if when.every else Timing(_once(when, now))
    if (ahead := timing.due.timestamp() - now.timestamp()) <= 0:
        raise UnclearTime("passed")
    if ahead > _FURTHEST_SECONDS:
        raise UnclearTime("too_far")
    return timing


def following(series: Series, last: datetime, now: datetime) -> datetime:
    """The first time after `now`, in its zone, so that those missed meanwhile are passed over."""
    every = series.every
    if not every.is_whole_days:
        rounds = max(0, now.timestamp() - last.timestamp()) // every.seconds + 1
        return after(last, Length(seconds=every.seconds * rounds)).astimezone(now.tzinfo)
    walls = _rule(series).xafter(now.replace(tzinfo=None))
    moments = (_on_the_wall(wall, now) for wall in walls)
    return next(each for each in moments if each.timestamp() > now.timestamp())


def completed(new: When, known: When) -> When:
    """An answer or a change, with whatever it leaves out taken from what was known."""
    names = ["every"] if new.every is None else []
    if new.stamp or (new.ahead and new.has_clock):
        return new.model_copy(update={name: getattr(known, name) for name in names})
    if not (new.has_day or new.every):
        names += [*_DAY_FIELDS, *_PERIOD_FIELDS]
    elif not (known.weekdays or known.day or new.days is not None or new.ahead):
        names += [name for name in _PERIOD_FIELDS if getattr(new, name) is None]
    if not (new.has_clock or new.part):
        names += _CLOCK_FIELDS
    elif not (new.part or new.lean):
        names += ["part", "lean"]
    return new.model_copy(update={name: getattr(known, name) for name in names})


def rescheduled(timing: Timing, new: When, now: datetime) -> Timing:
    """ "To Friday" keeps the time of day, and "to 6" keeps the day."""
    due, series = timing.due.astimezone(now.tzinfo), timing.series
    if new.shift and not (new.has_day or new.has_clock):
        if abs(new.shift.rough_seconds) > _FURTHEST_SECONDS:
            raise UnclearTime("too_far")
        if series is None or not series.every.is_whole_days:
            return Timing(resolve(When(stamp=after(due, new.shift)), now).due, series)
        if (moved := after(due, new.shift)).date() != due.date():
            raise UnclearTime("unclear")
        new = When(hour=moved.hour, minute=moved.minute, is_exact=True)
    # By day, "to 5" is not five in the morning, however near that is.
    is_by_day = due.hour >= _EARLIEST_BARE_HOUR and (new.hour or 0) % 12 <= _NIGHT_UNTIL
    wall = series.start if series and series.every.is_whole_days else due
    known = When(
        hour=wall.hour, minute=wall.minute, is_exact=True, lean=None if is_by_day else due.hour
    )
    days: dict[str, object] = {"year": due.year, "month": due.month, "day": due.day}
    if series:
        is_each_round = series.every in (Length(seconds=DAY_SECONDS), Length(seconds=_WEEK_SECONDS))
        days = {} if is_each_round else days
        days |= {"every": series.every, "weekdays": series.weekdays, "nth": series.nth}
        days |= {"day": series.day} if series.day or series.nth else {}
    return resolve(completed(new, known.model_copy(update=days)), now)


def falls_at(when: When, timing: Timing, now: datetime) -> bool:
    """Whether "the 6pm one" or "Friday's" may mean it."""
    due, series = timing.due.astimezone(now.tzinfo), timing.series
    if when.trouble or (when.every and not (series and series.every == when.every)):
        return False
    if when.hour is not None:
        gap = due.hour * 60 + due.minute - when.hour * 60 - when.minute
        if gap % (24 * 60 if when.is_exact else 12 * 60):
            return False
    if when.part and _distance(due.hour, _MIDDLES[when.part]) > _NIGHT_UNTIL:
        return False
    if when.weekdays:
        return not {due.weekday(), *(series.weekdays if series else ())}.isdisjoint(when.weekdays)
    with suppress(UnclearTime, OverflowError, ValueError):
        return not when.has_day or due.date() == _days(when, now)[0]
    return False


def start_of_day(when: When, now: datetime) -> datetime | None:
    with suppress(UnclearTime, OverflowError, ValueError):
        return _on_the_wall(datetime.combine(_days(when, now)[0], time()), now)
    return None


def due_on(day: datetime, timing: Timing) -> datetime | None:
    """When it first comes on the day that starts then, if it does."""
    due = timing.due
    if timing.series and due < day:
        due = following(timing.series, due, day - timedelta(seconds=1))
    return due if due.astimezone(day.tzinfo).date() == day.date() else None


def after(start: datetime, length: Length) -> datetime:
    """Whole days keep the time of day. Hours pass whatever the clocks do."""
    months = int(length.months)
    rest = timedelta(seconds=(length + Length(months=-months)).rough_seconds)
    # Adding no months would still drop `fold`, which tells a repeated hour's two rounds apart.
    later = start + relativedelta(months=months) if months else start
    later = (later if length.is_whole_days else later.astimezone(UTC)) + rest
    return later.astimezone(UTC).astimezone(start.tzinfo).replace(microsecond=0)


def _once(when: When, now: datetime) -> datetime:
    rest = when.model_copy(update={"ahead": None, "stamp": None})
    says_more = rest.has_day or rest.hour is not None or rest.part is not None
    shift = when.shift or Length()
    if when.stamp:
        return after(when.stamp.astimezone(now.tzinfo), shift)
    if when.ahead and not says_more:
        return after(after(now, when.ahead), shift)
    if not says_more or len(when.weekdays) > 1 or (when.ahead and not when.ahead.is_whole_days):
        raise UnclearTime("unclear")
    # "A week from today" counts from a morning that has passed.
    since = now.timestamp() - (shift.rough_seconds if when.has_day and shift.seconds > 0 else 0)
    for _, wall in _walls(when, now):
        if (moment := _on_the_wall(wall, now)).timestamp() > since:
            return after(moment, shift)
    raise UnclearTime("untimed" if when.hour is None and when.days == 0 else "passed")


def _repeating(when: When, every: Length, now: datetime) -> Timing:
    if every.rough_seconds < _LEAST_PAUSE_SECONDS:
        raise UnclearTime("too_often")
    if when.shift or every.months % 1 or (every.months and every.seconds):
        raise UnclearTime("unclear")
    is_weekly = not every.months and every.seconds % _WEEK_SECONDS == 0
    if when.weekdays and not (is_weekly or when.nth or every.seconds == DAY_SECONDS):
        raise UnclearTime("unclear")
    once = when.model_copy(update={"every": None})
    if not every.is_whole_days:
        # "Every hour tomorrow" has an end, which a series has not.
        if when.part or (once.has_day and not once.has_clock):
            raise UnclearTime("unclear")
        due = _once(once, now) if once.has_clock else after(now, every)
        return Timing(due, Series(every=every, start=due.replace(tzinfo=None)))
    if once.stamp or (once.ahead and once.has_clock and once.hour is None):
        start = _once(once, now).replace(tzinfo=None)
        day = start.date()
    else:
        walls = _walls(when, now)
        coming = (each for each in walls if each[1] > now.replace(tzinfo=None))
        day, start = next(coming, walls[0]) if when.has_day else walls[0]
    # Midnight on Fridays falls on Saturdays.
    carry = (start.date() - day).days
    weekdays = sorted((each + carry) % 7 for each in when.weekdays or [day.weekday()])
    has_days = is_weekly or when.nth or (len(weekdays) > 1 and not every.months)
    series = Series(
        every=Length(seconds=_WEEK_SECONDS) if has_days and not (is_weekly or when.nth) else every,
        start=start,
        weekdays=tuple(weekdays) if has_days else (),
        day=((not carry and when.day) or start.day) if every.months and not when.nth else None,
        nth=when.nth if every.months else None,
    )
    return Timing(following(series, now, now), series)


def _rule(series: Series) -> rrule.rrule:
    every, start = series.every, series.start
    if series.nth:
        day = weekday(series.weekdays[0], series.nth)
        return rrule.rrule(rrule.MONTHLY, start, int(every.months), byweekday=day)
    if series.day:
        # A month without a 31st has it on its last day.
        days = range(min(series.day, 28), series.day + 1)
        return rrule.rrule(rrule.MONTHLY, start, int(every.months), bymonthday=days, bysetpos=-1)
    if series.weekdays:
        weeks = round(every.seconds / _WEEK_SECONDS)
        return rrule.rrule(rrule.WEEKLY, start, weeks, wkst=rrule.MO, byweekday=series.weekdays)
    return rrule.rrule(rrule.DAILY, start, round(every.seconds / DAY_SECONDS))


def _walls(when: When, now: datetime) -> list[tuple[date, datetime]]:
    """What a clock on the wall may show, earliest first, each with the day that was named."""
    days, today = _days(when, now), now.date()
    minutes = _minutes(when, is_today=days[0] == today and not when.every)
    if minutes[0] >= 24 * 60 and (when.days == 0 or not when.has_day) and not when.every:
        days = [today - timedelta(1), *days]
    return [(d, datetime.combine(d, time()) + timedelta(minutes=m)) for d in days for m in minutes]


def _minutes(when: When, *, is_today: bool) -> list[int]:
    if (hour := when.hour) is None:
        return [_USUAL_HOURS[when.part or "morning"] * 60]
    near = _MIDDLES[when.part] if when.part else when.lean
    if when.is_exact:
        hours = [hour]
    elif near is not None:
        hours = [min(hour % 12, hour % 12 + 12, key=lambda each: _distance(each, near))]
    elif is_today and hour < 12:
        hours = [hour + 12] if hour < _NIGHT_UNTIL else [hour, hour + 12]
    else:
        hours = [hour + 12 if hour < _EARLIEST_BARE_HOUR else hour]
    # Two o'clock on Friday night falls on Saturday.
    is_late = when.part in ("evening", "night") and hours[0] < _NIGHT_UNTIL
    return [(each + 24 if is_late else each) * 60 + when.minute for each in hours]


def _distance(hour: int, other: int) -> int:
    return min((hour - other) % 24, (other - hour) % 24)


def _days(when: When, now: datetime) -> list[date]:
    today = now.date()
    start = after(now, when.ahead).date() if when.ahead else today
    weekdays = when.weekdays
    if when.days is not None:
        days = [start + timedelta(when.days)]
    elif when.day or when.nth:
        days = _dates(when, start)[: 2 if when.every else 1]
    elif when.month or when.year or when.month_step is not None:
        raise UnclearTime("untimed")
    elif when.ahead or when.week_step is not None:
        if when.week_step == 0 and not weekdays:
            raise UnclearTime("untimed")
        offset = weekdays[0] - start.weekday() if weekdays else 0
        # "In two weeks on Monday" may be before or after the fortnight is up.
        if when.ahead and offset < 0:
            raise UnclearTime("unclear")
        days = [start + timedelta(offset, weeks=when.week_step or 0)]
    elif weekdays:
        ahead = range(0 if when.may_be_today or when.every else 1, 8)
        days = [today + timedelta(n) for n in ahead if (today.weekday() + n) % 7 in weekdays]
        days = days[: 2 if when.every else 1]
    else:
        days = [today, today + timedelta(1)]
    if not days or (weekdays and days[0].weekday() not in weekdays and not when.every):
        raise UnclearTime("no_such_day")
    if when.days is not None and when.day not in (None, days[0].day):
        raise UnclearTime("no_such_day")
    return days


def _dates(when: When, today: date) -> list[date]:
    """Those to come, or the one that it names outright."""
    if when.year and not (when.month and 0 < when.month <= 12):
        raise UnclearTime("no_such_day")
    first = today + relativedelta(months=when.month_step or 0, day=1)
    is_named = when.year is not None or when.month_step is not None
    if when.year and when.month:
        first = date(min(when.year, 9000), when.month, 1)
    found = []
    for step in range(1 if is_named else _MONTHS_SEARCHED):
        month = first + relativedelta(months=step)
        if when.nth:
            end = 31 if when.nth < 0 else 1
            day = month + relativedelta(day=end, weekday=weekday(when.weekdays[0], when.nth))
        else:
            day = month + relativedelta(day=31 if when.day == -1 else when.day)
        is_in_any_month = when.every is not None and when.month is None
        is_there = when.nth or when.day in (-1, day.day) or (is_in_any_month and day.day >= 28)
        if is_there and when.month in (None, day.month) and (is_named or day >= today):
            found.append(day)
    return found if (when.day or 0) <= 31 else []


def _on_the_wall(wall: datetime, now: datetime) -> datetime:
    """A time that the clocks skip becomes the one after the jump."""
    return wall.replace(tzinfo=now.tzinfo).astimezone(UTC).astimezone(now.tzinfo)
