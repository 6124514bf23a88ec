"""Reads the many spellings of a time, and never guesses between day and month."""

import re
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, timezone
from enum import StrEnum

from hexflow.connectors.importers.rows import BadValue, quoted

_MONTHS = (
    *("january", "february", "march", "april", "may", "june", "july"),
    *("august", "september", "october", "november", "december"),
)
# Names that mean different zones in different countries, such as CST and IST, are left out.
_ZONE_HOURS = {
    **{"z": 0, "utc": 0, "gmt": 0, "cet": 1, "cest": 2, "eet": 2, "eest": 3, "jst": 9, "kst": 9},
    **{"est": -5, "edt": -4, "cdt": -5, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7},
}
_SPREADSHEET_EPOCH = datetime.combine(date(1899, 12, 30), time())
_NUMBER = re.compile(r"\d+(?:[.,]\d+)?")
_TAVERN_CLOCK = re.compile(r"@(\d+)h ?(\d+)m ?(\d+)s(?: ?(\d+)ms)?")
_CLOCK = re.compile(
    r"(?:(?<=\d)t|(?<![\d:./-]))(?P<hour>\d{1,2})"
    r"(?::(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,](?P<fraction>\d+))?)?|(?= ?[ap]\.?m\b))"
    r"(?: ?(?P<half>[ap])\.?m\b\.?)?"
    rf"(?: ?(?P<zone>{'|'.join(_ZONE_HOURS)})\b)?"
    r"(?: ?(?P<sign>[+-])(?P<hours>\d\d?):?(?P<minutes>\d\d)?(?!\d)(?: utc\b| ?\(.*\))?)?"
)
_PADDING = re.compile(
    r"\b(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?\b"
    r"|(?<=\d)(?:st|nd|rd|th)\b|\b(?:at|of|on|the)\b|[-/.,年月日년월일]"
)


class Order(StrEnum):
    DAY_FIRST = "day-first"
    MONTH_FIRST = "month-first"


@dataclass(frozen=True, slots=True)
class Stamp:
    """A time as it was written. It has no zone if none was stated."""

    written: str
    time: datetime
    month_first: datetime | None = None
    """The other reading, if it could be either; `time` then has the day first."""
    shows: Order | None = None
    """The order that it proves, as `13/04/25` does."""

    def read(self, order: Order | None) -> datetime:
        return self.month_first if self.month_first and order is Order.MONTH_FIRST else self.time

    def question(self) -> str:
        readings = (f"{t.day} {_MONTHS[t.month - 1].title()}" for t in map(self.read, Order))
        return (
            f"{quoted(self.written)} could be {' or '.join(readings)}. "
            "Pass --day-first or --month-first."
        )


def read_time(written: str) -> Stamp:
    try:
        stamp = _read(written)
    except (ValueError, OverflowError, OSError):
        stamp = None
    if stamp is None or not 1900 <= stamp.time.year < 2200:
        raise BadValue(f"{quoted(written)} is not a time. Write it as 2025-03-14 19:30.")
    return stamp


def instant(moment: datetime) -> str:
    """One spelling for an id to derive from, which a change of the owner's zone leaves alone."""
    return (moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)).isoformat()


def _read(written: str) -> Stamp | None:
    if len(written) > 100:
        return None
    text = " ".join(written.casefold().split())
    if _NUMBER.fullmatch(text):
        return Stamp(written, _from_number(text))
    try:
        return Stamp(written, datetime.fromisoformat(text.upper()))
    except ValueError:
        return _from_words(written, text)


def _from_number(text: str) -> datetime:
    if text.isdecimal() and len(text) in (8, 14) and text.startswith(("19", "20")):
        return datetime.fromisoformat(f"{text[:8]}T{text[8:] or '00'}")
    number = float(text.replace(",", "."))
    if 25_569 <= number < 110_000:
        return _SPREADSHEET_EPOCH + timedelta(seconds=round(number * 86_400))
    # Since 1973, a count of seconds, milliseconds or finer shows its unit by its size.
    for per_second in (1, 10**3, 10**6, 10**9):
        if 10**8 <= number / per_second < 10**10:
            return datetime.fromtimestamp(number / per_second, UTC)
    raise ValueError


def _from_words(written: str, text: str) -> Stamp | None:
    text = _TAVERN_CLOCK.sub(
        lambda m: f" {m[1]}:{m[2].zfill(2)}:{m[3].zfill(2)}.{(m[4] or '').zfill(3)}", text
    )
    clock = time()
    if match := _CLOCK.search(text):
        clock = _clock(match)
        text = f"{text[: match.start()]} {text[match.end() :]}"
    parts = re.findall(r"\d+|[^\d\s]+", _PADDING.sub(" ", text))
    numbers = [part for part in parts if part.isdecimal()]
    if len(parts) != 3 or len(numbers) < 2:
        return None

    def at(year: str, month: str | int, day: str) -> datetime:
        return datetime.combine(date(_year(year), int(month), int(day)), clock)

    if len(numbers) == 2:
        (name,) = (part for part in parts if not part.isdecimal())
        (month,) = (n for n, full in enumerate(_MONTHS, 1) if name[2:] and full.startswith(name))
        day, year = reversed(numbers) if len(numbers[0]) == 4 else numbers
        return Stamp(written, at(year, month, day))
    first, second, third = numbers
    if len(first) == 4:
        return Stamp(written, at(first, second, third))
    if int(first) > 12:
        return Stamp(written, at(third, second, first), shows=Order.DAY_FIRST)
    if int(second) > 12:
        return Stamp(written, at(third, first, second), shows=Order.MONTH_FIRST)
    other = at(third, first, second) if int(first) != int(second) else None
    return Stamp(written, at(third, second, first), month_first=other)


def _year(digits: str) -> int:
    if len(digits) != 2:
        return int(digits)
    return int(digits) + (2000 if int(digits) < 70 else 1900)


def _clock(match: re.Match[str]) -> time:
    hour = int(match["hour"])
    if match["half"] and hour <= 12:
        hour = hour % 12 + (12 if match["half"] == "p" else 0)
    zone = None
    if match["sign"]:
        offset = timedelta(hours=int(match["hours"]), minutes=int(match["minutes"] or 0))
        zone = timezone(-offset if match["sign"] == "-" else offset)
    elif match["zone"]:
        zone = timezone(timedelta(hours=_ZONE_HOURS[match["zone"]]))
    microsecond = int((match["fraction"] or "").ljust(6, "0")[:6])
    return time(hour, int(match["minute"] or 0), int(match["second"] or 0), microsecond, zone)
