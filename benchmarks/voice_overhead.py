"""What the framework adds to a spoken turn, how soon it stops, and its idling, beside Pipecat.

uv run python -m benchmarks.voice_overhead FOLDER [--pipecat PYTHON]

FOLDER holds speech/ with .flac files. PYTHON has `pipecat-ai[openai,silero]`. Each side is a
process that hears the same track in real time, the second a little later, so that both meet the
same load on the machine and do not answer at the same moment.
"""

import argparse
import itertools
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from benchmarks.hearing import load
from benchmarks.voice_services import Pace, Services
from hexflow.connectors.voice.samples import to_pcm
from hexflow.features.voice.hearing.detector import FRAME, VoiceDetector
from hexflow.features.voice.hearing.passages import frames
from hexflow.features.voice.utterances import END_OF_A_SENTENCE, FIRST_PAUSE, FRAMES_PER_SECOND
from hexflow.schemas.voice import RATE

INSTANT, SLOW, LONG = Pace(), Pace(words=0.4, text=0.2, sound=0.1), Pace(sentence=3)
SILENCE = END_OF_A_SENTENCE / FRAMES_PER_SECOND
PAUSE = FIRST_PAUSE / FRAMES_PER_SECOND
LATER = 1.3
HISS = 20 / 32768


@dataclass(frozen=True)
class Spoken:
    pace: Pace
    onset: float
    end: float


def chances(samples):
    detector = VoiceDetector()
    return np.array([detector.chance(frame) for frame in frames([samples])])


def phrases(folder):
    """Stretches of 1.5 to 4 s between a reader's own pauses, from their first loud sample."""
    for samples in map(load, sorted((folder / "speech").glob("*.flac"))):
        spoken = np.flatnonzero(chances(samples) >= 0.5)
        for run in np.split(spoken, np.flatnonzero(np.diff(spoken) > 2) + 1):
            if 1.5 <= len(run) / FRAMES_PER_SECOND <= 4:
                phrase = samples[max(0, run[0] - 3) * FRAME : (run[-1] + 1) * FRAME]
                yield phrase[np.argmax(np.abs(phrase) > 0.05 * np.abs(phrase).max()) :]
                break


def compose(clips, idle):
    """A quiet room, then every clip at each pace. At the last pace, each falls on her reply."""
    parts, places = [np.zeros((idle + 3) * RATE)], []
    for pace, clip in [(INSTANT, clips[0]), *itertools.product((INSTANT, SLOW, LONG), clips)]:
        places.append((pace, sum(map(len, parts)), len(clip)))
        parts += [clip, np.zeros(int((2.6 if pace == SLOW else 1.9) * RATE))]
    track = np.concatenate(parts)
    track = (track + np.random.default_rng(1).normal(0, HISS, len(track))).astype(np.float32)
    ends = (np.flatnonzero(chances(track) >= 0.35) + 1) * FRAME
    return track, [
        Spoken(pace, start / RATE, ends[ends < start + length + RATE][-1] / RATE)
        for pace, start, length in places
    ]


class Side:
    def __init__(self, stack, python, module, track, turns):
        self.began, self._turns = float("inf"), turns
        self._services = stack.enter_context(Services(self._pace))
        stack.callback(self._services.shutdown)
        self._process = subprocess.Popen(
            [python, "-m", f"benchmarks.{module}", self._services.url, track],
            env=os.environ | {"NO_PROXY": "127.0.0.1", "ORT_DISABLE_TELEMETRY": "1"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        stack.enter_context(self._process)
        stack.callback(self._process.terminate)

    def read(self):
        return self._process.stdout.readline() or sys.exit(f"{self._process.args[2]} failed.")

    def begin(self, at):
        self.began = at
        print(at, file=self._process.stdin, flush=True)

    def _pace(self):
        now = time.monotonic() - self.began
        return next((turn.pace for turn in reversed(self._turns) if turn.onset < now), INSTANT)

    def stages(self, turn, handed):
        """The seconds that neither a service nor the agreed silence accounts for."""
        at, calls = (end := self.began + turn.end), []
        for wanted in ("words", "text", "sound"):
            calls.append(next(c[1:] for c in self._services.calls if c[0] == wanted and c[1] > at))
            at = calls[-1][1]
        words, text, sound = calls
        first = next(moment for moment in handed if moment > at)
        due = max(end + SILENCE, end + PAUSE + words[1] - words[0])
        asking, speaking, playing = text[0] - due, sound[0] - text[1], first - sound[1]
        added = asking + speaking + playing
        return words[0] - end - PAUSE, asking, speaking, playing, added, first - end

    def stopping(self, turn, sounding):
        """Until the end of the last sound before a gap. Nothing, if she was not speaking."""
        onset = self.began + turn.onset
        if any(onset - 0.1 < moment <= onset for moment in sounding):
            pairs = itertools.pairwise([*sounding, float("inf")])
            yield next(last for last, then in pairs if then > max(onset, last + 0.3)) - onset


def show(name, side, turns, idle):
    report = json.loads(side.read())
    print(name)
    for label, pace in (("instant services", INSTANT), ("slow services", SLOW)):
        rows = [side.stages(turn, report["handed"]) for turn in turns[1:] if turn.pace == pace]
        medians = (statistics.median(stage) * 1000 for stage in zip(*rows, strict=True))
        added = [row[-2] * 1000 for row in rows]
        spread = f"(added {min(added):.0f} to {max(added):.0f})"
        print(f"  {label:<18}", *(f"{median:6.0f}" for median in medians), spread)
    over = [turn for turn in turns if turn.pace == LONG][1:]
    stops = [1000 * each for turn in over for each in side.stopping(turn, report["sounding"])]
    print(
        f"  silent {statistics.median(stops):.0f} ms after speech over her begins "
        f"(at worst {max(stops):.0f}, {len(stops)} times)"
    )
    whole, device = np.subtract(report["used"][idle + 2], report["used"][2]) / idle
    print(f"  a quiet room: {whole:.1%} of a core, of which {device:.1%} in the device's thread")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--pipecat", metavar="PYTHON", help="the Python of Pipecat's environment")
    parser.add_argument("--clips", type=int, default=10)
    parser.add_argument("--idle", type=int, default=20, metavar="SECONDS")
    chosen = parser.parse_args()
    track, turns = compose([*itertools.islice(phrases(chosen.folder), chosen.clips)], chosen.idle)
    pythons = {"hexflow": sys.executable} | ({"pipecat": chosen.pipecat} if chosen.pipecat else {})
    with ExitStack() as stack:
        path = Path(stack.enter_context(tempfile.TemporaryDirectory())) / "track"
        path.write_bytes(to_pcm(track))
        sides = {n: Side(stack, python, f"voice_{n}", path, turns) for n, python in pythons.items()}
        for side in sides.values():
            side.read()
        for place, side in enumerate(sides.values()):
            side.begin(time.monotonic() + 0.1 + place * LATER)
        print("Median ms added before: transcription, the model (with the former), speech, sound;")
        print("then all that is added, and the whole time from the end of speech to her sound")
        for name, side in sides.items():
            show(name, side, turns, chosen.idle)


if __name__ == "__main__":
    main()
