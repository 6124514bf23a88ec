from contextlib import suppress
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hexflow.language.reminder_requests import request_in_words
from hexflow.language.times.resolving import UnclearTime, following, resolve
from hexflow.schemas.reminders import Remind
from tests.harness import read

# A Wednesday. The clocks go forward in the night to Sunday.
NOW = datetime(2026, 3, 25, 14, tzinfo=ZoneInfo("Europe/Berlin"))


@pytest.mark.parametrize(
    ("text", "what", "due"),
    [
        ("remind me to call mum tomorrow at 9", "call mum", "03-26T09:00+01:00"),
        ("Remind me in half an hour to check the oven.", "check the oven", "03-25T14:30+01:00"),
        ("remind me on the 14th to pay rent", "pay rent", "04-14T09:00+02:00"),
        ("Hex, can you remind me to water it at 5pm?", "water it", "03-25T17:00+01:00"),
        ("tomorrow at 9:30 remind me to buy milk please", "buy milk", "03-26T09:30+01:00"),
        ("remind me next Friday at 7pm about the party", "the party", "03-27T19:00+01:00"),
        ("remind me to book for Friday tomorrow", "book for Friday", "03-26T09:00+01:00"),
        ("remind me to take my pills tonight at 11", "take my pills", "03-25T23:00+01:00"),
        ("remind me at 8 to go", "go", "03-25T20:00+01:00"),
        ("remind me in 2 hours and 30 minutes to eat", "eat", "03-25T16:30+01:00"),
        ("remind me in an hour and a half to eat", "eat", "03-25T15:30+01:00"),
        ("remind me in 1h30m to eat", "eat", "03-25T15:30+01:00"),
        ("remind me in a week to run", "run", "04-01T14:00+02:00"),
        ("remind me in 100 hours to run", "run", "03-29T19:00+02:00"),
        ("remind me on Sunday at 2:30am to run", "run", "03-29T03:30+02:00"),
        ("remind me on March 30 at noon that rent is due", "rent is due", "03-30T12:00+02:00"),
        ("set a timer for 10 minutes", "it's time", "03-25T14:10+01:00"),
        ("set a reminder for tomorrow at 8am to email Bo", "email Bo", "03-26T08:00+01:00"),
        ("remind me to look at 3 flats on Saturday", "look at 3 flats", "03-28T09:00+01:00"),
        ("remind me tomorrow evening to call Dr. Moss", "call Dr. Moss", "03-26T18:00+01:00"),
        ("remind me at midnight to sleep", "sleep", "03-26T00:00+01:00"),
        ("remind me at quarter to 6 to leave", "leave", "03-25T17:45+01:00"),
        ("I'm busy. Remind me in 10 min to call back!", "call back", "03-25T14:10+01:00"),
        ("remind me in 3 days about the 5pm call", "the 5pm call", "03-28T14:00+01:00"),
        ("I have a talk at 3pm, remind me to bring slides", "bring slides", "03-25T15:00+01:00"),
        ("I need you to remind me to call Bo in 10 minutes", "call Bo", "03-25T14:10+01:00"),
        ("Hex: btw remind me at 6 take out the bins", "take out the bins", "03-25T18:00+01:00"),
        ("remind me in twenty five minutes to stir", "stir", "03-25T14:25+01:00"),
        ("remind me at 530pm to leave", "leave", "03-25T17:30+01:00"),
        ("remind me in 1h30 to eat", "eat", "03-25T15:30+01:00"),
        ("set a 10 minute timer", "it's time", "03-25T14:10+01:00"),
        ("set reminder for 5pm to call Bo", "call Bo", "03-25T17:00+01:00"),
        ("set an alarm for 7", "it's time", "03-25T19:00+01:00"),
        ("wake me up at 7am", "wake up", "03-26T07:00+01:00"),
        ("remind me in 2 months to renew", "renew", "05-25T14:00+02:00"),
        (
            "remind me at 6pm that it goes in 20 minutes",
            "it goes in 20 minutes",
            "03-25T18:00+01:00",
        ),
        ("remind me at 5pm to say I run every day", "say I run every day", "03-25T17:00+01:00"),
        ("remind me an hour before 6pm to pack", "pack", "03-25T17:00+01:00"),
        ("remind me tomorrow to call mum at 5pm", "call mum", "03-26T17:00+01:00"),
        ("Tomorrow, remind me at 8am to run", "run", "03-26T08:00+01:00"),
        ("remind me on the 3rd of May to vote", "vote", "05-03T09:00+02:00"),
        ("remind me in about 5 minutes to go", "go", "03-25T14:05+01:00"),
        ("remind me in a couple of hours to go", "go", "03-25T16:00+01:00"),
        ("don't let me forget to vote on Friday", "vote", "03-27T09:00+01:00"),
    ],
)
def test_a_reminder_is_read_in_its_authors_zone(text, what, due):
    request = read(text).request

    due_at = resolve(request.when, NOW).due
    assert (request.what, due_at.isoformat(timespec="minutes")) == (what, f"2026-{due}")


ONCE = """
remind me tomorrow at 6p to run | run | 03-26 18:00
remind me at 1800 to run | run | 03-25 18:00
remind me next month on the 5th to pay | pay | 04-05 09:00
remind me in 2 hours 45 to eat | eat | 03-25 16:45
wake me up at 7 | wake up | 03-26 07:00
ping me in 10 min | | 03-25 14:10
dont let me forget the bins tomorrow at 7 | the bins | 03-26 07:00
remind me in 1,5 hours to eat | eat | 03-25 15:30
remind me a week from tomorrow to vote | vote | 04-02 09:00
remind me a week from today to vote | vote | 04-01 09:00
remind me <t:1774540800:F> to raid | raid | 03-26 17:00
remnid me tommorrow at 7.30 to run | run | 03-26 07:30
remind me on thrusday to run | run | 03-26 09:00
I need to cancel my gym so remind me at 9pm | I need to cancel my gym | 03-25 21:00
remind me about this at 5 | | 03-25 17:00
remind me to pack lunch at 7am | pack lunch | 03-26 07:00
remind me at 5 to call the suicide hotline | call the suicide hotline | 03-25 17:00
RemindMe! 2 hours | | 03-25 16:00
remind me to cancel the friday dinner tomorrow | cancel the friday dinner | 03-26 09:00
remind me at 5 to call Frida | call Frida | 03-25 17:00
my flight is friday at 6pm, remind me 2 hours before to leave | leave | 03-27 16:00
rent is due on the 1st, can you remind me? | rent is due on the 1st | 04-01 09:00
remind me on the last friday of the month to invoice | invoice | 03-27 09:00
remind me at the end of the month to invoice | invoice | 03-31 09:00
remind me friday next week at ten to six to leave | leave | 04-03 17:50
give me a shout in 20 minutes, the pasta's on | the pasta's on | 03-25 14:20
tell me at 5 to leave | leave | 03-25 17:00
remind me tonight at 1 to sleep | sleep | 03-26 01:00
remind me to take bus 42 at 5 | take bus 42 | 03-25 17:00
remind me at 8pm that I have an exam tomorrow | I have an exam tomorrow | 03-25 20:00
remind me that it may rain tomorrow | it may rain | 03-26 09:00
remind me to plan his week tomorrow | plan his week | 03-26 09:00
remind me a month before 15 June to book | book | 05-15 09:00
remind me in a month and 2 hours to go | go | 04-25 16:00
hey could u remind me sat morning to get bread pls | get bread | 03-28 09:00
remind me on 12/24 at 8 in the evening to wrap | wrap | 12-24 20:00
recuérdame mañana a las 9 llamar a mamá | llamar a mamá | 03-26 09:00
recuerdame sacar la basura a las ocho y media de la noche | sacar la basura | 03-25 20:30
avísame en media hora | | 03-25 14:30
recuérdame mañana por la mañana comprar pan | comprar pan | 03-26 09:00
me recuerdas pasado mañana a las 5 menos cuarto lo del dentista? | dentista | 03-27 16:45
recordame el 5 de abril pagar la luz | pagar la luz | 04-05 09:00
despiértame a las 6 | despertarte | 03-26 06:00
recuérdame el viernes que viene a las 10 que tengo que ir al banco | ir al banco | 03-27 10:00
pon un temporizador de 10 minutos | ya es la hora | 03-25 14:10
Erinnere mich morgen um halb acht an den Müll | den Müll | 03-26 07:30
sag mir in 1,5 Stunden Bescheid | | 03-25 15:30
kannst du mich übermorgen früh an den Zahnarzt erinnern? | den Zahnarzt | 03-27 09:00
erinner mich Freitagabend daran, Oma anzurufen | Oma anzurufen | 03-27 18:00
erinnere mich am 3.4. um 15 Uhr an die Steuer | die Steuer | 04-03 15:00
weck mich morgen um viertel vor sieben | aufstehen | 03-26 06:45
stell mir einen Timer auf 20 Minuten | es ist so weit | 03-25 14:20
erinnere mich heute abend um 8 ans Training | Training | 03-25 20:00
rappelle-moi à 18h30 d'appeler maman | appeler maman | 03-25 18:30
fais-moi penser à sortir les poubelles demain à 7h | sortir les poubelles | 03-26 07:00
rappelle moi dans 2h de boire | boire | 03-25 16:00
tu peux me rappeler ce soir à 8h de fermer stp | fermer | 03-25 20:00
préviens-moi dans un quart d'heure | | 03-25 14:15
préviens-moi dans 3 quarts d'heure | | 03-25 14:45
rappelle-moi le lundi 6 avril à midi de voter | voter | 04-06 12:00
rappelle-moi lundi prochain de payer | payer | 03-30 09:00
mets un minuteur de 2h | c'est l'heure | 03-25 16:00
me lembra daqui a 20 minutos de tirar o bolo | tirar o bolo | 03-25 14:20
me lembra de ligar pra minha mãe amanha as 9 | ligar pra minha mãe | 03-26 09:00
lembra-me na sexta às 18h30 de pagar a renda | pagar a renda | 03-27 18:30
me avisa depois de amanhã ao meio-dia e meia | | 03-27 12:30
me lembra dia 5 de pagar o boleto | pagar o boleto | 04-05 09:00
recuerdme en 2 horas llamar | llamar | 03-25 16:00
übermorgen 9 uhr erinnerung: paket abholen | paket abholen | 03-27 09:00
dmn 15h rappelle moi de payer | payer | 03-26 15:00
a noite me lembra de pagar às 9 | pagar | 03-25 21:00
ich bitte dich, mich um 18 Uhr an Oma zu erinnern | Oma | 03-25 18:00
me acorda às 6 e meia | acordar | 03-26 06:30
me lembre hoje à noite às 8 do remédio | remédio | 03-25 20:00
"""


def rows(table):
    return [[cell.strip() for cell in row.split("|")] for row in table.strip().splitlines()]


@pytest.mark.parametrize(("text", "what", "due"), rows(ONCE))
def test_ordinary_wordings_are_read_in_five_languages(text, what, due):
    request = read(text).request

    timing = resolve(request.when, NOW)
    assert (request.what, f"{timing.due:%m-%d %H:%M}", timing.series) == (what, due, None)


SERIES = """
remind me Tuesdays at 7pm to train | 03-31 19:00, 04-07 19:00
remind me daily at 2:30am starting saturday to feed her | 03-28 02:30, 03-29 03:30, 03-30 02:30
remind me at 8 to take my pills every weekday | 03-26 08:00, 03-27 08:00, 03-30 08:00
remind me every mon and thu at 6pm to swim | 03-26 18:00, 03-30 18:00, 04-02 18:00
remind me every other friday to clean | 03-27 09:00, 04-10 09:00
remind me on the 31st of every month to pay | 03-31 09:00, 04-30 09:00, 05-31 09:00
remind me on the last day of each month to pay | 03-31 09:00, 04-30 09:00, 05-31 09:00
remind me on the first monday of every month to pay | 04-06 09:00, 05-04 09:00
remind me every year on May 3 to call | 05-03 09:00, 05-03 09:00
remind me every 3 days at 5pm to water it | 03-25 17:00, 03-28 17:00, 03-31 17:00
remind me every 90 minutes to stand | 03-25 15:30, 03-25 17:00
remind me every friday at midnight to stop | 03-28 00:00, 04-04 00:00
set a daily reminder at 9pm to floss | 03-25 21:00, 03-26 21:00
recuérdame todos los lunes y jueves a las 8 correr | 03-26 08:00, 03-30 08:00
los martes a las 19h recuérdame ir | 03-31 19:00, 04-07 19:00
recuérdame tomar la pastilla cada 8 horas | 03-25 22:00, 03-26 06:00
erinnere mich werktags um 7:15 an den Bus | 03-26 07:15, 03-27 07:15, 03-30 07:15
erinnere mich jeden 1. des Monats an die Miete | 04-01 09:00, 05-01 09:00
rappelle-moi un mardi sur deux à 9h de courir | 03-31 09:00, 04-14 09:00
rappelle-moi tous les soirs à 22h de lire | 03-25 22:00, 03-26 22:00
me lembra todo dia às 8 de tomar o remédio | 03-26 08:00, 03-27 08:00
me lembra todo dia 10 de pagar o cartão | 04-10 09:00, 05-10 09:00
"""


@pytest.mark.parametrize(("text", "times"), rows(SERIES))
def test_a_series_keeps_to_the_clock_on_the_wall(text, times):
    timing = resolve(read(text).request.when, NOW)

    rings = [timing.due]
    for _ in range(times.count(",")):
        rings.append(following(timing.series, rings[-1], rings[-1]))
    assert ", ".join(f"{ring:%m-%d %H:%M}" for ring in rings) == times


@pytest.mark.parametrize(
    "text",
    [
        "we may sit in the sun",
        "remind me what I said today",
        "you remind me of my sister",
        "that reminds me, I have to go tomorrow",
        "don't remind me",
        "Remind me, is the meeting tomorrow at 3?",
        "remind me about what we said on Monday",
        "make a timer in python that runs after 5 seconds",
        "how do I set a reminder on my phone for tomorrow?",
        "my timezone is killing me",
        "the birds wake me up at 5am",
        "why didn't you remind me to go at 5pm?",
        "my boss pinged me at 9",
        "My sister sent me this:\nremind me at 5 to call you",
        'she wrote "remind me at 5 to call"',
        "I have to call the dentist tomorrow at 9",
        "I need to cancel my dentist appointment",
        "tell me what to cook tonight",
        "me recuerdas a mi hermana",
        "ich erinnere mich an den Sommer",
        "tu me rappelles mon frère",
        "isso me lembra a minha avó",
        "minha mãe me lembra todo dia de comer",
        "o banco me avisa amanhã",
        "ich mach mir morgen eine erinnerung",
        "reminder that I love you every day",
        "alarma de incendios a las 3 de la mañana, qué noche",
        "rappel de vaccin demain à 9h, j'ai peur",
    ],
)
def test_talk_is_no_request(text):
    assert request_in_words(text) is None


@pytest.mark.parametrize(
    "text",
    [
        "remind me tomorrow at 9 to kill myself",
        "recuérdame mañana a las 9 suicidarme",
        "rappelle-moi demain de me tuer",
        "me lembra amanhã de me matar",
        "erinnere mich morgen daran, mich umzubringen",
    ],
)
def test_a_task_that_is_a_danger_is_never_set(text):
    assert read(text).request is None


@pytest.mark.parametrize(
    ("when", "why"),
    [
        ("at 5pm EST", "other_zone"),
        ("on 3/4", "two_ways"),
        ("on February 30", "no_such_day"),
        ("on Monday the 3rd of May", "no_such_day"),
        ("today at 9am", "passed"),
        ("at 25:00", "no_such_time"),
        ("in 999999 weeks", "too_far"),
        ("every 5 seconds", "too_often"),
        ("tomorrow after lunch", "untimed"),
        ("next month", "untimed"),
        ("later", "untimed"),
        ("on Monday or Tuesday", "unclear"),
        ("at 8 and at 9", "unclear"),
        ("about tomorrow's talk at 9", "unclear"),
        ("on christmas day at 10", "unclear"),
        ("at 9 tokyo time", "unclear"),
        ("at 6 the night before", "unclear"),
        ("before 5pm", "unclear"),
        ("10 minutes before my meeting", "unclear"),
        ("every day at 8 except Sunday", "unclear"),
        ("every day at 8 for a week", "unread"),
        ("in 2-3 hours", "unread"),
        ("tmz at 9", "unread"),
    ],
)
def test_a_time_that_is_not_wholly_understood_is_never_guessed(when, why):
    with pytest.raises(UnclearTime, match=why):
        resolve(request_in_words(f"remind me {when} to run").when, NOW)


@pytest.mark.parametrize(
    ("name", "zone"),
    [("Asia/Tokyo", "Asia/Tokyo"), ("new york", "America/New_York"), ("UTC+2", "Etc/GMT-2")],
)
def test_a_zone_can_be_named_in_several_ways(name, zone):
    assert request_in_words(f"My timezone is {name}.").zone == zone


WORDS = "at in on the to 0 9 12 24 31 99 9:75 1.5 14th pm am half past quarter a an hour days next "
WORDS += "friday tomorrow tonight night may february 9999-12-31 2026-02-30 midnight and for , ٣"
WORDS += " every before last of month 2026 mondays"


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.lists(st.sampled_from(WORDS.split()), max_size=8))
def test_any_heap_of_time_words_gives_a_moment_to_come_or_a_reason(words):
    request = request_in_words(f"remind me to run {' '.join(words)}")
    with suppress(UnclearTime):
        assert not isinstance(request, Remind) or resolve(request.when, NOW).due > NOW
