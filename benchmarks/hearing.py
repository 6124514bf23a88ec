"""Scores and times the recogniser, beside plain faster-whisper with the same weights.

uv run python -m benchmarks.hearing FOLDER

FOLDER holds speech/ with a transcripts.tsv (file name, words), and noise/ with .ogg files.
"""

import argparse
import itertools
import re
import statistics
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from hexflow.features.voice.hearing import Samples
from hexflow.features.voice.hearing.catalogue import SIZES, fetch_whisper
from hexflow.features.voice.hearing.detector import VoiceDetector
from hexflow.features.voice.hearing.doze import Doze
from hexflow.features.voice.hearing.files import read_audio
from hexflow.features.voice.hearing.manner import Backdrop
from hexflow.features.voice.hearing.passages import frames, has_speech
from hexflow.features.voice.hearing.recogniser import load_recogniser
from hexflow.features.voice.utterances import Segmenter
from hexflow.home.settings import VoiceSettings
from hexflow.schemas.voice import RATE

Transcribe = Callable[[Samples], str]


def words(text: str) -> list[str]:
    return re.sub(r"[^a-z0-9' ]", " ", text.lower()).split()


def errors(truth: list[str], heard: list[str]) -> int:
    row = list(range(len(heard) + 1))
    for word in truth:
        above, row = row, [row[0] + 1]
        for place, other in enumerate(heard):
            row.append(min(above[place + 1] + 1, row[-1] + 1, above[place] + (word != other)))
    return row[-1]


def synthetic_noises() -> Iterator[Samples]:
    """Silence, hiss, a fan, a hum, and buzzes with the resonances of a vowel."""
    times = np.arange(3 * RATE) / RATE
    hiss = np.random.default_rng(0).normal(0, 0.05, len(times))
    fan = np.convolve(hiss, np.ones(40) / 10, "same") * (1 + 0.3 * np.sin(2 * np.pi * 24 * times))
    sounds = [0 * hiss, hiss, fan, 0.1 * np.sin(2 * np.pi * 100 * times)]
    for pitch in (110, 160, 220):
        turns = np.cumsum(pitch * (1 + 0.15 * np.sin(3 * np.pi * times))) / RATE
        overtones = np.arange(1, 25)
        for resonance in (500, 800):
            shares = np.exp(-(((overtones * pitch - resonance) / 200) ** 2))
            shares += 0.4 * np.exp(-(((overtones * pitch - 1500) / 300) ** 2))
            buzz = shares @ np.sin(2 * np.pi * np.outer(overtones, turns))
            sounds.append(0.1 * buzz * np.sin(3 * np.pi * times) ** 2)
    return (sound.astype(np.float32) for sound in sounds)


def slowed(samples: Samples) -> Samples:
    """Lower and slower, cries and engines fool the detector more often."""
    places = np.arange(0, len(samples) - 1, 0.7)[: len(samples)]
    return np.interp(places, np.arange(len(samples)), samples).astype(np.float32)


def plain(size: str) -> Transcribe:
    from faster_whisper import WhisperModel

    model = WhisperModel(str(fetch_whisper(size, print)), "cpu", compute_type="int8", cpu_threads=1)

    def transcribe(samples: Samples) -> str:
        segments, _ = model.transcribe(
            samples, language="en", beam_size=1, temperature=0, vad_filter=True
        )
        return " ".join(segment.text for segment in segments)

    return transcribe


def seconds(transcribe: Transcribe, samples: Samples) -> float:
    began = time.process_time()
    transcribe(samples)
    return time.process_time() - began


def load(path: Path) -> Samples:
    return np.concatenate(list(read_audio(path)))


def onset(chance: Callable[[Samples], float], samples: Samples) -> int | None:
    segmenter = Segmenter()
    began = (n for n, f in enumerate(frames([samples])) if segmenter.push(f, chance(f), None))
    return next(began, None)


def onsets(clips: list[Samples]) -> None:
    """Whether resting the detector misses speech that begins after three seconds of a room."""
    _, hiss, fan, hum, *_ = synthetic_noises()
    for above in (30, 10, 0):
        delays, missed = [], 0
        for clip, room in zip(clips, itertools.cycle((hiss, fan, hum + hiss / 10))):
            mixed = np.tile(room, 2) * (0.003 / room.std())
            speech = clip[: len(room)] * (0.003 * 10 ** (above / 20) / clip.std())
            mixed[len(room) :][: len(speech)] += speech
            always = onset(VoiceDetector().chance, mixed)
            resting = onset(Doze(VoiceDetector().chance).chance, mixed)
            missed += always is not None and resting is None
            delays += [32 * (resting - always)] if always and resting else []
        print(
            f"speech {above} dB above the room: resting misses {missed} of {missed + len(delays)} "
            f"onsets, and is later by {statistics.mean(delays):.0f} ms (at worst {max(delays)})"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--size", choices=SIZES, default="base")
    parser.add_argument("--as-files", action="store_true", help="only as `sense audio` reads")
    parser.add_argument(
        "--onsets", action="store_true", help="only what resting the detector costs"
    )
    chosen = parser.parse_args()
    rows = (chosen.folder / "speech" / "transcripts.tsv").read_text().splitlines()
    clips = [
        (load(chosen.folder / "speech" / name), words(text))
        for name, text in (row.split("\t") for row in rows)
    ]
    if chosen.onsets:
        onsets([samples for samples, _ in clips])
        return
    recorded = [load(path) for path in sorted((chosen.folder / "noise").glob("*.ogg"))]
    noises = {"recorded": recorded, "synthetic": [*synthetic_noises(), *map(slowed, recorded)]}
    for kind, sounds in noises.items():
        print(f"{kind} noises: {len(sounds)}, {sum(map(has_speech, sounds))} fool the detector")

    ours = load_recogniser(VoiceSettings(recogniser=chosen.size), print)
    rivals: dict[str, Transcribe] = (
        {"files": lambda samples: ours.transcribe_stream([samples])}
        if chosen.as_files
        else {"hexflow": ours.transcribe, "plain": plain(chosen.size)}
    )
    for name, transcribe in rivals.items():
        wrong = sum(errors(truth, words(transcribe(samples))) for samples, truth in clips)
        total = sum(len(truth) for _, truth in clips)
        invented = {k: sum(len(words(transcribe(s))) for s in v) for k, v in noises.items()}
        taken = statistics.median(seconds(transcribe, s[: 3 * RATE]) for s, _ in clips[::6])
        print(
            f"{name}: word errors {wrong / total:.1%} ({wrong}/{total}), "
            f"words from noise {invented}, {taken:.2f} s of processor time for 3 s",
            flush=True,
        )

    room = list(frames(recorded))
    detector, backdrop = VoiceDetector(), Backdrop()
    listeners = {"detector": detector.chance, "backdrop": lambda frame: backdrop.hear(frame, False)}
    for name, hear in listeners.items():
        began = time.process_time()
        for frame in room:
            hear(frame)
        print(f"{name}: {(time.process_time() - began) / len(room) * 1e6:.1f} µs a frame")


if __name__ == "__main__":
    main()
