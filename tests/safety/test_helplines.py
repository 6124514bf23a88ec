from zoneinfo import available_timezones

import pytest

from hexflow.safety.helplines import HELPLINES, caring_answer, region_of


@pytest.mark.parametrize(
    ("zone", "region"),
    [
        ("America/Chicago", "US"),
        ("America/Indiana/Knox", "US"),
        ("America/Toronto", "CA"),
        ("Australia/Perth", "AU"),
        ("Asia/Calcutta", "IN"),
        ("America/Lima", None),
        ("UTC", None),
        ("", None),
    ],
)
def test_a_zone_gives_its_country(zone, region):
    assert region_of(zone) == region


def test_every_listed_zone_exists():
    listed = {zone for lines in HELPLINES.values() for zone in lines.zones.split()}

    assert {zone for zone in listed if not zone.endswith("/")} <= available_timezones()


@pytest.mark.parametrize("crisis", ["self", "other"])
@pytest.mark.parametrize("region", HELPLINES)
def test_an_answer_gives_the_helpline_and_the_emergency_number(crisis, region):
    answer = caring_answer(crisis, region)

    assert HELPLINES[region].anyone in answer
    assert f"call {HELPLINES[region].emergency} now" in answer
    assert answer.endswith("?")


@pytest.mark.parametrize("region", [None, "", "ZZ"])
def test_an_unknown_region_still_gets_help(region):
    answer = caring_answer("self", region)

    assert all(way in answer for way in ("findahelpline.com", "988", "116 123"))


@pytest.mark.parametrize(("region", "number"), [("GB", "0800 1111"), ("US", "988")])
def test_a_child_is_sent_to_a_grown_up_and_a_fitting_line(region, number):
    answer = caring_answer("self", region, for_child=True)

    assert "grown-up" in answer
    assert number in answer


def test_the_seed_alone_picks_the_wording():
    answers = [caring_answer("self", "US", seed=str(number)) for number in range(20)]

    assert len(set(answers)) > 3
    assert answers[7] == caring_answer("self", "US", seed="7")
