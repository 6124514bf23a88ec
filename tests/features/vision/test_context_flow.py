"""What sight adds to her prompts. Here the observations are given."""

import itertools
from datetime import UTC, datetime

import pytest

from hexflow.features.vision import context_tracker
from hexflow.features.vision.replies import current_context
from hexflow.language.matching import whole_words
from hexflow.memory.forgetting import plan_words
from hexflow.schemas.event import Event
from hexflow.schemas.sight import KEY, Capture, Look, Observation, Seen, Switch
from tests.harness import decrypted_pages, prompt_text, soon

GAME = Observation(kind="activity", value="gaming", app="Factorio")


@pytest.fixture
async def send(hex, monkeypatch):
    monkeypatch.setattr(context_tracker, "TICK_SECONDS", 0.05)
    numbers = itertools.count()

    def send(data):
        hex.engine.log.append([Event(f"seen {next(numbers)}", datetime.now(UTC), KEY, data)])

    send(Capture(line="a", number=0, withheld=True))
    send(GAME)
    await soon(lambda: current_context(hex.engine.log).app)
    return send


async def test_it_reaches_only_the_owners_private_prompts_and_only_once(hex, llm, send):
    await hex.ask("Hello")
    await hex.ask("And again")
    await hex.ask("Hello", user="Ann")
    await hex.ask("Hello", room="cave")

    assert [prompt_text(each).count("playing Factorio") for each in llm.replies] == [1, 1, 0, 0]


async def test_switching_off_ends_the_context_and_forgetting_reaches_observations(hex, llm, send):
    send(Switch(sense="screen", on=False))
    await soon(lambda: not current_context(hex.engine.log).live)
    await hex.ask("Look at my screen")

    await hex.engine.hub.erase(plan_words(hex.engine.store, whole_words("factorio")).erasure())
    await hex.engine.scrubbed()

    assert "switched off" in prompt_text(llm.replies[0])
    assert "Factorio" not in prompt_text(llm.replies[0])
    assert hex.events("perception") == [] and b"Factorio" not in decrypted_pages(hex.home.path)


async def test_only_the_owner_can_have_her_look_and_what_she_read_is_not_stored(hex, llm, send):
    def answer(event):
        if isinstance(event.data, Look):
            hex.engine.log.append([event.causes(Seen(text="ZeroDivisionError"))])

    with hex.engine.log.watch(answer):
        await hex.ask("Look at my screen")
        await hex.ask("Look at my screen", user="Ann")

    assert ["ZeroDivisionError" in prompt_text(each) for each in llm.replies] == [True, False]
    assert b"ZeroDivision" not in decrypted_pages(hex.home.path)
