"""Scores and times her eyes, beside the same models run plainly on every frame.

uv run python -m benchmarks.sight FOLDER

FOLDER holds hands/LABEL/*.jpg, where `like` is a thumbs-up, and head/ with head_nodding.mp4,
head_turning.mp4 and head_stationary.mp4.
"""

import argparse
import os
import time
from collections import Counter
from contextlib import closing
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from hexflow.features.vision.camera.expression import likeliest, load_reader
from hexflow.features.vision.camera.eyes import Eyes
from hexflow.features.vision.camera.files import frames, view_frames
from hexflow.features.vision.camera.finders import Finders
from hexflow.features.vision.camera.models import find_models
from hexflow.home.settings import SightSettings

VIDEOS = {"nodding": ["nod"], "turning": ["head_shake"], "stationary": []}
VARIANTS = {
    "as given": lambda image: image,
    "mirrored, turned 15 degrees": lambda image: ImageOps.mirror(image).rotate(15, Image.BILINEAR),
}


def thumbs(eyes: Eyes, plain: Finders, folder: Path) -> None:
    for variant, change in VARIANTS.items():
        counts, expressions = Counter(), Counter()
        for path in sorted(folder.glob("*/*.jpg")):
            rgb = np.asarray(change(Image.open(path).convert("RGB")))
            like = path.parent.name == "like"
            seen, hs = eyes.study(rgb).observations, plain.hands(rgb)
            counts["all", like] += 1
            counts["ours", like] += any(o.value == "thumbs_up" for o in seen)
            counts["one view", like] += any(hand.is_thumbs_up for hand in hs)
            counts["thumb highest", like] += any(hand.points[:, 1].argmin() == 4 for hand in hs)
            expressions.update(o.value for o in seen if o.kind == "expression")
        for way in ("ours", "one view", "thumb highest"):
            print(
                f"{variant}, {way}: {counts[way, True]} of {counts['all', True]} thumbs-ups, "
                f"{counts[way, False]} false alarms in {counts['all', False]}"
            )
        print(f"{variant}, expressions of the unlabelled faces: {dict(expressions)}")


def heads(eyes: Eyes, plain: Finders, read, folder: Path) -> None:
    ours, baseline, seconds = [], [], 0.0
    for name, wanted in VIDEOS.items():
        with (folder / f"head_{name}.mp4").open("rb") as file:
            video = list(frames(file))
        eyes.reset()
        changes = 0
        for at, rgb in video:
            start = time.process_time()
            changes += sum(o.kind == "expression" for o in eyes.see(rgb, at).observations)
            ours.append(time.process_time() - start)
        seconds += video[-1][0]
        raw = []
        for _, rgb in video[::15]:
            start = time.process_time()
            plain.hands(rgb)
            raw += [likeliest(read(rgb, face))[0]] if (face := plain.face(rgb)) else []
            baseline.append(time.process_time() - start)
        flips = 1 + sum(np.array(raw[1:]) != np.array(raw[:-1]))
        print(f"{name}: {changes} expressions reported; unsmoothed, {flips}")
        for step, mirror in ((1, 1), (3, -1), (6, 1)):
            timed = ((at, np.ascontiguousarray(rgb[:, ::mirror])) for at, rgb in video[::step])
            got = [o.value for _, o in view_frames(eyes, timed).events if o.kind == "gesture"]
            how = f"{30 // step} a second{', mirrored' if mirror < 0 else ''}"
            print(f"  {how}: {got}, {'right' if got == wanted else 'WRONG'}")
    for way, times in (("ours", ours), ("all models on every frame", baseline)):
        share = np.mean(times) * len(ours) / seconds / (os.cpu_count() or 1)
        print(
            f"{way}: {np.mean(times) * 1000:.1f} ms of processor time a frame, "
            f"{np.percentile(times, 99) * 1000:.0f} at p99; {share:.1%} of this machine"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    models = find_models(None, print)
    print(f"Expression model: {models.expression.name}")
    with closing(Eyes(SightSettings(), print)) as eyes, closing(Finders(models)) as plain:
        heads(eyes, plain, load_reader(models.expression), folder / "head")
        thumbs(eyes, plain, folder / "hands")


if __name__ == "__main__":
    main()
