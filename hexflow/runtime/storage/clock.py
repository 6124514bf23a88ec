"""Tells a clock that has leapt, so that nothing is deleted for an age that it may not have."""

from contextlib import suppress
from datetime import datetime, timedelta

from pydantic import AwareDatetime, BaseModel, ValidationError

from hexflow.home.files import write_private
from hexflow.home.folder import Home

_LEAP = timedelta(days=90)
_DAY = timedelta(days=1)


class _Readings(BaseModel):
    believed: AwareDatetime
    leap: AwareDatetime | None = None


def is_believed(home: Home, now: datetime) -> bool:
    """A leap looks the same as a long absence, so it is believed once it has held for a day."""
    try:
        last = _Readings.model_validate_json(home.clock.read_bytes())
    except (OSError, ValidationError):
        return _note(home, _Readings(believed=now))
    if abs(now - last.believed) < _DAY and not last.leap:
        return True
    if abs(now - last.believed) < _LEAP:
        return _note(home, _Readings(believed=now))
    if not (last.leap and timedelta() <= now - last.leap < _LEAP):
        return _note(home, _Readings(believed=last.believed, leap=now))
    return now - last.leap >= _DAY and _note(home, _Readings(believed=now))


def _note(home: Home, readings: _Readings) -> bool:
    # A full disk must not hold up what would free some of it.
    with suppress(OSError):
        write_private(home.clock, readings.model_dump_json().encode())
    return readings.leap is None
