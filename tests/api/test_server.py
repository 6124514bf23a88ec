import asyncio

import pytest
from fastapi import FastAPI, WebSocket
from websockets.asyncio.client import connect

from hexflow.api.server import http_server
from hexflow.home.settings import ApiSettings


@pytest.mark.parametrize("turns", range(4))
async def test_the_server_stops_cleanly_at_any_moment_of_a_sockets_closing(turns):
    app = FastAPI()

    @app.websocket("/")
    async def wait(socket: WebSocket):
        await socket.accept()
        await socket.receive()

    async with http_server(app, ApiSettings(port=0)) as url:
        socket = await connect(url.replace("http", "ws"), proxy=None)
        closing = asyncio.create_task(socket.close())
        for _ in range(turns):
            await asyncio.sleep(0)

    await closing
    assert socket.close_code in (1000, 1012)
