"""A spoken turn and a few seconds of a camera, over their WebSockets, for the real models."""

import itertools
import json
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from hexflow.features.vision.camera.files import frames
from hexflow.features.vision.capture.frames import FRAMES_PER_SECOND
from hexflow.features.voice.devices.samples import resampled, to_pcm
from hexflow.features.voice.speaking.files import PIPER_VOICE, piper_model
from hexflow.features.voice.speaking.piper import Piper
from hexflow.features.voice.speaking.prosody import prosody_of
from hexflow.models.pictures import as_jpeg
from hexflow.schemas.voice import RATE
from tests.harness import TOKEN

VIDEO = Path(__file__).parents[2] / "shared" / "data" / "head" / "head_nodding.mp4"
BEARER = {"Authorization": f"Bearer {TOKEN}"}
PATIENCE = 240


def question():
    piper = Piper(piper_model(PIPER_VOICE, print))
    samples, rate = piper("What is the weather like today?", replace(prosody_of(""), variation=0))
    speech = resampled(samples * (0.6 / abs(samples).max()), int(rate * 0.9), RATE)
    return to_pcm(np.concatenate([speech, np.zeros(2 * RATE, np.float32)]))


def pictures(video, count):
    with video.open("rb") as file:
        shots = itertools.islice(frames(file), 0, 4 * count, 4)
        return [as_jpeg(Image.fromarray(picture), 640) for _, picture in shots]


def call(address, user, pcm):
    """Say it, report her answer as played, and give the messages that she heard."""
    messages = []
    with _connected(f"{address}/api/voice?user={user}") as socket:
        socket.send(pcm)
        while (event := json.loads(socket.recv(PATIENCE)))["type"] != "reply" or not messages:
            if event["type"] == "message":
                messages.append(event)
            elif event["type"] == "speech":
                piece = event["data"]
                report = {"type": "played", "reply_id": piece["reply_id"], "done": piece["last"]}
                socket.send(
                    json.dumps(report | {"characters": piece["start"] + len(piece["text"])})
                )
    return messages


def film(address, jpegs):
    """It ends with a broken picture, at which she hangs up."""
    with _connected(f"{address}/api/sight") as socket, suppress(ConnectionClosed):
        for jpeg in (*jpegs, jpegs[0][:100]):
            socket.send(jpeg)
            time.sleep(1 / FRAMES_PER_SECOND)


def _connected(url):
    socket = connect(
        f"ws://{url}", additional_headers=BEARER, proxy=None, max_size=None, open_timeout=PATIENCE
    )
    if (first := json.loads(socket.recv(PATIENCE)))["type"] != "ready":
        raise RuntimeError(f"{url}: {first}")
    return socket
