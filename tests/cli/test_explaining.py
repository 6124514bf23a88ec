import json
import re
from pathlib import Path

import pytest
from fastapi import HTTPException

from hexflow.api.rate_limit import RateLimiter
from hexflow.language import statements
from hexflow.schemas.topics import TOPICS
from tests.fakes.llm_server import Status
from tests.harness import Household
from tests.tasks import script_task


def test_why_and_filters_work_on_the_replayed_sample(home, llm, tmp_path):
    home.run("replay", "--sample", "--into", tmp_path / "demo")
    demo = Household(tmp_path / "demo", llm.url)

    tree = demo.run("why").stdout
    found = demo.json(
        "topics", "dump", "messages", "--since", "2026-03-05", "--key", "den", "--text", "DOG"
    )

    assert 'Ann said "What music do I love?"' in tree
    assert re.search(r"\d\.\d\d \w+ 2026-03-10 Ann: .*doom metal", tree)
    assert "first token" in tree
    assert [event["data"]["user"] for event in found] == ["Bo"]
    assert demo.json("why", found[0]["id"])[0]["text"] == "Poor thing. Has it met you?"
    assert "No reply" in demo.run("why", "nope", status=1).stderr


def test_flows_draws_the_real_steps(home):
    graph = home.run("flows").stdout

    assert graph.startswith("flowchart")
    assert 'topic.messages(["messages"]) --> understand.read' in graph
    assert "understand.as_reading --> understand.write_readings" in graph
    assert 'understand.write_readings --> topic.readings(["readings"])' in graph
    assert 'topic.readings(["readings"]) --> respond.is_hers' in graph
    assert 'commands --> topic.messages(["messages"])' in graph
    written = set(re.findall(r"--> topic\.(\S+)\(", graph))
    assert written == {topic.name for topic in TOPICS}


def test_a_refused_message_is_answered_on_a_retry_and_stored_once(home, llm):
    llm.script(Status(400), "Second time lucky.")
    home.run("chat", input="I live in Oslo.\n", status=1)
    (letter,) = home.json("dead-letters", "list")

    home.run("dead-letters", "retry", letter["id"])

    assert home.json("dead-letters", "list") == []
    assert [event["data"]["text"] for event in home.events("replies")] == ["Second time lucky."]
    assert len(home.events("messages")) == len(home.json("facts")) == 1


async def test_a_letter_stays_until_its_step_succeeds(hex, monkeypatch):
    async def retry():
        return [result["failure"] for result in await hex.call("retry", ids=None)]

    with monkeypatch.context() as patch:
        patch.setattr(statements, "read_claims", lambda text, at: 1 / 0)
        await hex.hear("I live in Oslo.")
        assert "ZeroDivisionError" in (await retry())[0]

    assert await retry() == [None]
    assert (hex.events("dead-letters"), len(hex.events("facts"))) == ([], 1)


def test_metrics_count_a_reply_and_hold_all_that_the_dashboard_draws(home):
    dashboard = json.loads((Path(__file__).parents[2] / "infra/grafana/hexflow.json").read_text())
    queries = " ".join(panel["targets"][0]["expr"] for panel in dashboard["panels"])
    with home.serving() as api:
        home.chat("Hello", user="Wilhelmina")

        page = api.get("/metrics").text
        assert api.get("/metrics", headers={"Authorization": ""}).status_code == 401

    assert 'hexflow_events_total{topic="messages"} 1.0' in page
    assert 'hexflow_reply_stage_seconds_count{stage="first_token"} 1.0' in page
    assert [name for name in re.findall(r"hexflow_\w+", queries) if name not in page] == []
    assert "Wilhelmina" not in page


def test_one_person_past_the_rate_gets_429_and_others_do_not(home):
    home.env["HEXFLOW_API__MESSAGES_PER_MINUTE"] = "2"
    with home.serving() as api:
        answers = [
            api.post("/api/messages", json={"id": n, "user": user, "text": "Hi"})
            for n, user in enumerate(["Ann", "Ann", "Ann", "Bo"])
        ]

    assert [answer.status_code for answer in answers] == [202, 202, 429, 202]
    assert 0 < int(answers[2].headers["Retry-After"]) <= 30


def test_the_allowance_comes_back_with_time():
    now = [0.0]
    rates = RateLimiter(2, lambda: now[0])
    rates.admit("Ann"), rates.admit("Ann")
    with pytest.raises(HTTPException):
        rates.admit("Ann")

    now[0] = 30
    rates.admit("Ann")
    with pytest.raises(HTTPException):
        rates.admit("Ann")


def test_why_shows_each_step_of_a_task(home, llm):
    script_task(llm, ("arithmetic", {"expression": "17 * 23"}))
    home.chat("Work out 17 boxes of 23")

    shown = home.run("why").stdout

    assert "planned: do it (arithmetic)" in shown and "round 1 gave: 391" in shown


def test_why_prints_the_prompt_and_says_when_an_erasure_has_changed_it(home, llm):
    home.chat("My locker word is marmalade.", "Nice day", "Tell me a joke")

    (whole,) = home.json("why", "--prompt")
    home.run("forget", "marmalade", "--yes")
    shown = home.run("why", "--prompt").stdout

    assert whole["prompt"] == llm.replies[-1]["messages"] and whole["prompt_is_exact"]
    assert "An erasure has changed" in shown and "Nice day" in shown and "marmalade" not in shown
