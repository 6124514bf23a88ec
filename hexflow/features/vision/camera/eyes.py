"""Frames in, changes out."""

import math
from dataclasses import dataclass, field

import numpy as np

from hexflow.features.vision.camera.expression import ExpressionSmoother, likeliest, load_reader
from hexflow.features.vision.camera.finders import Finders, cut_out, require_extra
from hexflow.features.vision.camera.gestures import HandGestures, HeadGestures
from hexflow.features.vision.camera.models import find_models
from hexflow.features.vision.camera.shapes import Face, Hand, Picture, Points
from hexflow.home.settings import SightSettings
from hexflow.models.progress import Say
from hexflow.schemas.sight import Gaze, Observation

_ARRIVES_AFTER = 0.4
_LEAVES_AFTER = 5.0
# Seconds between looks. Each is a little under a round figure, since frames come unevenly.
_FACE_EVERY = 0.06
_EXPRESSION_EVERY = 0.8
_HAND_IN_USE_EVERY = 0.09
_HANDS_EVERY = 0.38
_UNMOVED_EVERY = 0.95
_MOVEMENT = 12  # Of 255, in any one patch of the picture.


@dataclass(frozen=True)
class FrameAnalysis:
    observations: list[Observation]
    gaze: Gaze | None
    """Where the face is, whenever there is one."""
    face: Face | None = None
    hands: tuple[Hand, ...] = ()


@dataclass
class _StreamState:
    """All that is remembered of one stream."""

    now: float = -math.inf
    face: Face | None = None
    hands: tuple[Hand, ...] = ()
    present: bool = False
    face_since: float | None = None
    face_last: float = -math.inf
    hand_used: float = -math.inf
    looked: dict[str, tuple[float, Points]] = field(default_factory=dict)
    head: HeadGestures = field(default_factory=HeadGestures)
    signs: HandGestures = field(default_factory=HandGestures)
    expression: ExpressionSmoother = field(default_factory=ExpressionSmoother)

    def is_due(self, look: str, every: float, thumbnail: Points, unmoved: float = 0) -> bool:
        at, before = self.looked.get(look, (-math.inf, thumbnail))
        if np.abs(thumbnail - before).max() < _MOVEMENT:
            every = max(every, unmoved)
        if self.now - at < every:
            return False
        self.looked[look] = self.now, thumbnail
        return True


class Eyes:
    """Loading blocks, and may download. Use it from one thread at a time."""

    def __init__(self, settings: SightSettings, say: Say) -> None:
        require_extra()
        import cv2

        # Its workers would spin on the cores that a reply needs.
        cv2.setNumThreads(1)
        models = find_models(settings.models, say)
        self._read = load_reader(models.expression) if models.expression else None
        self._finders = Finders(models)
        self._watch = _StreamState()

    def see(self, rgb: Picture, seconds: float) -> FrameAnalysis:
        """What has changed with this frame. `seconds` is its time, from any start."""
        if seconds < self._watch.now:
            self.reset()
        watch, thumbnail = self._watch, _thumbnail(rgb)
        watch.now = seconds
        changes: list[Observation] = []
        gestures = []
        if watch.is_due("face", _FACE_EVERY, thumbnail, 0.18 if watch.face else _UNMOVED_EVERY):
            watch.face = self._finders.face(rgb, watch.face)
            changes += self._presence()
            gestures += watch.head.step(watch.face, seconds)
        in_use = seconds - watch.hand_used < 0.5
        every = _HAND_IN_USE_EVERY if in_use else _HANDS_EVERY
        if watch.is_due("hands", every, thumbnail, 0.28 if in_use else _UNMOVED_EVERY):
            watch.hands = tuple(self._finders.hands(rgb))
            gestures += watch.signs.step(watch.hands, watch.face, seconds)
            if watch.signs.is_undecided(watch.hands):
                watch.hand_used = seconds
        changes += [Observation(kind="gesture", value=gesture) for gesture in gestures]
        face = watch.face if watch.present else None
        if face and self._read and watch.is_due("expression", _EXPRESSION_EVERY, thumbnail):
            felt = watch.expression.step(self._read(rgb, face), seconds)
            changes += [_expression(*felt)] if felt else []
        return FrameAnalysis(changes, _gaze(watch.face, rgb), watch.face, watch.hands)

    def study(self, rgb: Picture) -> FrameAnalysis:
        """All that one still picture shows. Of the gestures, only a thumbs-up needs no time."""
        face, hands = self._finders.face(rgb), self._hands_in_still(rgb)
        found = []
        if any(hand.is_thumbs_up for hand in hands):
            found.append(Observation(kind="gesture", value="thumbs_up"))
        if face and self._read:
            found.append(_expression(*likeliest(self._read(rgb, face))))
        return FrameAnalysis(found, _gaze(face, rgb), face, hands)

    def reset(self) -> None:
        """Forget the stream so far, before another begins."""
        self._watch = _StreamState()

    def close(self) -> None:
        self._finders.close()

    def _presence(self) -> list[Observation]:
        watch = self._watch
        if watch.face:
            watch.face_last = watch.now
            if watch.face_since is None:
                watch.face_since = watch.now
            if not watch.present and watch.now - watch.face_since >= _ARRIVES_AFTER:
                watch.present = True
                sure = round(watch.face.confidence, 2)
                return [Observation(kind="presence", value="arrived", confidence=sure)]
            return []
        watch.face_since = None
        if watch.present and watch.now - watch.face_last >= _LEAVES_AFTER:
            watch.present, watch.expression, watch.head = (
                False,
                ExpressionSmoother(),
                HeadGestures(),
            )
            return [Observation(kind="presence", value="left")]
        return []

    def _hands_in_still(self, rgb: Picture) -> tuple[Hand, ...]:
        """There is no next frame to correct a slip, so it is brightened and views of it vote."""
        height, width = rgb.shape[:2]
        gain = min(6, 230 / max(1, float(np.percentile(rgb, 99))))
        bright = np.clip(rgb * max(1.0, gain), 0, 255).astype(np.uint8)
        centre = np.array([width, height]) / 2
        views = []
        for margin, mirror in ((1.3, 1), (1, -1), (1.7, -1), (1, 1), (1.3, -1)):
            side = round(margin * max(height, width))
            found = self._finders.hands(cut_out(bright, centre, side, side)[:, ::mirror])
            middle, flip = np.array([side / 2, side / 2, 0]), np.array([mirror, 1, 1])
            placed = [(hand.points - middle) * flip + np.append(centre, 0) for hand in found]
            views += [tuple(map(Hand, placed))] if placed else []
        ayes = [hands for hands in views if any(hand.is_thumbs_up for hand in hands)]
        noes = [hands for hands in views if hands not in ayes]
        return next(iter(ayes if len(ayes) >= min(2, len(noes)) and ayes else noes), ())


def _expression(name: str, confidence: float) -> Observation:
    return Observation(kind="expression", value=name, confidence=confidence)


def _gaze(face: Face | None, rgb: Picture) -> Gaze | None:
    if face is None:
        return None
    # The camera faces the person, so the picture's left is their right.
    x, y = np.clip(1 - 2 * face.eyes / rgb.shape[1::-1], -1, 1)
    return Gaze(x=round(float(x), 2), y=round(float(y), 2))


def _thumbnail(rgb: Picture) -> Points:
    """Small enough to compare at no cost, and averaged so that sensor noise is not movement."""
    import cv2

    coarse = cv2.resize(rgb, (128, 96), interpolation=cv2.INTER_LINEAR)
    return np.asarray(cv2.resize(coarse, (32, 24), interpolation=cv2.INTER_AREA), np.float64)
