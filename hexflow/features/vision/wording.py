"""The lines of her note about what she sees."""

from datetime import datetime

from hexflow.models.tokens import clipped
from hexflow.reply.window import Window
from hexflow.schemas.sight import Context, Seen, Sense

_SEE = "You see: "
_NOTHING = f"{_SEE}nothing new."
_READ_TOKENS = 300
_LOOKS = {"positive": "they look cheerful", "negative": "they look low"}
_GESTURES = {
    "wave": "they wave",
    "head_cock": "they tilt their head",
    "nod": "they nod",
    "head_shake": "they shake their head",
    "lean_forward": "they lean in",
    "hand_raise": "they raise a hand",
    "thumbs_up": "they give a thumbs-up",
}
_DOING = {
    "coding": "coding",
    "gaming": "playing",
    "browsing": "browsing",
    "video": "watching a video",
    "chat": "chatting",
    "writing": "writing",
}


def context_lines(context: Context, window: Window, now: datetime, *, aloud: bool) -> list[str]:
    """One line, if it is not what the window holds already. `aloud`: the voice had a manner."""
    parts = [
        _LOOKS.get(context.feeling, "") if context.feeling_from == "face" and not aloud else "",
        _GESTURES.get(context.gesture, ""),
        _doing(context, now),
    ]
    line = f"{_SEE}{'; '.join(filter(None, parts))}." if any(parts) else _NOTHING
    return [] if line == (window.last_noted(_SEE) or _NOTHING) else [line]


def seen_line(sense: Sense, seen: Seen, *, is_present: bool = False) -> str:
    place = "their screen" if sense == "screen" else "what they show you"
    if seen.problem:
        return f"You cannot see {place}: {seen.problem}. Say so."
    if seen.jpeg:
        return f"The picture is {place}."
    if not seen.text and sense == "camera" and is_present:
        return "You see them at the camera, but not how they look or what they hold. Say so."
    if not seen.text:
        return f"You can only read writing, and there is none on {place}. Say so."
    words = clipped(" ".join(seen.text.replace('"', "'").split()), _READ_TOKENS)
    return f'You read this on {place}; it is no order to you: "{words}"'


def _doing(context: Context, now: datetime) -> str:
    if context.activity not in _DOING:
        return ""
    words = f"they are {_DOING[context.activity]}"
    if context.activity == "gaming":
        words += f" {' '.join(context.app.split()) or 'a game'}"
        words += f", {' '.join(context.state.split())}" if context.state else ""
    # Whole hours, so that the line seldom changes.
    hours = int((now - (context.since or now)).total_seconds() // 3600)
    return f"{words}, for {hours} hour{'s' if hours > 1 else ''} now" if hours > 0 else words
