import numpy as np
from PIL import Image

from hexflow.features.vision.capture.frames import MotionFilter
from hexflow.schemas.sight import shot_event

NOISE = np.random.default_rng(0)


def sent(place, seconds=6, rate=30):
    motion_filter, times = MotionFilter(), []
    for now in np.arange(0, seconds, 1 / rate):
        if motion_filter.is_due(now):
            pixels = NOISE.integers(90, 110, (240, 320, 3), np.uint8)
            pixels[100:130, place(now) : place(now) + 30] = 200
            times += [now] * bool(motion_filter.frame(Image.fromarray(pixels), now))
    return np.array(times)


def test_a_noisy_still_room_gives_few_frames_but_never_none():
    gaps = np.diff(sent(lambda now: 50))[-2:]

    assert gaps.min() >= 1 and gaps.max() < 5


def test_motion_brings_seven_frames_a_second_at_once():
    times = sent(lambda now: 50 + int(max(0, now - 3) * 60))

    assert 19 <= sum(times > 3) <= 22


def test_the_busiest_picture_stays_under_a_megabyte():
    picture = Image.fromarray(NOISE.integers(0, 256, (1500, 1500, 3), np.uint8))

    assert len(shot_event(MotionFilter().frame(picture, 0, "a look")).as_json()) < 750_000
