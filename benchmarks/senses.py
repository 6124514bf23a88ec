"""What the camera and the screen cost together, and what they add to a reply's first token.

uv run python -m benchmarks.senses VIDEO [--seconds 20]

VIDEO shows a moving face, and is looped at 640x480. Its first frame, with a sensor's noise, is the
still room. The screen is a window under Xvfb. The model is scripted and instant, so a first token
is Hexflow's own time. The cost is the processor time of the engine and both capture processes.
"""

import argparse
import itertools
import os
import statistics
import tempfile
import time
from collections import Counter
from contextlib import ExitStack, closing
from pathlib import Path

import cv2
import numpy as np
import psutil
from PIL import Image, ImageOps

from hexflow.home.folder import Home
from hexflow.runtime.session import Session
from tests.display import Display
from tests.fakes.llm_server import ScriptedLlm
from tests.harness import Household, eventually, message

SIZE, RATE, SETTLING, REPLIES = (640, 480), 30, 6, 15


def film(video, folder, seconds):
    source, pictures = cv2.VideoCapture(str(video)), []
    while (read := source.read())[0]:
        pictures.append(np.asarray(ImageOps.pad(Image.fromarray(read[1]), SIZE)))
    noise = np.random.default_rng(0)
    noisy = [cv2.add(pictures[0], noise.integers(0, 10, pictures[0].shape, "u1")) for _ in range(7)]
    for name, loop in (("still", noisy), ("moving", pictures + pictures[::-1])):
        out = cv2.VideoWriter(
            str(folder / f"{name}.mp4"), cv2.VideoWriter.fourcc(*"mp4v"), RATE, SIZE
        )
        for picture in itertools.islice(itertools.cycle(loop), seconds * RATE):
            out.write(picture)
        out.release()


def share(processes, seconds):
    """For each process, its percentage of all cores."""

    def used():
        return np.array([sum(process.cpu_times()[:2]) for process in processes])

    before = used()
    time.sleep(seconds)
    return (used() - before) / seconds / psutil.cpu_count() * 100


def first_token(engine):
    said, start = message("How was your day?").as_dict(), time.perf_counter()
    times = [time.perf_counter() for _ in engine.stream("converse", message=said, patience=None)]
    time.sleep(0.33)
    return (times[0] - start) * 1000


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("video", type=Path)
    parser.add_argument("--seconds", type=int, default=20)
    options = parser.parse_args()
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        film(options.video, folder, options.seconds + 2 * SETTLING + REPLIES + 10)
        display = stack.enter_context(closing(Display(folder)))
        display.open("Code", "main.py - Visual Studio Code")
        os.environ |= {"DISPLAY": display.name}
        os.environ["PYTHON_KEYRING_BACKEND"] = "keyring.backends.fail.Keyring"
        home = Household(folder / "home", stack.enter_context(ScriptedLlm()).url)
        home.env["HEXFLOW_FACTS__LLM_SHARE"] = "0"
        api = stack.enter_context(home.serving())
        engine = stack.enter_context(Session("benchmark", print, Home.at(home.path)))
        host = psutil.Process(api.process.pid)
        first_token(engine)
        print(f"{psutil.cpu_count()} cores, load {psutil.getloadavg()[0]:.1f}")
        for scene in ("off", "still", "moving"):
            with ExitStack() as sources:
                camera = []
                if scene != "off":
                    engine.ask("switch_sense", sense="screen", on=True)
                    arguments = "senses", "capture", "camera", "--file", folder / f"{scene}.mp4"
                    camera = [psutil.Process(sources.enter_context(home.started(*arguments)).pid)]
                    eventually(
                        lambda: any(
                            e["type"] == "gaze" for e in engine.ask("short_lived", topic="context")
                        ),
                        120,
                    )
                time.sleep(SETTLING)
                shares = share([host, *host.children(), *camera], options.seconds)
                waits = sorted(first_token(engine) for _ in range(REPLIES))
                if scene != "off" and engine.ask("live_senses") != [["camera", "screen"]]:
                    raise SystemExit("A sense ended before its measurement did.")
            print(
                f"{scene:<7}{shares.sum():5.1f}% (engine {shares[0]:.1f}%); first token: median "
                f"{statistics.median(waits):.0f} ms, worst {waits[-1]:.0f} ms",
                flush=True,
            )
        print(dict(Counter(event["data"]["value"] for event in home.events("perception"))))


if __name__ == "__main__":
    main()
