"""Faults other than SIGKILL, as a user meets them."""

import asyncio
import signal
from datetime import UTC, datetime, timedelta

import pytest
from fastapi import HTTPException

from hexflow.api.backlog import Backlog
from hexflow.errors import StorageError
from hexflow.log.interface import Partition
from hexflow.reply import call
from tests.fakes.llm_server import Die, Hang
from tests.harness import eventually, message, prompt_text


def post(api, id, user):
    return api.post("/api/messages", json={"id": id, "user": user, "text": "Hello"})


def test_sigterm_ends_a_hanging_reply_and_the_next_start_gives_it_whole(home, llm):
    llm.script(["Half", Hang()], ["Ha", Die()], "Whole.")
    with home.serving() as api:
        post(api, "a", "Ann")
        llm.wait_for(lambda: llm.replies)
        api.process.send_signal(signal.SIGTERM)
        assert api.process.wait() == 0

    with home.serving():
        replies = eventually(lambda: home.events("replies"))

    assert [reply["data"]["text"] for reply in replies] == ["Whole."]


async def test_a_stop_does_not_wait_for_a_thread_that_waits_for_the_store(hex):
    wait = hex.engine.store.wait_for
    waiting = asyncio.ensure_future(
        asyncio.to_thread(wait, lambda: {Partition("messages"): 1}, timeout=600)
    )

    await hex.restart()

    with pytest.raises(StorageError):
        await waiting


def test_a_full_backlog_turns_away_those_who_are_in_it_first(home, llm):
    home.env["HEXFLOW_API__MOST_WAITING"] = "2"
    llm.default = Hang()
    with home.serving() as api:
        users = ["Ann", "Ann", "Ann", "Bo", "Bo", "Cy", "Di"]
        answers = [post(api, number, user) for number, user in enumerate(users)]
        llm.default = "Hmph."
        llm.stop()
        llm.start()
        eventually(lambda: post(api, "later", "Di").status_code == 202)

    assert [answer.status_code for answer in answers] == [202, 202, 429, 202, 429, 202, 429]
    assert "Retry-After" in answers[2].headers


async def test_the_backlog_is_counted_at_the_start_and_then_only_when_it_may_be_full():
    counts, now = [{"Ann": 1}, {"Ann": 3}, {}], [0]

    async def count():
        return counts.pop(0)

    backlog = Backlog(3, count, lambda: now[0])
    for now[0] in (0, 10):
        await backlog.admit("Ann")
    assert len(counts) == 2
    for now[0] in (20, 20.5):
        with pytest.raises(HTTPException):
            await backlog.admit("Ann")
    now[0] = 30
    await backlog.admit("Ann")

    assert counts == []


async def test_after_the_clock_is_set_back_her_window_keeps_its_order(hex, llm, monkeypatch):
    class Fast(datetime):
        @classmethod
        def now(cls, zone=None):
            return datetime.now(zone) + timedelta(days=1)

    with monkeypatch.context() as patch:
        patch.setattr(call, "datetime", Fast)
        await hex.ask("First line", on=Fast.now(UTC).isoformat())
    await hex.ask("Second line")
    await hex.restart()
    await hex.ask("Third line")

    turns = [turn["content"] for turn in llm.replies[-1]["messages"] if turn["role"] == "user"]
    assert [turn.split()[-2] for turn in turns[-3:]] == ["First", "Second", "Third"]


async def test_a_flood_does_not_keep_a_newcomer_waiting_until_it_is_answered(hex, llm):
    await hex.restart(llm={"parallel": 1})
    flood = [message(f"Line {number}", user="Loud") for number in range(160)]

    await hex.submit(*flood[:40], message("Excuse me", user="Shy"), *flood[40:])
    await asyncio.to_thread(llm.wait_for, lambda: len(llm.replies) >= 11)

    assert any("Excuse me" in prompt_text(sent) for sent in llm.replies[:10])
