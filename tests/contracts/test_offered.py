import httpx
import websockets

from hexflow.runtime.serving import serving
from tests.contracts.offered import documented, offered, pinned
from tests.harness import TOKEN


def test_nothing_that_the_docs_showed_is_taken_away():
    assert sorted(pinned() - offered()) == []


def test_all_that_the_docs_show_is_pinned():
    assert sorted(documented() - pinned()) == [], "Run `python -m tests.contracts.offered`."


async def test_the_server_has_every_pinned_route(hex):
    routes = [line.split()[1:] for line in pinned() if line.startswith("route ")]
    headers = {"Authorization": f"Bearer {TOKEN}"}
    await hex.restart(api={"port": 0, "token": TOKEN})
    reply = await hex.ask("Hello")

    async with serving(hex.engine), httpx.AsyncClient(headers=headers) as client:
        for method, path in routes:
            url = hex.engine.url + path.format(
                id=reply.id if "/replies/" in path else reply.caused_by[0]
            )
            if method == "WebSocket":
                async with websockets.connect(f"ws{url[4:]}", additional_headers=headers) as socket:
                    assert socket.response.status_code == 101
            else:
                assert (await client.request(method, url)).status_code in (200, 400), path
        assert (await client.get(f"{hex.engine.url}/api/absent")).status_code == 404
