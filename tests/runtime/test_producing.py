"""What may come in from outside, and what reading again may change."""

import asyncio
import json
from dataclasses import replace
from datetime import UTC, datetime

import pytest

import hexflow
from hexflow.commands.declaration import Caller, Who
from hexflow.runtime.commands import registry_of
from hexflow.runtime.storage.groups import Groups, groups_of
from hexflow.runtime.storage.inspection import lag
from hexflow.runtime.storage.opening import open_storage
from hexflow.schemas.attachments import Document
from hexflow.schemas.checking import checked_event
from hexflow.schemas.control import Consent, Erasure, command_event
from hexflow.schemas.learned import unlearned_mark
from hexflow.schemas.sight import Switch
from hexflow.schemas.skills import SkillChange
from hexflow.schemas.talk import OWNER, Partial, Reply
from hexflow.schemas.topics import DURABLE_TOPICS, MESSAGES, UnreadableEvent, topic_of
from tests.harness import InProcess, decrypted_pages, message, soon
from tests.runtime.test_plugins import offer  # noqa: F401


async def produce(hex, *events):
    results = await hex.call("produce", events=[event.as_dict() for event in events])
    await hex.settle()
    return [result["fate"] for result in results]


def everything(hex):
    return [event for topic in DURABLE_TOPICS for event in hex.events(topic.name)]


@pytest.mark.parametrize(
    ("envelope", "data", "cause"),
    [
        ({}, {"text": 7}, "data.text"),
        ({}, {"secret_kept": False}, "unknown field. Its own are: .*text"),
        ({}, {"origin": "import"}, "belongs on history"),
        ({}, {"text": "secret" * 6000}, "the limit is 32,000"),
        ({}, {"audience": "everyone"}, "data.audience"),
        ({}, {"linger": float("nan")}, "no NaN"),
        ({}, {"source": "\ud800"}, "half of a character|data.source"),
        ({"type": "stop"}, {"message_id": "m"}, "belongs on commands"),
        ({"type": "Message"}, {}, "Those of messages are: message"),
        ({"version": 9}, {}, "Upgrade"),
        ({"id": ""}, {}, "Its id"),
        ({"key": "elsewhere"}, {}, "key"),
        ({"time": "2026-03-01T10:00"}, {}, "no offset"),
        ({"time": "0001-01-01T00:00+10:00"}, {}, "year"),
    ],
)
def test_a_bad_event_is_refused_with_its_cause_and_without_its_words(envelope, data, cause):
    fields = message("secret").as_dict()
    line = json.dumps(fields | envelope | {"data": fields["data"] | data})

    with pytest.raises(UnreadableEvent, match=cause) as refusal:
        checked_event(line.encode(), MESSAGES)

    assert "secret" not in str(refusal.value)


async def test_a_whole_log_goes_into_another_home_and_gives_the_same_state(hex, llm, tmp_path):
    for text in ("I work at the bakery.", "remind me in 2 hours to call Mum"):
        await hex.ask(text)
    events = [checked_event(e.as_json().encode(), topic_of(e)) for e in everything(hex)]
    other = InProcess(tmp_path / "other", llm.url)
    await other.start()
    try:
        replies_first = sorted(events, key=lambda event: event.data.TYPE != "reply")
        past = [replace(e, time=e.time.replace(year=2020)) for e in replies_first]
        for event in past:
            assert await produce(other, event) != ["refused"]

        assert set(await produce(other, *past)) == {"present"}
        assert {e.id for e in everything(other)} >= {e.id for e in events}
        assert [f["text"] for f in (await other.state())["facts"]] == ["works at the bakery"]
        plans = [e.data for e in other.events("mind") if e.data.TYPE == "mind.plan"]
        assert {plan.origin for plan in plans} == {"replay"}
    finally:
        await other.stop()


async def test_only_what_is_new_and_local_is_answered_or_sent(hex):
    old, discord = message("old", on="2026-03-01T10:00"), message("hi", source="discord")
    place = {"conversation": old.key, "audience": old.data.audience}
    unsent = discord.causes(Reply(source="discord", source_id="1", text="Hello.", **place))

    assert await produce(hex, old, discord, unsent) == ["replayed"] * 3
    new = message("new")
    assert await produce(hex, new) == ["appended"]

    reply = [each async for each in hex.engine.hub.converse(new)][-1]
    await hex.settle()
    assert (reply.caused_by, hex.events("replies")[1:]) == ((new.id,), [reply])
    assert hex.engine.store.owed() == await hex.engine.hub.outbox("discord") == []


async def test_an_id_is_taken_as_given_but_neither_doubles_a_message_nor_hides_one(hex):
    first = await hex.hear("one")
    changed = replace(first, data=first.data.model_copy(update={"text": "two"}))

    fates = await produce(hex, replace(first, id="mine"), changed, replace(changed, id="mine"))

    assert fates == ["present", "refused", "appended"]
    assert [event.id for event in hex.events("messages")] == [first.id, "mine"]


async def test_what_was_erased_stays_erased_under_any_id(hex):
    await hex.ask("My cat is called Zanzibar.")
    said = await hex.hear("Zanzibar purrs.", origin="import")
    dumped = [e for e in everything(hex) if "zanzibar" in e.as_json().lower()]
    (plan,) = await hex.call("plan_erasure", text="Zanzibar", user=None)
    await hex.call("erase", erasure=plan["erasure"])
    renamed = replace(said, id="new", data=said.data.model_copy(update={"source_id": "new"}))

    fates = await produce(hex, *dumped, renamed, *(replace(e, id=f"{e.id}2") for e in dumped))

    assert set(fates) == {"erased"}
    assert b"Zanzibar" not in decrypted_pages(hex.home.path)


async def test_no_event_opens_a_device_runs_code_or_is_out_of_an_erasures_reach(hex):
    approval = SkillChange(action="approved", name="x", hash="0", author="owner")
    orders = Switch(sense="camera", on=True), approval
    events = [command_event(order, key="k", at=datetime.now(UTC)) for order in orders]
    orphan = message("never produced").causes(Document(text="secret"))

    assert await produce(hex, *events, orphan) == ["refused"] * 3


async def test_reading_again_changes_nothing(hex):
    # Her narrator would add thoughts in any quiet spell.
    await hex.restart(mind={"monologue": False, "beliefs": False}, memory={"summaries": False})
    for text in ("I work at the bakery.", "remind me in 2 hours to call Mum", "I live in Oslo."):
        await hex.ask(text)
    await hex.engine.hub.erase(Erasure(ids=(hex.events("messages")[-1].id,)))
    for agreed in (True, False):
        await hex.engine.hub.submit_command(
            Consent(account="name:Bo", agreed=agreed), key="name:Bo"
        )
    await hex.settle()
    before = await hex.state(), everything(hex)

    for group in ("understand", "mind", "memory"):
        moved = await hex.call("reset_group", group=group, to=None)
        await hex.settle()

        assert sum(row["lag"] for row in moved) >= 2
        assert (await hex.state(), everything(hex)) == before
    assert hex.engine.store.consent("name:Bo") is False
    assert (await hex.ask("still there?")).data.outcome == "answered"


async def test_a_reset_learns_what_was_passed_over_but_not_what_was_forgotten(hex):
    await hex.restart(facts={"enabled": False})
    await hex.hear("I work at the bakery.")
    unwanted = await hex.hear("I live in Oslo.")
    await hex.engine.hub.erase(Erasure(ids=(), likenesses=(unlearned_mark(unwanted.id),)))
    await hex.restart()

    await hex.call("reset_group", group="understand", to="2999-01-01T00:00Z")
    await hex.settle()
    assert hex.events("facts") == []

    await hex.call("reset_group", group="understand", to=None)
    await hex.settle()
    assert [fact.data.text for fact in hex.events("facts")] == ["works at the bakery"]


async def test_a_plugins_flow_reads_again_whether_she_runs_or_not(hex, offer):  # noqa: F811
    seen = []
    offer(hexflow.Flow(["messages"], lambda event, options: seen.append(event["data"]["text"])))
    await hex.restart(plugins={"enabled": ["mine"]})
    await hex.hear("once")
    await hex.call("reset_group", group="plugin-mine", to=None)
    await hex.settle()
    assert seen == ["once"] * 2
    await hex.stop()

    with open_storage(hex.home, settings := hex.engine.settings) as (log, store):
        groups = Groups(hex.home, log, store, groups_of(settings))
        (row,) = groups.rewind("plugin-mine", groups.first_since("plugin-mine", None))
        assert lag(log, store, MESSAGES) == 1
    await hex.start(plugins={"enabled": ["mine"]})

    assert (row["topic"], row["offset"], row["lag"]) == ("messages", 0, 1)
    await soon(lambda: seen == ["once"] * 3)


async def test_a_short_lived_topic_has_offsets_too(hex):
    def draft(text):
        return message(text).causes(Partial(reply_id="r", source="test", text=text))

    hex.engine.hub.pass_on(draft("a"), draft("b"))
    owner = Caller("shell", OWNER, OWNER, Who.OWNER_WITH_PIN)
    invocation = await registry_of(hex.engine).admit("ring", owner)
    tail = invocation.items({"topic": "replies.partial", "start": 1, "follow": True})

    seen = [await anext(tail)]
    await asyncio.to_thread(hex.engine.hub.pass_on, draft("c"))
    seen.append(await anext(tail))
    await tail.aclose()

    assert [(line["offset"], line["data"]["text"]) for line in seen] == [(1, "b"), (2, "c")]
