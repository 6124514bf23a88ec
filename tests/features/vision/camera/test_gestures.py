"""Gestures on landmark sequences, made by moving a drawn head and hand."""

import math

import numpy as np
import pytest

from hexflow.features.vision.camera.expression import ExpressionSmoother
from hexflow.features.vision.camera.gestures import HandGestures, HeadGestures, strokes
from hexflow.features.vision.camera.shapes import Face, Hand

HEAD = np.array(
    [(-22, -22, 45), (22, -22, 45), (0, 5, 65), (0, 28, 50), (-50, -10, 0), (50, -10, 0)], float
)


def turned(points, degrees, axes=(0, 1)):
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    points = points.copy()
    points[:, axes] = points[:, axes] @ [[cos, sin], [-sin, cos]]
    return points


def head(yaw=0, pitch=0, roll=0, scale=1, x=0, y=0):
    points = turned(turned(turned(HEAD, -pitch, (1, 2)), yaw, (0, 2)), roll)
    return points[:, :2] * scale + (320 + x, 240 + y)


def hand(shape="open", x=500, y=240, tilt=0):
    thumb = [(-15, -10), (-35, -25), (-55, -30), (-75, -32)]
    if shape == "fist":
        thumb = [(-15, -10), (-28, -28), (-18, -42), (-2, -46)]
    rows = (-60, -85, -102, -116) if shape == "open" else (-60, -75, -58, -45)
    points = [(0, 0), *thumb, *((across, row) for across in (-21, -7, 7, 21) for row in rows)]
    flat = np.array([(*point, 0) for point in points], float)
    return turned(flat, tilt + (90 if shape == "thumb" else 0)) + np.array([x, y, 0])


def swing(t, hertz, seconds):
    return math.sin(2 * math.pi * hertz * (t - 2)) if 2 <= t <= 2 + seconds else 0


def held(t, seconds=2):
    return float(np.interp(t, [2, 2.4, 2 + seconds, 2.4 + seconds], [0, 1, 1, 0]))


def shown(t, shape, seconds=2, **place):
    return [hand(shape, **place)] if 2 <= t <= 2 + seconds else []


def fired(scene, rate, mirrored):
    noise = np.random.default_rng(rate)
    heads, hands, found = HeadGestures(), HandGestures(), []
    for t in np.arange(0, 9, 1 / rate):
        face, raised = scene(t)
        if mirrored:
            face = face[[1, 0, 2, 3, 5, 4]] * (-1, 1) + (640, 0)
            raised = [points * (-1, 1, 1) + (640, 0, 0) for points in raised]
        face = Face(face + noise.normal(0, 0.7, face.shape))
        raised = [Hand(points + noise.normal(0, 0.7, points.shape)) for points in raised]
        found += [(name, t) for name in heads.step(face, t) + hands.step(raised, face, t)]
    return found


GESTURES = [
    ("nod", 3.5, lambda t: (head(pitch=10 * swing(t, 1.4, 1.45)), [])),
    ("nod", 2.7, lambda t: (head(pitch=18 * swing(t, 0.72, 0.7)), [])),
    ("head_shake", 3.5, lambda t: (head(yaw=15 * swing(t, 1.4, 1.45)), [])),
    ("head_shake", 7, lambda t: (head(yaw=25 * swing(t, 1, 5), roll=10), [])),
    ("head_cock", 4, lambda t: (head(roll=22 * held(t)), [])),
    ("lean_forward", 7, lambda t: (head(scale=1 + 0.35 * held(t, 5), y=20 * held(t, 5)), [])),
    ("wave", 4, lambda t: (head(), shown(t, "open", tilt=25 * swing(t, 1.5, 2)))),
    ("wave", 4, lambda t: (head(), shown(t, "open", 5, x=500 + 40 * swing(t, 1.5, 2)))),
    ("hand_raise", 6, lambda t: (head(), shown(t, "open", 4))),
    ("thumbs_up", 5, lambda t: (head(), shown(t, "thumb", 3, y=400, tilt=-25))),
]
NOTHING = {
    "stillness": lambda t: (head(), []),
    "a tilted camera": lambda t: (head(roll=20), []),
    "a look aside": lambda t: (head(yaw=35 * held(t, 1)), []),
    "a look at the keyboard": lambda t: (head(pitch=20 * held(t, 1.5)), []),
    "swaying": lambda t: (head(x=30 * swing(t, 1, 4)), []),
    "bouncing": lambda t: (head(y=20 * swing(t, 1.5, 4)), []),
    "leaning back": lambda t: (head(scale=1 - 0.3 * held(t, 9)), []),
    "a fist": lambda t: (head(), shown(t, "fist")),
    "a thumb down": lambda t: (head(), shown(t, "thumb", tilt=180)),
    "a low open hand": lambda t: (head(), shown(t, "open", y=450)),
    "a hand on the brow": lambda t: (head(), shown(t, "open", x=320, y=260)),
    "a hand that passes": lambda t: (head(), shown(t, "open", 1, x=300 * t - 400)),
}


@pytest.mark.parametrize("rate", [6, 10, 30])
@pytest.mark.parametrize(("name", "end", "scene"), GESTURES)
def test_a_gesture_fires_once_and_in_time(name, end, scene, rate):
    for mirrored in (False, True):
        found = fired(scene, rate, mirrored)

        assert [gesture for gesture, _ in found] == [name]
        assert 2 < found[0][1] <= end + 0.5


@pytest.mark.parametrize("name", ["head_cock", "lean_forward", "hand_raise", "thumbs_up"])
def test_a_held_gesture_needs_only_a_frame_a_second(name):
    scene = next(scene for gesture, _, scene in GESTURES if gesture == name)

    assert [gesture for gesture, _ in fired(scene, 1, False)] == [name]


@pytest.mark.parametrize("scene", NOTHING)
def test_anything_else_gives_nothing(scene):
    for rate, mirrored in ((1, False), (6, True), (10, False), (30, True)):
        assert fired(NOTHING[scene], rate, mirrored) == []


def test_a_gesture_made_again_fires_again():
    found = fired(lambda t: (head(), shown(t % 4, "thumb", 1)), 10, False)

    assert [gesture for gesture, _ in found] == ["thumbs_up", "thumbs_up"]


def test_small_reversals_do_not_split_a_stroke():
    assert strokes([0, 4, 3, 8, 1, 2, 0], least=3) == [8, -8]


def test_an_expression_must_last_to_count():
    neutral, smile = np.array([0.05, 0.9, 0.05]), np.array([0.9, 0.05, 0.05])
    smoothed = ExpressionSmoother()
    faces = [neutral] * 8 + [smile] + [neutral] * 8 + [smile] * 8

    told = [smoothed.step(chances, n / 2) for n, chances in enumerate(faces)]

    assert [change[0] for change in told if change] == ["neutral", "positive"]


def test_a_negative_expression_is_told_once_more_when_it_is_strong():
    smoothed = ExpressionSmoother()

    told = [smoothed.step(np.array([0.05, 0.05, 0.9]), n / 2) for n in range(20)]

    assert [change[1] >= 0.8 for change in told if change] == [False, True]
