"""What each release stored opens whole. Output may gain fields and events, and lose none."""

import json
import shutil

import pytest

from hexflow import __version__
from tests.contracts.stored import QUESTIONS, RELEASES
from tests.harness import prompt_text


@pytest.fixture(params=sorted(RELEASES.iterdir()), ids=lambda release: release.name)
def release(request):
    return request.param


def shown_by(release):
    return json.loads((release / "shown.json").read_text())


def as_far_as(old, new):
    """The new output, without the fields that the old one lacks."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {key: as_far_as(old[key], value) for key, value in new.items() if key in old}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return [as_far_as(*pair) for pair in zip(old, new, strict=True)]
    return new


def assert_shows(home, shown, questions):
    for question in questions:
        old, new = shown[question], home.json(*question.split())
        new = new[: len(old)] if question.startswith("topics") else new
        assert as_far_as(old, new) == old, question


def test_this_version_has_its_files():
    assert (RELEASES / __version__).is_dir(), "Run `python -m tests.contracts.stored`."


def test_a_home_opens_and_she_goes_on_in_it(release, home, llm):
    shutil.unpack_archive(release / "home.zip", home.path.parent)
    shown = shown_by(release)

    assert_shows(home, shown, shown)
    assert home.run("skills", "run", "shout", "hi").stdout == "HI\n"
    home.run("rebuild")
    assert_shows(home, shown, ["state"])
    home.chat("What is my cat called?", user="Ann")
    assert "Miso" in prompt_text(llm.replies[-1])


def test_a_backup_restores_on_a_new_machine(release, home, tmp_path):
    old = tmp_path / "old"
    shutil.unpack_archive(release / "home.zip", old)

    home.run("restore", old / "home.hexbackup", input=(old / "home" / "key").read_text())

    shown = shown_by(release)
    assert_shows(home, shown, [question for question in QUESTIONS if question in shown])
    assert home.run("skills", "run", "shout", "hi").stdout == "HI\n"


def test_a_recording_replays_to_the_same_state(release, home):
    home.run("replay", release / "recording.jsonl", "--into", home.path)

    assert_shows(home, shown_by(release), ["state"])
