"""Spells out money, dates, times, units and phone numbers, which espeak reads wrongly."""

import re
from collections.abc import Callable

from hexflow.language.english.time_words import MONTHS

_MONEY = {
    "$": ("dollar", "dollars", "cent", "cents"),
    "€": ("euro", "euros", "cent", "cents"),
    "£": ("pound", "pounds", "penny", "pence"),
    "¥": ("yen", "yen", "sen", "sen"),
}
_SCALES = {"k": "thousand", "m": "million", "b": "billion", "bn": "billion"}
_UNITS = {
    "km/h": "kilometre{} an hour",
    "mph": "mile{} an hour",
    "km": "kilometre{}",
    "cm": "centimetre{}",
    "mm": "millimetre{}",
    "kg": "kilogram{}",
    "mg": "milligram{}",
    "ml": "millilitre{}",
    "lbs": "pound{}",
    "lb": "pound{}",
    "oz": "ounce{}",
    "ms": "millisecond{}",
    "min": "minute{}",
    "MB": "megabyte{}",
    "GB": "gigabyte{}",
    "TB": "terabyte{}",
    "°C": "degree{} Celsius",
    "°F": "degree{} Fahrenheit",
}
_FRACTIONS = {"1/2": "a half", "1/3": "a third", "2/3": "two thirds", "1/4": "a quarter"}
_FRACTIONS |= {"3/4": "three quarters", "24/7": "24 7"}
_NUMBER = r"\d+(?:,\d{3})*(?:\.\d+)?"
_ALONE = r"(?<![\w.,:/-])"
_OVER = r"(?![\w/%-]|[.,:]\d)"


def with_figures_spoken(text: str) -> str:
    for pattern, spoken in _RULES:
        text = re.sub(pattern, spoken, text)
    return text


def _money(found: re.Match[str]) -> str:
    one, many, small, smalls = _MONEY[found["sign"]]
    amount = found["amount"].replace(",", "")
    if scale := (found["scale"] or "").strip().lower():
        return f"{amount} {_SCALES.get(scale, scale)} {many}"
    whole, _, part = amount.partition(".")
    if len(part) > 2:
        return f"{amount} {many}"
    cents = int(part.ljust(2, "0"))
    said = [f"{whole} {one if whole == '1' else many}"] if whole != "0" or not cents else []
    if cents:
        said.append(f"{cents} {small if cents == 1 else smalls}")
    return " and ".join(said)


def _pair(first: int, second: int, *, even: str) -> str:
    """As years and times are said: 19 99, 9 oh 5."""
    return f"{first} {second if second > 9 else f'oh {second}' if second else even}".strip()


def _time(found: re.Match[str]) -> str:
    hour, half = int(found["hour"]), found["half"]
    even = "" if half else "o'clock" if 1 <= hour <= 12 else "hundred"
    return _pair(hour, int(found["minute"]), even=even) + (f" {half.upper()}M" if half else "")


def _year(found: re.Match[str]) -> str:
    century, year = divmod(int(found["year"]), 100)
    said = found["year"] if century == 20 and year < 10 else _pair(century, year, even="hundred")
    return said + found["decade"]


def _date(found: re.Match[str]) -> str:
    return f"{MONTHS[int(found['month']) - 1]} {_ordinal(found['day'])}, {found['year']}"


def _ordinal(digits: str) -> str:
    day = int(digits)
    return f"{day}{'th' if 11 <= day <= 13 else {1: 'st', 2: 'nd', 3: 'rd'}.get(day % 10, 'th')}"


def _digit_by_digit(found: re.Match[str]) -> str:
    return ", ".join(" ".join(group) for group in found[0].split("-"))


def _dialled(found: re.Match[str]) -> str:
    return found["verb"] + ", ".join(map(" ".join, re.findall(r"\d+", found["number"])))


def _measure(found: re.Match[str]) -> str:
    return f"{found[1]} {_UNITS[found[2]].format('' if found[1] == '1' else 's')}"


_RULES: tuple[tuple[str, str | Callable[[re.Match[str]], str]], ...] = (
    (r"\b(?P<year>\d{4})-(?P<month>0[1-9]|1[0-2])-(?P<day>[0-3]\d)\b", _date),
    (rf"\b({'|'.join(MONTHS)}) ([0-3]?\d){_OVER}", lambda day: f"{day[1]} {_ordinal(day[2])}"),
    # A helpline must be said as it is dialled, and not as an amount or a year.
    (
        r"(?P<verb>\b(?i:call|dial|ring|phone|text(?: [A-Z]+ to)?) )"
        rf"(?P<number>(?=(?: ?\d){{3}})\d+(?: \d{{2,}})*){_OVER}(?! (?:times|people)\b)",
        _dialled,
    ),
    (rf"{_ALONE}(?:\d{{1,3}}-){{0,2}}\d{{3}}-\d{{3}}[1-9]{_OVER}", _digit_by_digit),
    (rf"{_ALONE}(?:\d{{1,3}}-){{1,2}}\d{{3}}-\d{{4}}{_OVER}", _digit_by_digit),
    (rf"{_ALONE}([$€£¥]?\d[\d.,:]*)[-–](?=[$€£¥]?\d[\d.,:]*(?![\d-]))", r"\1 to "),
    (r"(?<![^\s(])[-−](?=[$€£¥]?\d)", "minus "),
    (
        rf"(?P<sign>[$€£¥]) ?(?P<amount>{_NUMBER})"
        r"(?P<scale>(?i:k|m|bn?| thousand| million| billion| trillion)\b)?",
        _money,
    ),
    (
        rf"{_ALONE}(?P<hour>[01]?\d|2[0-3]):(?P<minute>[0-5]\d)(?![\d:])"
        r"(?: ?(?P<half>[apAP])(?:[mM]\b|\.[mM]\b(?:\.(?! [A-Z]|$))?))?",
        _time,
    ),
    (rf"{_ALONE}({_NUMBER}) ?({'|'.join(_UNITS)})(?![\w/])", _measure),
    (
        rf"{_ALONE}(?P<year>1[1-9]\d\d|20\d\d)(?P<decade>s?){_OVER}(?! (?:dollar|euro|pound|yen))",
        _year,
    ),
    (rf"(?<=\d) (?=(?:{'|'.join(_FRACTIONS)}){_OVER})", " and "),
    (rf"{_ALONE}(?:{'|'.join(_FRACTIONS)}){_OVER}", lambda found: _FRACTIONS[found[0]]),
    (r"#(?=\d)", "number "),
    (r"~(?=\d)", "about "),
    (r"(?<=\d) ?[*×] ?(?=\d)", " times "),
)
