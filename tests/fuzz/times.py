"""What must hold of the times that people give for reminders, in each language."""

from contextlib import suppress
from datetime import datetime
from zoneinfo import ZoneInfo

from hexflow.language.missed_requests import missed_question_in, past_time
from hexflow.language.reminder_requests import request_in_command
from hexflow.language.times.finding import task_in, time_alone
from hexflow.language.times.proposals import checked
from hexflow.language.times.resolving import (
    UnclearTime,
    falls_at,
    following,
    rescheduled,
    resolve,
)
from hexflow.language.times.wording import describe_time
from hexflow.schemas.reminders import Length, When

_SAID = {
    "English": (
        "on the 31st of March 2027 at 9:30pm to call Jo",
        "in 1.5 hours and 20 min",
        "every 2 weeks on Monday and Friday at a quarter to 8",
        "the last Sunday of every month at noon",
        "3 days before 2027-12-24 18:00 UTC+2",
    ),
    "Spanish": (
        "mañana a las 7 y media que llame a mamá",
        "cada 2 semanas el lunes a las ocho menos cuarto",
        "el 29 de febrero de 2028 por la tarde",
    ),
    "German": (
        "jeden zweiten Montag um halb 8 an den Müll",
        "am 31.10.2027 um 2:30 Uhr",
        "in anderthalb Stunden",
    ),
    "French": (
        "le 3 mars à 18h30 de payer",
        "tous les 2 mois le 31 à midi et quart",
        "dans 2 heures et demie",
    ),
    "Portuguese": (
        "daqui a 20 minutos de ligar",
        "toda segunda às 8 e meia da noite",
        "dia 29/03 às 15h",
    ),
}
TIMES = tuple(f"{language}\n{text}".encode() for language in _SAID for text in _SAID[language])
PAST_TIMES = tuple(
    text.encode()
    for text in (
        "hey, what did I miss in #general since yesterday 9:30pm?",
        "Was habe ich seit Montag um 8 Uhr verpasst?",
        "¿Qué me perdí desde el 3 de marzo?",
        "last 1.5 hours",
        "depuis 9h",
    )
)
# The clocks go forward that night.
_NOW = datetime(2027, 3, 27, 23, 30, tzinfo=ZoneInfo("Europe/Berlin"))
_ALREADY_SET = (
    resolve(When(days=2, hour=9), _NOW),
    resolve(When(every=Length(months=1), day=-1), _NOW),
)


def coming(content):
    """The first line names the language. A time lies ahead and can be said, or she says why not."""
    language, _, text = content.decode(errors="ignore").partition("\n")
    language = language if language in _SAID else "English"
    told = task_in(f"x {text}", language, (0, 1)).when
    ordered = request_in_command(text, "x", language).when
    restated = checked(f"{text} x", language, told, _NOW, quoted=text, what="x", restated=text)
    for when in {told, restated, ordered, time_alone(text, language)} - {None}:
        assert When.model_validate_json(when.model_dump_json()) == when
        with suppress(UnclearTime):
            _assert_ahead(resolve(when, _NOW), language)
        for earlier in _ALREADY_SET:
            falls_at(when, earlier, _NOW)
            with suppress(UnclearTime):
                _assert_ahead(rescheduled(earlier, when, _NOW), language)


def _assert_ahead(timing, language):
    assert timing.due.timestamp() > _NOW.timestamp()
    assert describe_time(timing.due, _NOW, language, timing.series).isprintable()
    if timing.series:
        assert following(timing.series, timing.due, timing.due).timestamp() > timing.due.timestamp()


def past(content):
    """What someone missed does not begin in the future."""
    text = content.decode(errors="ignore")
    asked = missed_question_in(text, _NOW)
    for since in filter(None, (asked and asked.since, past_time(text, _NOW, "English"))):
        assert since.timestamp() <= _NOW.timestamp()
