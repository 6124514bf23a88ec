"""Tells a clock that has leapt, so that nothing is deleted for an age that it may not have."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from pydantic import AwareDatetime, BaseModel, ValidationError

from hexflow.home.files import write_private
from hexflow.home.folder import Home

_LEAP = timedelta(days=7)
_NEXT_USE = timedelta(days=90)
"""A reading that is further than this from a leap does not bear it out."""
_DAY = timedelta(days=1)


class _ClockState(BaseModel):
    believed: AwareDatetime
    leap: AwareDatetime | None = None


def trusted_time(home: Home, now: datetime, uses: Callable[[], Iterable[float]]) -> datetime:
    """A leap looks the same as a long absence, so it is believed once it has held for a day.

    Until then it gives the time before the leap. A home that has no reading yet goes by the
    times of its earlier `uses`.
    """
    try:
        last = _ClockState.model_validate_json(home.clock.read_bytes())
    except (OSError, ValidationError):
        last = _ClockState(
            believed=datetime.fromtimestamp(max(uses(), default=now.timestamp()), UTC)
        )
        _note(home, last)
    if abs(now - last.believed) < _DAY and not last.leap:
        return now
    if abs(now - last.believed) < _LEAP:
        return _note(home, _ClockState(believed=now))
    if not (last.leap and timedelta() <= now - last.leap < _NEXT_USE):
        return _note(home, _ClockState(believed=last.believed, leap=now))
    return _note(home, _ClockState(believed=now)) if now - last.leap >= _DAY else last.believed


def _note(home: Home, readings: _ClockState) -> datetime:
    # A full disk must not hold up what would free some of it.
    with suppress(OSError):
        write_private(home.clock, readings.model_dump_json().encode())
    return readings.believed
