from contextlib import closing

import pytest

from hexflow.home.folder import Home
from hexflow.home.settings import KafkaSettings
from hexflow.log.embedded import EmbeddedLog
from hexflow.log.interface import Progress, Tombstone, offsets_after, reached
from hexflow.log.kafka.log import KafkaLog
from hexflow.schemas.talk import Partial
from hexflow.schemas.topics import HISTORY, MESSAGES, PARTIALS
from tests.harness import eventually, message


@pytest.fixture(params=["embedded", "kafka"])
def open_log(request, tmp_path):
    if request.param == "embedded":
        return lambda: closing(EmbeddedLog(tmp_path / "log.db", bytes(32)))
    settings = KafkaSettings(**request.getfixturevalue("kafka"))
    return lambda: closing(KafkaLog(settings, Home.at(tmp_path), bytes(32), print))


def texts(records):
    return [record.event.data.text for record in records]


def take(subscription, count):
    records = []
    eventually(
        lambda: records.extend(subscription.poll(count - len(records))) or len(records) == count
    )
    return records


def test_events_are_found_by_id_until_they_are_erased_or_discarded(open_log):
    erased, discarded, *kept = events = [message(text) for text in "abcd"]
    ids = [event.id for event in reversed(events)]
    with open_log() as log:
        log.append(events)
        log.erase([Tombstone(erased.id, "messages")])
        log.discard([Tombstone(discarded.id, "messages")])

        assert log.find(ids) == kept
        assert log.known([erased.id, kept[0].id, "unheard of"]) == {erased.id, kept[0].id}


def test_events_outlive_the_process_in_order_and_unchanged(open_log):
    events = [message(text) for text in ("one", "二 🐈", "nul\0")]
    with open_log() as log:
        log.append(events)

    with open_log() as log:
        assert [record.event for record in log.scan(MESSAGES, {})] == events


def test_a_repeated_id_is_one_event(open_log):
    with open_log() as log:
        log.append([message("first", id="a")])
        log.append([message("first", id="a"), message("old", origin="import")])

        assert texts(log.scan(MESSAGES, {})) == ["first"]
        assert log.count(MESSAGES, {}) == log.count(HISTORY, {}) == 1


def test_a_subscription_is_woken_and_a_group_goes_on_from_its_commit(open_log):
    woken = []
    with open_log() as log:
        subscription = log.subscribe([MESSAGES], "group", lambda: woken.append(True))
        log.append([message(text) for text in "abc"])
        first = take(subscription, 2)
        log.append([], Progress("group", offsets_after(first)))
        subscription.close()

        with closing(log.subscribe([MESSAGES], "group", lambda: None)) as again:
            assert (texts(first), texts(take(again, 1))) == (["a", "b"], ["c"])
        assert woken


def test_watchers_hear_short_lived_events(open_log):
    partial = message("hi").causes(Partial(reply_id="r", source="test", text="He"))
    heard = []
    with open_log() as log, log.watch(heard.append):
        log.append([partial])

        assert eventually(lambda: heard) == [partial]
        assert texts(log.scan(PARTIALS, {})) == ["He"]


def test_an_erased_event_is_gone(open_log):
    secret = message("secret")
    with open_log() as log:
        log.append([secret, message("other")])

        assert log.erase([Tombstone(secret.id, "messages")])
        assert texts(log.scan(MESSAGES, {})) == ["other"]


def test_an_append_counts_and_announces_only_what_is_new(open_log):
    one, two, heard = message("one"), message("two"), []
    with open_log() as log, log.watch(heard.append):
        assert [log.append([one, one]), log.append([one, two]), log.append([two])] == [1, 1, 0]
        assert heard == [one, two]


def test_an_erased_id_cannot_come_back(open_log):
    secret, early = message("secret"), message("erased before it came")
    with open_log() as log:
        log.append([secret])
        log.erase([Tombstone(event.id, "messages") for event in (secret, early)])

    with open_log() as log:
        assert log.append([secret, early]) == 0
        assert log.count(MESSAGES, {}) == 0


def test_a_reader_of_every_kept_event_reaches_the_ends(open_log):
    events = [message(f"{n}", user=f"user{n % 5}") for n in range(20)]
    with open_log() as log:
        log.append(events)
        log.erase([Tombstone(events[-1].id, "messages")])
        with closing(log.subscribe([MESSAGES], {}, lambda: None)) as subscription:
            most, last = take(subscription, 18), take(subscription, 1)

            assert subscription.poll(10) == []
        assert not reached(offsets_after(most), log.ends([MESSAGES]))
        assert reached(offsets_after(most + last), log.ends([MESSAGES]))
        assert texts(log.scan(MESSAGES, offsets_after(most))) == texts(last)
        for key in {event.key for event in events}:
            in_order = [event for event in events[:-1] if event.key == key]
            assert [r.event for r in most + last if r.event.key == key] == in_order
