"""Hexflow's side of `overhead.py`: the whole engine, with the device's line and player."""

import asyncio
import sys
import tempfile
import time
from datetime import UTC
from pathlib import Path

from benchmarks.voice.rig import MOMENT, Rig
from benchmarks.voice.services import RATE
from hexflow.features.voice.devices.line import AudioLine, Participant
from hexflow.features.voice.devices.player import Player
from hexflow.features.voice.devices.samples import from_pcm
from hexflow.features.voice.models import VoiceModels
from hexflow.schemas.voice import Sound, Turn
from tests.harness import InProcess


async def main(rig, folder):
    sys.setswitchinterval(0.0005)
    hex = InProcess(folder, rig.url)
    await hex.start(
        voice={"hearing_url": rig.url, "speaking_url": rig.url},
        mind={"monologue": False, "beliefs": False},
    )
    await hex.engine.part(VoiceModels).ready("")
    await hex.ask("Hello.")
    caller = Participant("owner", "owner", UTC, "")
    line, player = AudioLine(caller), Player(RATE)

    def hand_over(event):
        if isinstance(event.data, Sound | Turn):
            player.take(event.data)
        if isinstance(event.data, Sound):
            rig.handed.append(time.monotonic())

    def exchange(pcm):
        played, reports = player.play(int(RATE * MOMENT))
        if played.any():
            rig.sounding.append(time.monotonic() + MOMENT)
        line.pace(in_a_turn=player.in_a_turn)
        if events := [*map(caller.report, reports), *line.hear(from_pcm(pcm))]:
            hex.engine.log.append(events)

    with hex.engine.log.watch(hand_over):
        await asyncio.to_thread(rig.run, exchange)
    await hex.stop()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(main(Rig(), Path(scratch)))
