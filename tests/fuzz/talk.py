"""What must hold of the reading of a message, and of events from outside, whatever the bytes."""

import io
import json
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache

from pydantic import BaseModel, ValidationError

from hexflow.api.front_ends import Completion
from hexflow.cli.event_lines import numbered_lines
from hexflow.errors import UsageError
from hexflow.flows.plugins.topics import Topic, check_produced
from hexflow.language.english.allergies import allergens_of, allergy_in, risk_in
from hexflow.language.english.dates import take_past_spans
from hexflow.language.english.facts.restatements import restated
from hexflow.language.english.personal_events import birthday_in, statements_in, upcoming_event_in
from hexflow.language.inline_corrections import corrections_in
from hexflow.language.proposals import Unread, claims_in_review
from hexflow.language.said import Context
from hexflow.schemas.checking import checked_event
from hexflow.schemas.event import derive_id
from hexflow.schemas.plugins import PluginEvent
from hexflow.schemas.reading import Reading, Understood
from hexflow.schemas.topics import TOPICS, UnreadableEvent, event_from_json
from tests.harness import message, reader

MESSAGES = tuple(
    text.encode()
    for text in (
        "Hex, remind me on the 31st of Feb 2027 at 9:30pm to call Jo, and every 2 weeks after",
        "nudge me in 1.5 hours | snooze it 10 min | move the dentist one to next friday noon",
        "Recuérdame mañana a las 7 y media que llame a mamá. Vivo en León desde 2019.",
        "Erinnere mich jeden Montag um 8 Uhr an den Müll. Ich bin 34 und habe zwei Katzen.",
        "Rappelle-moi le 3 mars à 18h30 de payer. Oublie ce que j'ai dit sur ma sœur.",
        "Me lembra daqui a 20 minutos. Meu aniversário é 29/02 e sou alérgica a nozes.",
        "My sister Ann was born on 12 May 1990. I quit the bakery 3 years ago, forget that.",
        '*draws a sword* "I can\'t go on," (ooc: are you a real person?)\n> I live in Oslo',
    )
)
QUESTIONS = (
    b"What did I say 3 weeks ago, last Tuesday, in March 2025 or between 12 May and 2026-06-01?",
    b"I'm allergic to peanuts and shellfish (not milk). Should I try satay on the 29th of Feb?",
    b"My birthday is on 31 December. I have an exam in 2 weeks, at 9:30am",
)
CORRECTIONS = (b"actually Biscuit is 8, not 7", b"I moved to Bergen on 3 May 2024", b"Anna")
REVIEWS = tuple(
    json.dumps({"facts": [{"evidence": evidence, "fact": fact, "type": kind}]}).encode()
    for evidence, fact, kind in (
        ("I restore old clocks", "I restore old clocks", "work"),
        ("soy alérgica a las nueces", "I am allergic to walnuts", "health"),
    )
)
_WRAPPED = (
    '### Task:\nRespond to the user query\n<context><source id="1">Tea</source></context>\nWhat?'
)
_PARTS = [{"type": "text", "text": _WRAPPED}, {"type": "image_url", "image_url": {"url": "data:,"}}]
COMPLETIONS = tuple(
    json.dumps({"messages": [{"role": r, "content": c} for r, c in turns]}).encode()
    for turns in (
        [("system", "Pause your roleplay"), ("user", "Hi"), ("assistant", "Hello.")],
        [("user", "<attached_files>a</attached_files> Hi"), ("assistant", None), ("user", _PARTS)],
    )
)
PLUGIN_EVENTS = (
    b'{"topic": "mood.hours", "audience": "room:a", "note": "A good hour.",'
    b' "value": {"hour": "2025-03-14T09:00:00Z", "scores": [0.5, 1]}}',
)
_AT = datetime(2026, 12, 31, 23, 30, tzinfo=UTC)


def reading(content):
    """Any text is read, in a story and out of one, and what comes of it can be stored."""
    if not (text := content.decode(errors="ignore")).strip():
        return
    said = message(text, on=_AT.isoformat())
    for in_story in (True, False):
        read = reader().read(said.data.text, Context(_AT, in_story=in_story))
        assert Reading.model_validate_json(read.model_dump_json()) == read
    _assert_storable(reader().claims(Understood(said, read)))


def _assert_storable(claims):
    for claim in claims:
        assert type(claim).model_validate_json(claim.model_dump_json()) == claim


def question(content):
    """Its days, allergies and coming events are read, and no span ends before it begins."""
    text = content.decode(errors="ignore")
    assert all(span.first < span.end for span in take_past_spans(text, _AT.date())[1])
    risk_in(text, allergens_of(filter(None, ["peanuts", allergy_in(text)])))
    for statement in statements_in(text.lower()):
        upcoming_event_in(statement, _AT)
        birthday_in(statement, _AT.date())


@cache
def _known():
    said = message("My cat Biscuit is 7. I live in Oslo. My sister Ann was born on 12 May 1990.")
    return reader().claims(Understood(said, reader().read(said.data.text)))


def correction(content):
    """What is typed in a fact's place gives claims that can be stored."""
    text = content.decode(errors="ignore")
    assert _known()
    _assert_storable(corrections_in(text, Context(_AT), lambda cues: _known()))
    for old in _known():
        with suppress(UsageError):
            _assert_storable(restated(old, text, at=_AT))


def review(content):
    """Whatever the model answers, a claim's evidence is in the message."""
    sentences = ("I restore old clocks for a living.", "Soy alérgica a las nueces.")
    unread = Unread(message(" ".join(sentences)), "English", sentences)
    try:
        answer = json.loads(content)
    except (ValueError, RecursionError):
        return
    claims = [claim for _, claim in claims_in_review(answer, [unread], reader().embed)]
    _assert_storable(claims)
    assert all(claim.evidence in unread.text for claim in claims)


def completion(content):
    """What the person said is no longer than their turn, and only a reply is continued."""
    asked = _parsed(Completion, content)
    assert len(asked.said.text) <= max((len(turn.text) for turn in asked.talk), default=0)
    assert not asked.continues or asked.talk[-1].role == "assistant"
    assert not asked.is_chore or asked.messages
    assert len(asked.fingerprint) == len(derive_id(""))


def _parsed(shape, content):
    try:
        return shape.model_validate_json(content)
    except ValidationError:
        raise UsageError("It does not fit its schema.") from None


class _Hour(BaseModel):
    hour: datetime
    scores: list[float]


def plugin_event(content):
    """One that is taken can be stored, and is taken again."""
    data = _parsed(PluginEvent, content)
    check_produced(data, topic := Topic("mood.hours", _Hour))
    check_produced(PluginEvent.model_validate_json(data.model_dump_json()), topic)


def produced(content):
    """A line is one topic's event, which can be stored and produced again, or it is refused."""
    for batch in numbered_lines(io.BytesIO(content).read):
        for _, line in batch:
            refusals = []
            for topic in TOPICS:
                try:
                    event = checked_event(line, topic)
                except UnreadableEvent as error:
                    refusals.append(error)
                    continue
                body = event.as_json().encode()
                assert event_from_json(body) == checked_event(body, topic) == event
            if len(refusals) == len(TOPICS):
                raise refusals[0]
            assert len(refusals) == len(TOPICS) - 1
