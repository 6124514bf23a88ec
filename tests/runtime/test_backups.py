import os
from datetime import UTC, datetime
from pathlib import Path

import pytest

from hexflow.home.settings import BackupSettings
from hexflow.runtime.storage.backups import back_up_daily
from tests.harness import Household, decrypted_pages


def known(home):
    return [fact["text"] for fact in home.json("facts")]


def backed_up(home):
    return Path(home.run("backup").stdout.strip())


def test_a_backup_made_while_she_runs_is_restored_on_a_new_machine(home, llm, tmp_path):
    with home.serving():
        home.chat("My cat is called Miso.")
        (home.path / "persona.yaml").write_text("name: Moth\ncharacter: Loves lamps.\n")
        backup = backed_up(home)
    new = Household(tmp_path / "new", llm.url)

    assert "recovery key" in new.run("restore", backup, status=1).stderr
    new.run("restore", backup, input=home.run("setup", "--recovery-key").stdout)

    assert new.json("state") == home.json("state")
    assert "Moth" in (new.path / "persona.yaml").read_text()
    assert not any(word in backup.read_bytes() for word in (b"Miso", b"Moth"))


def test_restore_asks_first_and_what_was_erased_stays_erased(home):
    home.chat("My cat is called Miso.", "I live in Oslo.")
    backup = backed_up(home)
    home.run("forget", "Miso", "--yes")
    home.chat("I like plums.")

    home.run("restore", backup, status=1)
    assert known(home) == ["lives in Oslo", "likes plums"]
    home.run("restore", backup, "--yes")

    assert known(home) == ["lives in Oslo"]
    assert b"Miso" not in decrypted_pages(home.path)


@pytest.mark.parametrize("damage", ["flipped", "cut short", "empty", "the log itself"])
def test_a_bad_backup_is_refused_before_anything_changes(home, damage):
    home.chat("I live in Oslo.")
    backup = backed_up(home)
    whole = backup.read_bytes()
    backup.write_bytes(
        {
            "flipped": whole[:-100] + bytes([whole[-100] ^ 1]) + whole[-99:],
            "cut short": whole[:-5000],
            "empty": b"",
            "the log itself": (home.path / "log.db").read_bytes(),
        }[damage]
    )

    (line,) = home.run("restore", backup, "--yes", status=1).stderr.splitlines()

    assert "othing was changed" in line
    assert known(home) == ["lives in Oslo"]


@pytest.mark.parametrize("name", ["usb", "usb/", "usb.d/", "hex-1.2", "usb/a.hexbackup"])
def test_a_missing_folder_does_not_become_a_file(home, tmp_path, name):
    (drive := tmp_path / "mnt").mkdir()

    (line,) = home.run("backup", f"{drive}/{name}", status=2).stderr.splitlines()

    assert "folder" in line and not any(drive.iterdir())


async def test_one_backup_a_day_is_made_and_the_oldest_go(hex):
    await hex.restart(backup={"daily": False})
    await hex.ask("Hello")
    settings, folder = BackupSettings(keep=2), hex.home.path / "backups"
    folder.mkdir(exist_ok=True)
    prefix = f"daily-{hex.home.key_id.read_text()[:8]}"
    for name in (f"{prefix}-2020", f"{prefix}-2021", "by-hand"):
        (folder / f"{name}.hexbackup").touch()
        os.utime(folder / f"{name}.hexbackup", (0, 0))

    for _ in range(2):
        back_up_daily(hex.home, hex.engine.log, settings, datetime.now(UTC))

    by_hand, older, today = sorted(path.stem for path in folder.iterdir())
    assert (by_hand, older) == ("by-hand", f"{prefix}-2021")
    assert (folder / f"{today}.hexbackup").stat().st_size


def test_when_the_log_is_lost_the_stores_erasures_still_hold(home):
    home.chat("My cat is called Miso.", "I live in Oslo.")
    backup = backed_up(home)
    home.run("forget", "Miso", "--yes")
    (home.path / "log.db").unlink()
    (home.path / "config.toml").write_text("[broken")
    home.run("restore", backup, "--yes")

    assert known(home) == ["lives in Oslo"]


def test_a_restore_does_not_switch_a_sense_back_on(home):
    home.chat("Hello")
    home.run("senses", "on", "camera", "--elsewhere")
    backup = backed_up(home)
    home.run("senses", "off")
    off = home.json("senses")

    home.run("restore", backup, "--yes")

    assert home.json("senses") == off
