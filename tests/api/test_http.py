import json
import resource
import signal
import socket

import openai
import pytest

from tests.fakes.llm_server import Hang, ScriptedLlm, Status
from tests.harness import TOKEN, Household, reply_to


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    with ScriptedLlm() as llm:
        home = Household(tmp_path_factory.mktemp("http"), llm.url)
        with home.serving() as api:
            api.llm, api.home = llm, home
            yield api


@pytest.fixture
def client(served):
    with openai.OpenAI(base_url=f"{served.base_url}/v1", api_key=TOKEN) as client:
        yield client


@pytest.mark.parametrize(
    "route",
    ["POST /api/messages", "GET /api/recall", "GET /v1/models", "POST /v1/chat/completions"],
)
@pytest.mark.parametrize("header", ["", "Bearer wrong", TOKEN])
def test_all_but_health_needs_the_token(served, route, header):
    assert served.request(*route.split(), headers={"Authorization": header}).status_code == 401
    assert served.get("/healthz", headers={"Authorization": ""}).json()["parts"]["flows"] == "ok"


def test_a_posted_message_is_answered_once_and_can_be_recalled(served):
    body = {"id": 7, "user": "Zoë", "text": "The heron is back", "conversation": "pond"}
    body["time"] = "2026-03-02T10:00:00+02:00"

    first, again = (served.post("/api/messages", json=body) for _ in range(2))

    assert (first.status_code, first.json()) == (202, again.json())
    assert reply_to(served, first.json()["id"])["data"]["text"] == "Hmph."
    (hit,) = served.get(
        "/api/recall", params={"q": "heron", "conversation": "pond", "kind": "", "k": ""}
    ).json()["hits"]
    assert (hit["source_id"], hit["text"], hit["time"]) == ("7", body["text"], body["time"])


def test_odd_characters_do_no_harm(served):
    body = {"id": "odd\ud800", "user": "\udfff", "text": "🐈 绿茶 \x00\x1b[2J \ud83d"}

    posted = served.post("/api/messages", content=json.dumps(body))

    assert reply_to(served, posted.json()["id"])["data"]["outcome"] == "answered"
    assert served.home.events("messages")[-1]["data"]["text"] == "🐈 绿茶 \x00\x1b[2J \ufffd"


@pytest.mark.parametrize(
    ("content", "status", "words"),
    [
        ("{", 400, "not valid JSON"),
        ("[" * 100_000, 400, "not valid JSON"),
        (b"\xff\xfe\xfd", 400, "not valid JSON"),
        ("[]", 400, "JSON object"),
        ('{"id": "a", "user": "b"}', 400, "text: Field required"),
        ('{"id": "a", "user": "b", "text": " "}', 400, "text: it is empty"),
        ('{"id": "a", "user": "b", "text": "c", "time": "soon"}', 400, "time"),
        ('{"id": "a", "user": "b", "text": "c", "conversation": "private:owner"}', 400, "private:"),
        (json.dumps({"id": "a", "user": "b", "text": "x" * 32_001}), 413, "32,000"),
        ("x" * 3_000_000, 413, "1 MB"),
        (json.dumps({"text": "attachments", "id": "a", "user": "b", "x": "x" * 10**6}), 413, "MB"),
        (json.dumps({"attachments": [], "id": "a", "user": "b", "x": "x" * 10**6}), 413, "1 MB"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_input_gets_one_clear_line(served, content, status, words):
    answer = served.post("/api/messages", content=content)

    assert answer.status_code == status
    assert words in answer.json()["error"]["message"]


def test_the_openai_package_can_talk_to_her(served, client):
    served.llm.script(["[smug] Oh, ", "it's you."], ["<think>x</think>Still ", "here."])
    asked = {"model": "hex", "user": "Ann", "messages": [{"role": "user", "content": "Hi"}]}

    whole = client.chat.completions.create(**asked)
    chunks = list(client.chat.completions.create(**asked, stream=True))

    assert [model.id for model in client.models.list()] == ["hex"]
    assert whole.choices[0].message.content == "Oh, it's you."
    assert [chunk.choices[0].delta.content for chunk in chunks] == ["Still", " here.", None]
    assert chunks[-1].choices[0].finish_reason == "stop"
    assert served.home.events("messages")[-1]["data"]["user"] == "Ann"


def test_a_refusal_reaches_the_openai_package_and_is_not_sent_again(served, client):
    served.llm.script(Status(401))
    before = len(served.llm.replies)

    with pytest.raises(openai.APIStatusError, match="401"):
        client.chat.completions.create(model="hex", messages=[{"role": "user", "content": "Hi"}])

    assert len(served.llm.replies) == before + 1


def test_a_taken_port_gets_one_line(home):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        home.env["HEXFLOW_API__PORT"] = str(taken.getsockname()[1])

        (line,) = home.run("run", status=1).stderr.splitlines()

    assert "already in use" in line


def test_sigterm_stops_it_cleanly_and_no_secret_was_printed(home):
    home.env["HEXFLOW_LLM__API_KEY"] = "sk-hunter2"
    with home.serving() as api:
        api.post("/api/messages", json={"id": "a", "user": "Ann", "text": "marmalade"})
        api.process.send_signal(signal.SIGTERM)
        printed = "".join(api.process.communicate())

    assert api.process.returncode == 0
    assert not any(secret in printed for secret in ("hunter2", TOKEN, "marmalade", "Traceback"))
    assert home.json("state")[0]["messages"] == 1


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux's prlimit")
def test_on_a_full_disk_nothing_is_acknowledged_and_nothing_is_lost(home):
    def post(number):
        body = {"id": number, "user": "Ann", "text": f"word {number} " * 500}
        return api.post("/api/messages", json=body)

    unlimited = resource.RLIM_INFINITY
    with home.serving() as api:
        resource.prlimit(api.process.pid, resource.RLIMIT_FSIZE, (400_000, unlimited))
        answers = [post(number) for number in range(60)]
        assert api.get("/healthz").status_code == 503
        resource.prlimit(api.process.pid, resource.RLIMIT_FSIZE, (unlimited, unlimited))
        accepted = [answer.json()["id"] for answer in [*answers, post(60)] if answer.is_success]
        for message_id in accepted:
            reply_to(api, message_id)

    assert {answer.status_code for answer in answers} == {202, 507}
    assert [event["id"] for event in home.events("messages")] == accepted


def test_the_owner_by_name_is_the_owner_and_hanging_up_stops_her(served, client):
    served.llm.script(["Once upon", Hang()])
    turn = {"role": "user", "content": "A story"}

    with client.chat.completions.create(
        model="hex", user="owner", messages=[turn], stream=True
    ) as s:
        next(s)

    asked = served.home.events("messages")[-1]
    assert asked["key"] == "private:owner"
    assert reply_to(served, asked["id"])["data"]["outcome"] == "interrupted"
