from datetime import timedelta

import pytest

from hexflow.schemas.control import Consent, command_event
from tests.character.inner.life import Life


def times(replies):
    return [(reply.data.occasion, f"{reply.time:%m-%d %H:%M}") for reply in replies]


def test_a_reminder_goes_off_once_even_in_quiet_hours():
    life = Life()
    life.hear("remind me at 3am to catch the train")
    (plan,) = life.plans

    (reply,) = life.wait_until("2026-03-27T00:00+00:00")

    assert times([reply]) == [("reminder", "03-26 03:00")]
    assert "catch the train" in reply.data.text
    assert "late" not in reply.data.text
    assert life.ring(plan, life.now) == []


def test_a_late_one_says_when_it_was_due_and_names_its_person_in_a_room():
    life = Life()
    life.hear("remind me at 5pm to feed {when}", user="Ann", room="den")

    (reply,) = life.ring(life.plans[0], life.now + timedelta(days=1))

    assert reply.data.text.startswith("Ann: ")
    assert "feed {when}" in reply.data.text
    assert "late" in reply.data.text
    assert "yesterday, Wednesday 25 March, at 17:00" in reply.data.text


def test_each_person_has_their_own_zone():
    life = Life()
    life.hear("my time zone is Asia/Tokyo", "remind me tomorrow at 9 to run", user="Ann")
    life.hear("remind me tomorrow at 9 to run", user="Bo")

    assert [plan.due.isoformat() for plan in life.plans] == [
        "2026-03-26T09:00:00+09:00",
        "2026-03-26T09:00:00+00:00",
    ]


def test_a_missing_time_can_be_given_next_but_not_much_later():
    life = Life()
    life.hear("remind me to stretch")
    assert life.plans == []
    life.hear("5", "remind me to run")
    life.now += timedelta(hours=1)
    life.hear("at 6pm")

    assert [(plan.text, plan.due.hour) for plan in life.plans] == [("stretch", 17)]


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("cancel my reminder about milk", ["call mum", "secret"]),
        ("don't remind me to call mum", ["buy milk", "secret"]),
        ("cancel reminder 2", ["call mum", "secret"]),
        ("cancel that reminder", ["buy milk", "secret"]),
        ("cancel all my reminders", ["secret"]),
        ("cancel reminders 2 and 7", ["call mum", "secret"]),
        ("cancel the first reminder", ["buy milk", "secret"]),
        ("cancel the 6pm reminder", ["call mum", "secret"]),
        ("cancel my reminders for today", ["secret"]),
        ("cancel the Al reminder", ["call mum", "buy milk", "secret"]),
        ("don't remind me about it", ["call mum", "buy milk", "secret"]),
        ("cancel the secret reminder", ["call mum", "buy milk", "secret"]),
    ],
)
def test_in_a_room_one_cancels_only_ones_own_of_that_room(text, left):
    life = Life()
    life.hear("remind me at 9pm to secret")
    life.hear("remind me at 6pm to buy milk", "remind me at 5pm to call mum", room="den")
    life.hear("cancel all my reminders", user="Bo", room="den")

    life.hear(text, room="den")

    assert [plan.text for plan in life.plans] == left


@pytest.mark.parametrize(
    ("text", "what", "due"),
    [
        ("I have a job interview tomorrow at 10.", "job interview", "03-26 13:00"),
        ("Ugh. My exam is on Friday, wish me luck", "exam", "03-27 18:00"),
        (
            "I have an interview with Dr. Moss tomorrow and I'm not ready",
            "interview",
            "03-26 18:00",
        ),
        ("I have my last exam tomorrow, any tips?", "exam", "03-26 18:00"),
        ("I've got a date tonight", "date", "03-26 08:00"),
    ],
)
def test_she_asks_how_it_went_afterwards_but_not_at_night(text, what, due):
    life = Life()
    life.hear(text)

    (reply,) = life.wait_until("2026-04-01T00:00+00:00")

    assert times([reply]) == [("follow-up", due)]
    assert f"was the {what}?" in reply.data.text


@pytest.mark.parametrize(
    "talk",
    [
        ["I had an interview on Monday."],
        ["My sister has an exam tomorrow."],
        ["If I have an interview tomorrow I'll cry."],
        ["I have an interview tomorrow.", "The interview got cancelled."],
        ["Is my birthday on 3 May?"],
        ["I was born in 1990."],
        ["I have a race condition to debug tomorrow", "my test is failing today"],
        ["I got a match on Tinder today", "I have a performance problem today"],
        ["my birthday is the worst day and I have work tomorrow", "my birthday is 3/4"],
    ],
)
def test_there_is_nothing_to_ask_about(talk):
    life = Life()
    life.hear(*talk)

    assert life.plans == []


def test_unasked_messages_keep_the_daily_cap():
    life, said = Life(), []
    for what, hour in (("exam", 7), ("interview", 9), ("audition", 11)):
        life.hear(f"I have an {what} tomorrow at {hour}am.")
    for moment in ("26T11:00", "26T13:00", "26T15:00", "27T12:00"):
        said += life.wait_until(f"2026-03-{moment}+00:00")
        life.hear("Fine, thanks.")

    assert [time for _, time in times(said)] == ["03-26 10:00", "03-26 12:00", "03-27 08:00"]


def test_they_stop_when_ignored_but_reminders_go_on():
    life = Life()
    for what, day in (("exam", 26), ("interview", 27), ("audition", 28)):
        life.hear(f"I have an {what} on the {day}th.")
    life.hear("remind me on the 29th to rest")

    said = life.wait_until("2026-04-01T00:00+00:00")

    assert [kind for kind, _ in times(said)] == ["follow-up", "follow-up", "reminder"]


@pytest.mark.parametrize(
    "text",
    [
        "My birthday's on the 30th of December, don't forget!",
        "my birthday is Dec. 30, when is yours?",
        "December 30th is my birthday",
        "my birthday is 12/30",
    ],
)
def test_a_birthday_can_be_told_in_many_ways(text):
    life = Life()
    life.hear(text)

    assert [(plan.kind, plan.text) for plan in life.plans] == [("birthday", "30 December")]


def test_a_birthday_comes_round_each_year_until_consent_ends():
    life = Life()
    life.hear("I was born on February 29th, 1996.", user="Ann")

    said = life.wait_until("2028-06-01T00:00+00:00")
    life.take(command_event(Consent(account="name:Ann", agreed=False), key="x", at=life.now))

    assert times(said) == [("birthday", "03-01 09:00"), ("birthday", "02-29 09:00")]
    assert life.plans == []
