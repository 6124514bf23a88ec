"""A reply's head start on the other flows."""

import time
from types import SimpleNamespace

from hexflow.schemas.topics import HISTORY, MESSAGES
from hexflow.sinks.memory import MemorySink
from hexflow.stream import feed
from tests.harness import message, soon


async def test_it_ends_once_something_waits_for_the_store(hex, monkeypatch):
    await hex.settle()
    # With this clock a head start begins at the next message, and never runs out.
    later = time.monotonic() + 3600
    monkeypatch.setattr(feed, "time", SimpleNamespace(monotonic=lambda: later))
    await hex.submit(said := message("Nice weather.", addressed=False))
    await soon(lambda: hex.events("readings"))

    await hex.engine.hub.caught_up(MESSAGES)

    assert hex.engine.store.rows("SELECT id FROM messages") == [(said.id,)]


async def test_an_import_goes_in_small_batches_while_someone_talks(hex, monkeypatch):
    sizes, write = [], MemorySink.write

    def counted(sink, records):
        sizes.append(sum(record.partition.topic == HISTORY.name for record in records))
        write(sink, records)

    async def largest_batch(name):
        sizes.clear()
        await hex.submit(*(message(f"{name} {n}", origin="import") for n in range(60)))
        await hex.engine.stored(HISTORY)
        return max(sizes)

    monkeypatch.setattr(MemorySink, "write", counted)

    assert await largest_batch("Before") == 60
    await hex.ask("Hello.")
    assert await largest_batch("Meanwhile") == 10
