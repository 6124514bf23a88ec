"""A wrong clock deletes nothing."""

from datetime import UTC, datetime, timedelta

import pytest

from hexflow.commands.hub import Hub
from hexflow.home.folder import Home
from hexflow.home.settings import BackupSettings
from hexflow.runtime.storage.backups import back_up_daily
from hexflow.runtime.storage.clock import trusted_time

DAY, YEAR = timedelta(days=1), timedelta(days=365)


@pytest.mark.parametrize(
    ("days", "believed"),
    [
        ([0, 6, 12, 18], [True, True, True, True]),
        ([0, 40, 80, 120], [True, False, True, False]),
        ([0, 365, 365.5, 1, 366], [True, False, False, True, False]),
        ([0, 365, 366.1, 367], [True, False, True, True]),
        ([0, 365, 730, 365.5], [True, False, False, False]),
    ],
)
def test_a_leap_is_believed_once_it_has_held_for_a_day(tmp_path, days, believed):
    start = datetime(2026, 1, 1, tzinfo=UTC)

    times = [start + each * DAY for each in days]

    assert [trusted_time(Home(tmp_path), now, list) == now for now in times] == believed


@pytest.mark.parametrize(("error", "is_upgraded"), [(YEAR, False), (-YEAR, False), (YEAR, True)])
async def test_a_start_with_the_wrong_year_costs_no_daily_backup(hex, error, is_upgraded):
    def upkeep(now):
        back_up_daily(hex.home, hex.engine.log, BackupSettings(keep=3), now)
        return {path.name for path in hex.home.path.glob("backups/daily-*")}

    await hex.restart(backup={"daily": False})
    await hex.hear("Hello")
    today = datetime.now(UTC)
    real = [upkeep(today - days * DAY) for days in (2, 1, 0)][-1]
    if is_upgraded:
        hex.home.clock.unlink()

    after = upkeep(today + error)
    later = [upkeep(today + timedelta(minutes=10 * turn)) for turn in range(1, 5)]

    assert len(real) == 3 and real < after
    assert later == [after] * 4
    assert len(upkeep(today + DAY) & real) == 2


@pytest.mark.parametrize(("error", "is_upgraded"), [(YEAR, False), (YEAR, True), (31 * DAY, False)])
async def test_after_a_leap_only_what_was_too_old_before_it_expires(
    hex, monkeypatch, error, is_upgraded
):
    await hex.ask("I live in Oslo.")
    await hex.ask("Long ago", on="2020-01-01")
    await hex.stop()
    if is_upgraded:
        hex.home.clock.unlink()
    monkeypatch.setattr(Hub, "now", lambda hub: datetime.now(UTC) + error)

    await hex.start(memory={"retention_days": 30})

    assert [event.data.text for event in hex.events("messages")] == ["I live in Oslo."]
    assert any("clock has leapt" in line for line in hex.said)
