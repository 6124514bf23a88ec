"""`hexflow chat --voice`: carries sound between a device and the engine."""

import threading
from collections.abc import Generator, Iterator
from contextlib import closing, nullcontext, suppress
from importlib.util import find_spec
from queue import SimpleQueue
from typing import Any

from hexflow.commands.client import Channel, EngineGone, EngineSession
from hexflow.connectors.terminal.screen import one_line, say
from hexflow.errors import HexflowError
from hexflow.features.voice.devices.interface import TICKS_PER_SECOND, AudioDevice, Tick
from hexflow.features.voice.devices.key import TalkKey
from hexflow.features.voice.devices.line import AudioLine, Participant
from hexflow.features.voice.devices.player import Player
from hexflow.features.voice.devices.screen import Screen
from hexflow.features.voice.devices.waiting import Waiting
from hexflow.schemas.event import Event, Payload, holds
from hexflow.schemas.talk import Delivery, Reply
from hexflow.schemas.topics import event_from_dict
from hexflow.schemas.voice import SOURCE, Sound, Turn

_HANG_UP_SECONDS = 10
_HINTS = {
    None: "Ctrl-C leaves.",
    False: "Press Space to talk. Ctrl-C leaves.",
    True: "Press Space when you have finished.",
}


def require_extra() -> None:
    if not all(map(find_spec, ("av", "pywebrtc_audio", "sounddevice"))):
        raise HexflowError("Voice needs more packages. Run `uv sync --extra voice`.")


class VoiceChat:
    def __init__(
        self,
        link: EngineSession,
        caller: Participant,
        device: AudioDevice,
        key: TalkKey | None = None,
    ) -> None:
        self._link, self._caller, self._device, self._key = link, caller, device, key
        self._screen = Screen(gives_reasons=lambda: not link.is_host)
        self._waiting = Waiting()

    def run(self) -> bool:
        """Until Ctrl-C, or until a recording is answered. False if she declined some of it."""
        with suppress(KeyboardInterrupt), closing(self._moments()) as moments:
            while True:
                with suppress(EngineGone):
                    self._call(moments)
                    break
                self._start_over()
        return self._waiting.all_answered

    def _moments(self) -> Generator[Tick, None, None]:
        """The device stays open from one engine to the next, so what is said meanwhile is heard."""
        with self._screen.showing(), self._key.watched() if self._key else nullcontext():
            yield from self._device.moments()

    def _start_over(self) -> None:
        say("The engine stopped. Reconnecting.")
        # The next engine writes an unfinished reply again, under the same id.
        self._device.player = Player(self._device.player.rate)
        self._screen.start_over()
        self._waiting.start_over()
        # Asking finds the next engine, or starts one here.
        self._link.ask("health")

    def _call(self, moments: Iterator[Tick]) -> None:
        self._voice, self._system = AudioLine(self._caller), AudioLine(self._caller, "system")
        self._news: SimpleQueue[Event[Payload] | Exception] = SimpleQueue()
        lines = [self._voice.name, self._system.name]
        conversation = self._caller.conversation
        channel = self._link.channel("voice_call", conversation=conversation, lines=lines)
        with closing(channel):
            items = channel.items()
            self._screen.name = one_line(next(items)["name"])
            reader = threading.Thread(target=self._read, args=[items], name="voice", daemon=True)
            reader.start()
            try:
                self._talk(channel, moments)
            finally:
                self._hang_up(channel, reader)

    def _talk(self, channel: Channel, moments: Iterator[Tick]) -> None:
        for number, tick in enumerate(moments):
            held = self._key.is_held() if self._key else None
            if held != self._voice.held or not number:
                self._voice.held = held
                self._screen.hint(_HINTS[held])
            self._send(channel, tick)
            self._show(channel)
            if not number % TICKS_PER_SECOND:
                self._screen.senses(*self._link.ask("live_senses"))
            if tick.is_spent and self._waiting.is_over_after(1 / TICKS_PER_SECOND):
                return

    def _read(self, items: Iterator[Any]) -> None:
        """On a thread of its own, so that a slow terminal never delays a pause."""
        try:
            for event in map(event_from_dict, items):
                if isinstance(event.data, Sound | Turn):
                    self._device.player.take(event.data)
                if not holds(event, Sound):
                    self._news.put(event)
        except Exception as error:
            self._news.put(error)

    def _send(self, channel: Channel, tick: Tick) -> None:
        events: list[Event[Payload]] = [*map(self._caller.report, tick.reports)]
        self._voice.pace(in_a_turn=self._device.player.in_a_turn)
        events += self._voice.hear(tick.heard)
        if len(tick.background):
            events += self._system.hear(tick.background)
        if events:
            channel.tell("pass_on", events=[event.as_dict() for event in events])

    def _show(self, channel: Channel) -> None:
        while not self._news.empty():
            event = self._news.get()
            if isinstance(event, Exception):
                raise event
            self._waiting.note(event)
            self._screen.show(event.data)
            if holds(event, Reply):
                channel.tell("submit", events=[event.causes(Delivery(source=SOURCE)).as_dict()])

    def _hang_up(self, channel: Channel, reader: threading.Thread) -> None:
        with suppress(EngineGone):
            channel.tell("pass_on", events=[self._voice.end().as_dict()])
        channel.hang_up()
        reader.join(_HANG_UP_SECONDS)
