"""The machine's microphone and speaker, through PortAudio."""

import sys
from collections import deque
from collections.abc import Generator
from contextlib import ExitStack, closing
from queue import Empty, SimpleQueue
from typing import Any

import numpy as np

from hexflow.errors import HexflowError
from hexflow.features.voice.devices.echo import EchoCanceller, opening_sound
from hexflow.features.voice.devices.interface import Tick
from hexflow.features.voice.devices.player import Player
from hexflow.features.voice.devices.samples import Resampler, Samples, silence
from hexflow.home.settings import VoiceSettings
from hexflow.schemas.voice import RATE, Played

_BLOCKS_PER_SECOND = 50
_BLOCKS_AT_REST = 3
_MOST_WAITING = 10 * _BLOCKS_PER_SECOND
_STALL_SECONDS = 5
_ECHO_SAMPLES = RATE // 2


class SoundDevice:
    """One stream does both, so that what was played lines up with what was heard."""

    def __init__(self, settings: VoiceSettings) -> None:
        self._portaudio = _portaudio()
        self._input = self._find(settings.input, "input", "voice.input")
        self._output = self._find(settings.output, "output", "voice.output")
        self._system = None
        if settings.system_audio:
            self._system = self._find(settings.system_audio, "input", "voice.system_audio")
        self._echo = EchoCanceller() if settings.echo_cancellation else None
        self._exchanged: SimpleQueue[list[Samples]] = SimpleQueue()
        self._blocks: list[Samples] = []
        self._reports: deque[Played] = deque()
        self._background: deque[Samples] = deque(maxlen=_MOST_WAITING)
        self.player = Player(int(self._output["default_samplerate"]))
        self._opening = opening_sound(self.player.rate) if self._echo else silence(0)

    @property
    def names(self) -> tuple[str, str]:
        """Of the microphone and the speaker."""
        return self._input["name"], self._output["name"]

    def moments(self) -> Generator[Tick, None, None]:
        rate = self.player.rate
        resampler = Resampler(rate, RATE, channels=2)
        system = self._system and Resampler(int(self._system["default_samplerate"]), RATE)
        quiet_samples = _ECHO_SAMPLES
        with ExitStack() as streams:
            self._open(streams)
            while True:
                heard, played = resampler.add(self._next())
                quiet_samples = 0 if played.any() else quiet_samples + len(played)
                background = silence(0)
                blocks = _drained(self._background)
                # What the machine plays includes her own voice.
                if system and blocks and quiet_samples > _ECHO_SAMPLES:
                    background = system.add(np.concatenate(blocks)[None])[0]
                if self._echo:
                    heard = self._echo.clean(heard, played)
                yield Tick(heard, _drained(self._reports), background)

    def _next(self) -> Samples:
        try:
            return np.concatenate(self._exchanged.get(timeout=_STALL_SECONDS), axis=1)
        except Empty:
            raise HexflowError(
                "The microphone or the speaker has stopped. Plug it in, and start again."
            ) from None

    def _open(self, streams: ExitStack) -> None:
        portaudio, rate = self._portaudio, self.player.rate
        try:
            both = portaudio.Stream(
                device=(self._input["index"], self._output["index"]),
                samplerate=rate,
                blocksize=rate // _BLOCKS_PER_SECOND,
                channels=1,
                callback=self._exchange,
            )
            streams.enter_context(closing(both)).start()
            if self._system:
                system = portaudio.InputStream(
                    device=self._system["index"],
                    samplerate=self._system["default_samplerate"],
                    blocksize=4096,
                    channels=1,
                    callback=lambda block, *_: self._background.append(block[:, 0].copy()),
                )
                streams.enter_context(closing(system)).start()
        except portaudio.PortAudioError as error:
            raise HexflowError(
                f"A sound device would not open ({error.args[0]}). Close what is using it, or "
                "name others in voice.input and voice.output."
            ) from error

    def _exchange(self, heard: Samples, out: Samples, count: int, *_: object) -> None:
        """PortAudio calls it, and it must never wait."""
        played, reports = self.player.play(count)
        opening, self._opening = self._opening[:count], self._opening[count:]
        played[: len(opening)] += opening
        out[:, 0] = played
        self._reports.extend(reports)
        self._blocks.append(np.array([heard[:, 0], played]))
        # Waking the reader is most of the cost of a quiet room.
        if self.player.in_a_turn or len(self._blocks) >= _BLOCKS_AT_REST:
            if self._exchanged.qsize() < _MOST_WAITING:
                self._exchanged.put(self._blocks)
            self._blocks = []

    def _find(self, name: str | None, kind: str, setting: str) -> Any:
        portaudio = self._portaudio
        fitting = [d for d in portaudio.query_devices() if d[f"max_{kind}_channels"]]
        if not fitting:
            thing = "microphone" if kind == "input" else "speaker"
            raise HexflowError(f"No {thing} was found. Plug one in, and start again.")
        if not name:
            default = portaudio.default.device[kind]
            return next((d for d in fitting if d["index"] == default), fitting[0])
        # Windows lists each device once for each of its sound interfaces; the first will do.
        exact = [d for d in fitting if d["name"].casefold() == name.casefold()]
        if found := exact or [d for d in fitting if name.casefold() in d["name"].casefold()]:
            return found[0]
        names = ", ".join(dict.fromkeys(f'"{device["name"]}"' for device in fitting))
        raise HexflowError(
            f'No sound {kind} is called "{name}". Plug it in, or set {setting} to one of {names}.'
        )


def _portaudio() -> Any:
    try:
        import sounddevice
    except OSError as error:
        remedy = "Debian's libportaudio2" if sys.platform == "linux" else "PortAudio"
        raise HexflowError(f"The PortAudio library is missing. Install {remedy}.") from error
    except Exception as error:
        # Importing it starts PortAudio, and its own class of error is lost with the import.
        raise HexflowError(
            f"The sound system does not answer ({error.args[0]}). Start it, and try again."
        ) from error
    return sounddevice


def _drained(queue: deque[Any]) -> list[Any]:
    return [queue.popleft() for _ in range(len(queue))]
