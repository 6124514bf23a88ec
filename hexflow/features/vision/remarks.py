"""When what she sees is worth a word of her own. It seldom is."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from hexflow.character.inner.initiative import is_quiet, line
from hexflow.schemas.inner import Nature
from hexflow.schemas.sight import Context

_APART = timedelta(hours=2)
_LONG_AWAY = timedelta(minutes=30)
_LONG_GAME = timedelta(hours=3)
_FOCUS = ("coding", "writing")


@dataclass
class RemarkPolicy:
    _before: Context | None = None
    _left_at: datetime | None = None
    _game_since: datetime | None = None

    def remark(
        self, context: Context, now: datetime, nature: Nature, earlier: Sequence[datetime]
    ) -> str | None:
        """`now` is in the owner's zone, and `earlier` holds the times of her recent remarks."""
        kind = self._noticed(context, self._before or Context(), now)
        self._before = context
        is_busy = context.fullscreen or context.activity in _FOCUS
        today = sum(at.astimezone(now.tzinfo).date() == now.date() for at in earlier)
        has_had_her_say = today >= nature.daily_cap or any(now - at < _APART for at in earlier)
        is_allowed = "initiative" in nature.systems and not is_quiet(now, nature)
        if kind is None or is_busy or has_had_her_say or not is_allowed:
            return None
        if kind == "long-game":
            self._game_since = context.since
        hours = (now - (context.since or now)) // timedelta(hours=1)
        return line(nature, kind, now.isoformat(), what=context.app or "that", hours=str(hours))

    def _noticed(self, context: Context, before: Context, now: datetime) -> str | None:
        if before.present and context.present is False:
            self._left_at = now
        if context.present and self._left_at:
            away, self._left_at = now - self._left_at, None
            if away >= _LONG_AWAY:
                return "back"
        if context.gesture == "wave" != before.gesture:
            return "waved"
        is_long = context.since and now - context.since >= _LONG_GAME
        if context.activity == "gaming" and is_long and context.since != self._game_since:
            return "long-game"
        return None
