import dataclasses
import hashlib
import http.server
import itertools
import json
import os
import threading
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from hexflow.errors import HexflowError
from hexflow.features.vision.camera import models
from hexflow.features.vision.camera.eyes import Eyes
from hexflow.features.vision.camera.files import frames, view, view_frames
from hexflow.features.vision.camera.native_logs import quietly
from hexflow.home.settings import SightSettings

DATA = Path(__file__).parents[5] / "shared" / "data"


@pytest.fixture(scope="module")
def eyes(sight_models):
    if not (DATA / "head").is_dir():
        pytest.skip("needs ../shared/data")
    with closing(Eyes(SightSettings(models=sight_models), print)) as eyes:
        yield eyes


@pytest.mark.parametrize(
    ("name", "gestures"), [("nodding", ["nod"]), ("turning", ["head_shake"]), ("stationary", [])]
)
def test_real_heads(eyes, name, gestures):
    with (DATA / "head" / f"head_{name}.mp4").open("rb") as file:
        seen = view_frames(eyes, itertools.islice(frames(file), 0, 180, 3))

    assert [o.value for _, o in seen.events if o.kind == "gesture"] == gestures


def test_arriving_and_leaving_ignore_a_moment_out_of_view(eyes):
    with (DATA / "head" / "head_stationary.mp4").open("rb") as file:
        there = np.roll(next(frames(file))[1], -160, axis=1)
    empty = np.zeros_like(there)
    eyes.reset()

    scene = [empty] * 2 + [there] * 3 + [empty] * 2 + [there] * 2 + [empty] * 7
    glimpses = [eyes.see(rgb, second) for second, rgb in enumerate(scene)]

    presence = [
        (second, o.value)
        for second, glimpse in enumerate(glimpses)
        for o in glimpse.observations
        if o.kind == "presence"
    ]
    assert presence == [(3, "arrived"), (13, "left")]
    assert glimpses[0].gaze is None
    assert glimpses[3].gaze.x == pytest.approx(0.5, abs=0.15)


def test_a_thumb_held_up_in_a_stream_fires_once(eyes):
    rgb = np.asarray(Image.open(DATA / "hands/like/like_00008.jpg").convert("RGB"))

    assert view_frames(eyes, ((n / 10, rgb) for n in range(30))).gestures == ["thumbs_up"]


@pytest.mark.parametrize("label", ["dislike", "fist", "one"])
def test_other_hands_are_no_thumbs_up(eyes, label):
    assert view(eyes, DATA / "hands" / label / f"{label}_00004.jpg").gestures == []


def test_the_command_goes_on_after_bad_files_and_prints_no_noise(
    eyes, sight_models, home, tmp_path
):
    home.env["HEXFLOW_SIGHT__MODELS"] = sight_models
    like = DATA / "hands/like/like_00002.jpg"
    (tmp_path / "cut.jpg").write_bytes(like.read_bytes()[:2000])
    (tmp_path / "words.mp4").write_text("not a video")
    Image.new("1", (8000, 7000)).save(tmp_path / "huge.png")
    bad = [str(tmp_path / name) for name in ("cut.jpg", "words.mp4", "huge.png", "absent.mp4")]
    out = tmp_path / "out"

    done = home.run("sense", "video", *bad, str(like), "--json", "--annotate", str(out), status=1)

    assert json.loads(done.stdout)["gestures"] == ["thumbs_up"]
    assert done.stderr.splitlines() == [
        f"Cannot look at {bad[0]}: it is damaged, or not a JPEG, PNG, WebP, GIF, BMP, TIFF, "
        "HEIC or AVIF.",
        f"Cannot look at {bad[1]}: it is damaged, or neither a video nor a picture.",
        f"Cannot look at {bad[2]}: it has more than 50 megapixels.",
        f"Cannot look at {bad[3]}: no such file or directory.",
        f"Wrote {out / 'like_00002.seen.png'}.",
    ]
    assert Image.open(out / "like_00002.seen.png").size == Image.open(like).size


def test_a_folder_without_a_model_or_with_a_damaged_one_is_named(tmp_path):
    settings, said = SightSettings(models=str(tmp_path)), []
    with pytest.raises(HexflowError, match="has no blaze_face"):
        Eyes(settings, said.append)

    for file in (models.FACE, models.HANDS):
        (tmp_path / file.path).write_bytes(b"damaged")
    with pytest.raises(HexflowError, match=r"blaze_face.*damaged"):
        Eyes(settings, said.append)
    assert said[0].startswith("She sees no expressions")


def test_only_a_download_with_the_right_checksum_is_kept(tmp_path, monkeypatch):
    class Maker(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.end_headers()
            self.wfile.write(b"weights")

    monkeypatch.setenv("HEXFLOW_MODELS", str(tmp_path))
    with http.server.HTTPServer(("127.0.0.1", 0), Maker) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/model"
        for name, content in (("FACE", b"weights"), ("HANDS", b"other"), ("EXPRESSION", b"")):
            digest = hashlib.sha256(content).hexdigest()
            file = dataclasses.replace(getattr(models, name), url=url, sha256=digest)
            monkeypatch.setattr(models, name, file)
        with pytest.raises(HexflowError, match="wrong checksum"):
            models.find_models(None, print)
        server.shutdown()

    assert [path.name for path in models.cache_folder().iterdir()] == [models.FACE.path]


def test_quiet_passes_on_what_others_write(capfd):
    with quietly():
        os.write(2, b"W0000 00:00:17.7 301 inference.cc:114] Noise.\nThe disk is full.\n")

    assert capfd.readouterr().err == "The disk is full.\n"
