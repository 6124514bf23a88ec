"""The wording of the user's turn: her note first, then what was said."""

from collections.abc import Mapping, Sequence
from datetime import date, datetime
from typing import Any

from hexflow.mind.tokens import clipped
from hexflow.mind.window import Exchange, Window
from hexflow.schemas.event import Event
from hexflow.schemas.talk import OWNER, Message, Reply, is_private
from hexflow.schemas.voice import SOURCE as VOICE

_MEMORY_TOKENS = 70


def spoken(messages: Sequence[Event[Message]]) -> str:
    lines = []
    for message in (event.data for event in messages):
        if is_private(message.audience):
            lines.append(message.text)
        else:
            # Indented, so that nobody can write a line in another's name.
            lines.append(f"{_one_line(message.user)}: " + "\n  ".join(message.text.splitlines()))
    return "\n".join(lines)


def with_note(note: Sequence[str], said: str) -> str:
    return "".join(f"({line})\n" for line in note) + said


def time_line(now: datetime) -> str:
    return f"It is {now:%H:%M} on {now:%A} {_day(now)}."


def spoken_lines(message: Message) -> list[str]:
    lines = ["You are talking aloud, so keep it short."] * (message.source == VOICE)
    return lines + [f"You hear {message.backdrop} behind them."] * bool(message.backdrop)


def company_line(name: str) -> str:
    return f"You are talking to {_one_line(name)}."


def quote_line(user: str, text: str) -> str:
    return f'This replies to {_one_line(user)}: "{clipped(_one_line(text), _MEMORY_TOKENS)}"'


def memory_line(kind: str, user: str, text: str, time: datetime) -> str:
    # Until the owner gives a name, "owner" would read as one.
    user = "the user" if user == OWNER else _one_line(user)
    text = clipped(_one_line(text), _MEMORY_TOKENS)
    if kind == "message":
        return f'You remember: on {_day(time)}, {user} said "{text}"'
    if kind == "fact":
        return f"You remember from {_day(time)}: {user} {text}."
    return f"You remember from {_day(time)}: {text}"


def mood_line(periods: Sequence[Mapping[str, Any]]) -> str:
    def mood(period: Mapping[str, Any]) -> str:
        score, start = period["sentiment"], date.fromisoformat(period["from"])
        word = "good" if score > 0.15 else "low" if score < -0.15 else "even"
        return f"{word} from {start.day} {start:%B}"

    return f"You remember their mood: {', then '.join(map(mood, periods)) or 'nothing yet'}."


def past_window(
    messages: Sequence[Event[Message]], replies: Sequence[Event[Reply]]
) -> tuple[Window, list[Event[Message]]]:
    """A window made from stored events, and the talk overheard since her last reply."""
    reply_to = {cause: reply for reply in replies for cause in reply.caused_by}
    turns: dict[str, tuple[Reply, list[Event[Message]]]] = {}
    overheard: list[Event[Message]] = []
    for message in messages:
        if not message.data.addressed:
            overheard.append(message)
        elif (reply := reply_to.get(message.id)) and reply.data.outcome != "declined":
            turns.setdefault(reply.id, (reply.data, []))[1].extend([*overheard, message])
            overheard = []
    exchanges = (
        Exchange(spoken(said), reply.written, tuple(message.id for message in said))
        for reply, said in turns.values()
    )
    return Window(tuple(exchanges)), overheard


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _day(time: datetime) -> str:
    return f"{time.day} {time:%B} {time.year}"
