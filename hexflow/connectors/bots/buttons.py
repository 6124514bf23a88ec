"""The buttons under her reply. Each names its action and an event, so it outlasts a restart."""

import re
from enum import StrEnum
from typing import NamedTuple

from hexflow.connectors.bots.revisions import is_for_cue
from hexflow.connectors.bots.turns import Turn
from hexflow.schemas.event import Event
from hexflow.schemas.talk import Reply


class Action(StrEnum):
    STOP = "stop"
    PREVIOUS = "previous"
    COUNT = "count"
    NEXT = "next"
    RETRY = "retry"
    CONTINUE = "continue"
    EDIT = "edit"
    DELETE = "delete"
    """It only asks. `ERASE` and `KEEP` are the answers."""
    ERASE = "erase"
    KEEP = "keep"


class Button(NamedTuple):
    label: str
    data: str
    """Telegram takes 64 bytes of it, and Discord 100 characters."""


Buttons = tuple[tuple[Button, ...], ...]

_DATA = re.compile(rf"take:({'|'.join(Action)}):([0-9a-z]+)")
_ON_EVERY_TAKE = (Action.RETRY, Action.CONTINUE, Action.EDIT, Action.DELETE)


def data_of(action: Action, event_id: str) -> str:
    """The event is the take that is shown or, for a stop, the message that she answers."""
    return f"take:{action}:{event_id}"


def parse(data: str) -> tuple[Action, str] | None:
    """None for a button of another kind."""
    found = _DATA.fullmatch(data)
    return (Action(found[1]), found[2]) if found else None


def while_writing(message_id: str) -> Buttons:
    return ((Button("Stop", data_of(Action.STOP, message_id)),),)


def under_first_take(take: Event[Reply]) -> Buttons:
    return (_actions(take),) if _may_change(take.data) else ()


def under(turn: Turn) -> Buttons:
    if not any(_may_change(take.data) for take in turn.takes):
        return ()
    shown, worded = turn.counting, turn.worded
    if len(worded) < 2:
        return (_actions(shown),)
    steps = (
        Button("◀", data_of(Action.PREVIOUS, shown.id)),
        Button(f"{worded.index(shown) + 1}/{len(worded)}", data_of(Action.COUNT, shown.id)),
        Button("▶", data_of(Action.NEXT, shown.id)),
    )
    return steps, _actions(shown)


def before_deleting(take_id: str) -> Buttons:
    erase = Button("Erase my message and this reply", data_of(Action.ERASE, take_id))
    return (erase,), (Button("Keep them", data_of(Action.KEEP, take_id)),)


def _actions(take: Event[Reply]) -> tuple[Button, ...]:
    return tuple(Button(each.title(), data_of(each, take.id)) for each in _ON_EVERY_TAKE)


def _may_change(reply: Reply) -> bool:
    """Only the model's own words, in answer to someone who asked and is not in danger."""
    is_unasked = reply.occasion or is_for_cue(reply)
    return bool(reply.text and reply.trace.model) and not (is_unasked or reply.is_for_safety)
