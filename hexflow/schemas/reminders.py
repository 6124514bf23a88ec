"""What a message may ask of her reminders, in terms that belong to no language."""

from datetime import datetime
from enum import StrEnum, auto
from typing import Literal

from pydantic import Field, NaiveDatetime

from hexflow.schemas.event import Frozen
from hexflow.schemas.talk import Text

DAY_SECONDS = 86_400

Trouble = Literal[
    "untimed",
    "unread",
    "unclear",
    "passed",
    "no_such_day",
    "no_such_time",
    "two_ways",
    "other_zone",
    "too_far",
    "too_often",
    "too_many",
    "not_found",
]
"""Why nothing was set. `unread` is for words that the grammar does not know, and a model may.
`unclear` is for those that it knows to name no single time, such as "Monday or Tuesday"."""


class PartOfDay(StrEnum):
    DAWN = auto()
    MORNING = auto()
    MIDDAY = auto()
    AFTERNOON = auto()
    EVENING = auto()
    NIGHT = auto()


class Length(Frozen):
    """Of time. Months follow the calendar."""

    months: float = 0
    seconds: float = 0

    def __add__(self, other: "Length") -> "Length":
        return Length(months=self.months + other.months, seconds=self.seconds + other.seconds)

    def __mul__(self, count: float) -> "Length":
        return Length(months=self.months * count, seconds=self.seconds * count)

    @property
    def rough_seconds(self) -> float:
        return self.months * 30 * DAY_SECONDS + self.seconds

    @property
    def is_whole_days(self) -> bool:
        return round(self.rough_seconds) % DAY_SECONDS == 0


class When(Frozen):
    """A time as it was said. It becomes a moment only in its author's zone."""

    stamp: datetime | None = None
    ahead: Length | None = Field(default=None, description="From now.")
    shift: Length | None = Field(default=None, description="From the time that the rest gives.")
    days: int | None = Field(default=None, description="From today.")
    weekdays: tuple[int, ...] = Field(default=(), description="Monday is 0.")
    may_be_today: bool = Field(default=False, description='As "this Friday" may.')
    nth: int | None = Field(default=None, description="Such weekday of its month. -1 is the last.")
    week_step: int | None = Field(default=None, description="1 for next week.")
    month_step: int | None = None
    day: int | None = Field(default=None, description="Of the month. -1 is the last.")
    month: int | None = None
    year: int | None = None
    hour: int | None = Field(default=None, description="24 is the midnight that ends the day.")
    minute: int = Field(default=0, description='Negative for "a quarter to".')
    is_exact: bool = Field(default=False, description="The hour is on the 24-hour clock.")
    part: PartOfDay | None = None
    lean: int | None = Field(default=None, description="An hour that it is likely to be near.")
    every: Length | None = None
    trouble: Trouble | None = None

    @property
    def has_day(self) -> bool:
        given = self.days, self.week_step, self.month_step, self.day, self.month, self.ahead
        return bool(self.weekdays or self.stamp) or any(each is not None for each in given)

    @property
    def has_clock(self) -> bool:
        is_short = any(each and not each.is_whole_days for each in (self.ahead, self.every))
        return is_short or self.hour is not None or self.stamp is not None


class Series(Frozen):
    """How a reminder repeats. Days and longer keep to the clock on the wall."""

    every: Length
    start: NaiveDatetime
    weekdays: tuple[int, ...] = ()
    day: int | None = None
    nth: int | None = None


class Which(Frozen):
    """How a request picks out a reminder. With nothing, it means the latest."""

    places: tuple[int, ...] = Field(default=(), description="In the list, counted from 1.")
    words: tuple[Text, ...] = ()
    time: When | None = None
    is_all: bool = False
    may_be_talk: bool = Field(default=False, description="It does not say that it is of reminders.")

    @property
    def is_specific(self) -> bool:
        return bool(self.places or self.words or self.time)


class _Request(Frozen):
    language: str = Field(default="English", description="The one that she answers it in.")


class Remind(_Request):
    kind: Literal["remind"] = "remind"
    what: Text = Field(description="Empty if it names nothing.")
    when: When


class GiveTime(_Request):
    """Nothing but a time. It may answer her "when?", correct her, or put off what has just rung."""

    kind: Literal["time"] = "time"
    when: When
    since: datetime | None = Field(default=None, description="When they last said anything else.")
    asked_since: datetime | None = Field(
        default=None, description='It answers no "when?" from before this.'
    )


class MoveReminder(_Request):
    kind: Literal["move"] = "move"
    which: Which
    when: When
    is_snooze: bool = False


class CancelReminder(_Request):
    kind: Literal["cancel"] = "cancel"
    which: Which


class ListReminders(_Request):
    kind: Literal["list"] = "list"
    day: When | None = Field(default=None, description="If they ask about one day only.")


class SetZone(_Request):
    kind: Literal["zone"] = "zone"
    name: Text
    zone: str | None = Field(description="The IANA name, or null if there is no such zone.")


CalendarRequest = Remind | GiveTime | MoveReminder | CancelReminder | ListReminders | SetZone
