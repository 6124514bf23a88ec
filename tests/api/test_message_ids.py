"""An id that its sender chose is a repeat or is refused, and never dropped in silence."""

import asyncio
import json

import httpx
import pytest
from websockets.asyncio.client import connect

import hexflow
from hexflow.runtime.serving import serving
from hexflow.schemas.control import Erasure
from tests.harness import TOKEN

HEADERS = {"Authorization": f"Bearer {TOKEN}"}


@pytest.fixture
async def http(hex):
    await hex.restart(api={"port": 0, "token": TOKEN})
    async with (
        serving(hex.engine),
        httpx.AsyncClient(
            base_url=hex.engine.url, headers=HEADERS, trust_env=False, timeout=60
        ) as client,
    ):
        yield client


def post(http, **changes):
    body = {"id": "1", "user": "Ann", "text": "Hi", "conversation": "club"}
    return http.post("/api/messages", json=body | changes)


def texts(hex):
    return [event.data.text for event in hex.events("messages")]


async def test_a_used_id_is_a_repeat_or_a_conflict(hex, http):
    first = await post(http)

    for same in ({}, {"user": "ANN"}, {"time": "2026-01-01T10:00:00Z"}):
        again = await post(http, **same)
        assert (again.status_code, again.json()) == (202, first.json())
    for other in ({"text": "Bye"}, {"user": "Bob"}):
        refused = await post(http, **other)
        assert refused.status_code == 409
        assert "new id" in refused.json()["error"]["message"]
    assert (await post(http, text="Bye", conversation="pub")).status_code == 202
    assert texts(hex) == ["Hi", "Bye"]


async def test_of_several_at_once_only_the_one_that_is_kept_is_acknowledged(hex, http):
    sent = [f"Text {number % 4}" for number in range(8)]

    answers = await asyncio.gather(*(post(http, text=text) for text in sent))

    (kept,) = texts(hex)
    assert [each.status_code for each in answers] == [202 if t == kept else 409 for t in sent]


@pytest.mark.parametrize("topic", ["messages", "replies"])
async def test_whoever_polls_for_an_erased_reply_is_told_to_stop(hex, http, topic):
    path = f"/api/messages/{(await hex.ask('Hi')).caused_by[0]}/reply"
    unanswered = f"/api/messages/{(await hex.hear('Hm')).id}/reply"
    assert (await http.get(path)).status_code == 200

    await hex.engine.hub.erase(Erasure(ids=(hex.events(topic)[0].id,)))

    assert [(await http.get(each)).status_code for each in (path, unanswered)] == [410, 404]


async def test_the_id_of_an_erased_message_is_not_acknowledged(hex, http):
    await hex.engine.hub.erase(Erasure(ids=((await post(http)).json()["id"],)))

    refused = await post(http, text="Something new")

    assert (refused.status_code, "erased" in refused.text) == (409, True)


async def test_the_console_and_the_desktop_say_so_too(hex, http):
    async def send(text):
        return (await http.post("/api/console/chat_send", json={"id": "1", "text": text})).json()

    assert ["error" in await send(text) for text in ("Hi", "Hi", "Bye")] == [False, False, True]
    url = f"{hex.engine.url.replace('http', 'ws')}/api/desktop"
    async with connect(url, additional_headers=HEADERS, proxy=None) as socket:
        await socket.send(json.dumps({"type": "say", "id": "1", "text": "Bye"}))
        while (note := json.loads(await socket.recv()))["type"] not in ("taken", "error"):
            pass
    assert "new id" in note["message"]
    assert texts(hex) == ["Hi"]


async def test_a_plugin_learns_of_a_conflict_and_may_offer_an_erased_message_again(hex):
    told = []
    connection = hexflow.Connection("box", {}, hex.engine.hub, told.append)
    place = {"id": "1", "chat": "jo", "user_id": "jo", "user": "Jo", "is_private": True}
    first = await connection.hear("Hi", **place)

    assert await connection.hear("Hi", **place) == first
    with pytest.raises(hexflow.IdInUse):
        await connection.hear("Bye", **place)
    await hex.engine.hub.erase(Erasure(ids=(first,)))
    assert await connection.hear("Hi", **place) == first
    assert "erased" in told[0]
