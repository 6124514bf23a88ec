import numpy as np
import pytest

from hexflow.features.voice.hearing.doze import Doze

TONE = np.sin(2 * np.pi * 600 * np.arange(512) / 16_000).astype(np.float32)


class Room:
    def __init__(self, hiss):
        self.asked, self.answer = [], 0.0
        self.doze = Doze(lambda frame: self.asked.append(frame) or self.answer)
        self._hiss, self._random = hiss, np.random.default_rng(0)

    def hear(self, count, sound=0):
        self.asked.clear()
        frames = self._random.normal(0, self._hiss, (count, 512)).astype(np.float32) + sound
        return [self.doze.chance(frame) for frame in frames]


@pytest.mark.parametrize("hiss", [0, 0.001, 0.05])
def test_a_steady_room_is_not_shown_to_the_detector(hiss):
    room = Room(hiss)
    room.hear(100)

    room.hear(300)

    assert len(room.asked) < 45
    assert room.doze.is_asleep


def test_a_sound_no_louder_than_the_room_wakes_it_at_once_with_what_came_before():
    room = Room(0.01)
    room.hear(100)
    room.answer = 0.9

    assert room.hear(1, 0.01 * TONE) == [0.9]
    assert len(room.asked) == 5


def test_speech_never_becomes_the_room_however_steady():
    room = Room(0.001)
    room.answer = 0.9

    assert set(room.hear(300, 0.1 * TONE)) == {0.9}


def test_a_bang_does_not_leave_her_deaf():
    room = Room(0.001)
    room.hear(100)
    room.hear(2, TONE)
    room.hear(20)
    room.answer = 0.9

    assert room.hear(1, 0.003 * TONE) == [0.9]
