"""The seven gestures, from faces and hands over time. Rules count seconds, never frames."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median
from typing import NamedTuple

from hexflow.features.vision.camera.shapes import Face, Hand
from hexflow.schemas.sight import Gesture

_SWING_SECONDS = 2.0
_POSTURE_SECONDS = 4.0
_COCKED = math.radians(15)
_NEARER = 1.22


@dataclass
class Debounce:
    """Fires when a condition has held for a time, and not again until it has rested."""

    hold: float = 0
    rest: float = 0.6
    _since: float | None = None
    _last: float = -math.inf
    _broken: bool = False
    fired: bool = False

    def fires(self, holds: bool, now: float) -> bool:
        if self._broken and now - self._last > self.rest:
            self.fired = False
        self._broken = not holds
        if not holds:
            self._since = None
            return False
        self._last = now
        if self._since is None:
            self._since = now
        if self.fired or now - self._since < self.hold:
            return False
        self.fired = True
        return True


def strokes(values: Sequence[float], least: float) -> list[float]:
    """The signed lengths of the moves to and fro, leaving out any smaller than `least`."""
    found: list[float] = []
    low = high = end = values[0]
    for value in values:
        if not found:
            low, high = min(low, value), max(high, value)
            if high - low >= least:
                found, end = [high - low if value == high else low - high], value
        elif (value - end) * found[-1] > 0:
            found[-1], end = found[-1] + value - end, value
        elif abs(value - end) >= least:
            found, end = [*found, value - end], value
    return found


class _Pose(NamedTuple):
    at: float
    yaw: float
    pitch: float
    x: float
    y: float
    roll: float
    width: float


class HeadGestures:
    def __init__(self) -> None:
        self._poses: list[_Pose] = []
        self._upright_width: float | None = None
        self._nod, self._shake = Debounce(rest=1), Debounce(rest=1)
        self._cock, self._lean = Debounce(hold=0.6), Debounce(hold=0.3)

    def step(self, face: Face | None, now: float) -> list[Gesture]:
        self._poses = [pose for pose in self._poses if now - pose.at <= _POSTURE_SECONDS]
        nods = shakes = cocked = leans = False
        if face:
            x, y = face.nose
            self._poses.append(_Pose(now, *face.turn, x, y, face.roll, face.width))
            nods, shakes = self._swings(now)
            cocked, leans = self._is_cocked(now), self._leans(now)
        # The end of one swing can look like the start of the other.
        nods = nods and not self._shake.fired
        checks: list[tuple[Gesture, Debounce, bool]] = [
            ("nod", self._nod, nods),
            ("head_shake", self._shake, shakes),
            ("head_cock", self._cock, cocked and not (nods or shakes)),
            ("lean_forward", self._lean, leans),
        ]
        return [name for name, once, holds in checks if once.fires(holds, now)]

    def _swings(self, now: float) -> tuple[bool, bool]:
        poses = [pose for pose in self._poses if now - pose.at <= _SWING_SECONDS]
        width, times = median(pose.width for pose in poses), [pose.at for pose in poses]
        # The nose's travel steadies the estimate of the turn, which jitters.
        across = _smooth(times, [(pose.yaw + pose.x / width) / 2 for pose in poses])
        down = _smooth(times, [(pose.pitch + pose.y / width) / 2 for pose in poses])
        # A body that sways or bounces moves the nose too, but does not turn the head.
        turns = len(strokes(_smooth(times, [pose.yaw for pose in poses]), 0.08))
        tips = len(strokes(_smooth(times, [pose.pitch for pose in poses]), 0.05))
        shakes = turns >= 3 and len(strokes(across, 0.09)) >= 3
        shakes = shakes and _travel(across) > 1.7 * _travel(down)
        # Dropped frames hide a turn, which must not make two shakes of one.
        shakes = shakes or (self._shake.fired and turns >= 2)
        if tips < 2:
            return False, shakes
        if len(strokes(down, 0.065)) >= 3 and _travel(down) > 1.4 * _travel(across):
            return True, shakes
        # A single nod must be deep and quick, or it is a glance at the keyboard.
        quick = sum(now - at <= 1 for at in times)
        moves = strokes(down[-quick:], 0.1)
        dips = len(moves) == 2 and moves[0] > 0
        return dips and _travel(down[-quick:]) > 2 * _travel(across[-quick:]), shakes

    def _is_cocked(self, now: float) -> bool:
        pose = self._poses[-1]
        if abs(pose.roll) < _COCKED * (0.7 if self._cock.fired else 1):
            return False
        # It must have been straighter just before, or it is the camera that is tilted.
        before = [old.roll for old in self._poses if now - old.at > 0.3]
        moved = any(abs(pose.roll - roll) > 0.8 * _COCKED for roll in before)
        return self._cock.fired or (moved and abs(pose.yaw) < 0.3)

    def _leans(self, now: float) -> bool:
        pose = self._poses[-1]
        if self._lean.fired and self._upright_width:
            return pose.width > self._upright_width * (1 + _NEARER) / 2
        # A head that is turned aside looks narrower.
        before = [old for old in self._poses if now - old.at > 0.5 and abs(old.yaw) < 0.25]
        if not before:
            return False
        self._upright_width = median(old.width for old in before)
        return pose.width > self._upright_width * _NEARER


class HandGestures:
    def __init__(self) -> None:
        self._open: list[tuple[float, Hand]] = []
        self._thumb, self._wave, self._raise = Debounce(hold=0.1), Debounce(), Debounce(hold=0.6)

    def step(self, hands: Sequence[Hand], face: Face | None, now: float) -> list[Gesture]:
        self._open = [(at, hand) for at, hand in self._open if now - at <= _SWING_SECONDS]
        waves = raised = False
        if hand := self._follow([hand for hand in hands if hand.is_open]):
            self._open.append((now, hand))
            size = median(old.size for _, old in self._open)
            across = [old.fingertips[0] / size for _, old in self._open]
            waves = len(strokes(across, 0.4)) >= 3
            lately = [old.fingertips for at, old in self._open if now - at <= 0.45]
            lately += [old.fingertips for _, old in self._open[-2:]]
            moved = max(math.dist(tips, hand.fingertips) for tips in lately)
            steady = len(self._open) > 1 and moved < 0.4 * size
            high = face is not None and hand.palm[1] < face.nose[1] and _is_beside(hand, face)
            raised = high and (self._raise.fired or (steady and not self._wave.fired))
            # A hand that stays up after its wave is still that wave.
            waves = waves or (self._wave.fired and high)
        checks: list[tuple[Gesture, Debounce, bool]] = [
            ("thumbs_up", self._thumb, any(hand.is_thumbs_up for hand in hands)),
            ("wave", self._wave, waves),
            ("hand_raise", self._raise, raised),
        ]
        return [name for name, once, holds in checks if once.fires(holds, now)]

    def is_undecided(self, hands: Sequence[Hand]) -> bool:
        """Whether a hand may be in the middle of a gesture that has not fired."""
        if any(hand.is_thumbs_up for hand in hands):
            return not self._thumb.fired
        return any(hand.is_open for hand in hands)

    def _follow(self, hands: list[Hand]) -> Hand | None:
        """The same hand as before, since jumping between two would look like a wave."""
        if not (hands and self._open):
            return min(hands, key=lambda hand: hand.palm[1], default=None)
        last = self._open[-1][1]
        hand = min(hands, key=lambda hand: math.dist(hand.palm, last.palm))
        if math.dist(hand.palm, last.palm) > 3 * last.size:
            self._open.clear()
        return hand


def _is_beside(hand: Hand, face: Face) -> bool:
    """Not rubbing an eye or the forehead."""
    return math.dist(hand.palm, face.eyes) > 0.9 * face.width


def _smooth(times: list[float], values: list[float]) -> list[float]:
    smooth = values[:1]
    for before, at, value in zip(times, times[1:], values[1:], strict=False):
        smooth.append(value + (smooth[-1] - value) * math.exp((before - at) / 0.05))
    return smooth


def _travel(values: list[float]) -> float:
    return sum(map(abs, strokes(values, 0.03)))
