"""Her answer to a request about reminders. It reports what the `mind` flow did, so it is true."""

from collections.abc import Callable, Sequence
from datetime import datetime
from functools import partial

from hexflow.character.inner import planning
from hexflow.character.inner.initiative import confirmation, time_of
from hexflow.language.packs import line
from hexflow.language.times.resolving import Timing, due_on, start_of_day
from hexflow.language.times.wording import describe_day
from hexflow.memory.inner import ledger_of, local_time, mind_of, plans_of, written_for
from hexflow.memory.store import Store
from hexflow.reply.call import Call
from hexflow.reply.requests import wait_for_mind
from hexflow.schemas.event import Event
from hexflow.schemas.inner import Contact, Nature, Plan
from hexflow.schemas.reading import Request
from hexflow.schemas.reminders import (
    CalendarRequest,
    CancelReminder,
    GiveTime,
    ListReminders,
    MoveReminder,
    Remind,
    SetZone,
)
from hexflow.schemas.talk import Message, is_private

_LISTED = 20


def says(language: str, name: str, /, **words: object) -> str:
    return line(language, "reminders", name, most=planning.MOST_PENDING, **words)


def if_lapsed(store: Store, call: Call) -> str | None:
    """What to say if the message set a reminder that is no longer as she said."""
    own = (plan for plan in written_for(store, call.last.id, Plan) if plan.kind == "reminder")
    were_set = [plan for plan in own if plan.status == "pending"]
    for plan in were_set:
        now = ledger_of(store).one(Plan, subject=plan.subject)
        if now is None or (now.series or now.due) != (plan.series or plan.due):
            return says(plan.language, "lapsed")
    # The model may have timed it, after the message's own step.
    made = [] if were_set else plans_of(store, call.last.id)
    over = (plan for plan in made if plan.status in ("sent", "cancelled"))
    return next((says(p.language, "lapsed") for p in over if p.kind == "reminder"), None)


def carry_out(
    store: Store, nature: Callable[[str], Nature], request: Request, message: Event[Message]
) -> str | None:
    """None if the message is just talk, or is left for the model to restate."""
    if not isinstance(request, CalendarRequest):
        return None
    may_be_talk = isinstance(request, GiveTime) or (
        isinstance(request, CancelReminder | MoveReminder) and request.which.may_be_talk
    )
    hers = partial(nature, message.data.character)
    if not wait_for_mind(store, hers, message):
        refusal = "unconfirmed"
    elif "initiative" not in hers().systems:
        refusal = "switched_off"
    elif not message.data.keep:
        refusal = "not_kept"
    else:
        return _answer(request, message, store, hers())
    return None if may_be_talk else says(request.language, refusal)


def _answer(
    request: CalendarRequest, message: Event[Message], store: Store, nature: Nature
) -> str | None:
    language, now = request.language, local_time(store, nature, message.data.account, message.time)
    written = written_for(store, message.id, Plan)
    for contact in written_for(store, message.id, Contact):
        if (asked := contact.last_asked) and asked.at == message.time and asked.trouble:
            is_for_model = isinstance(request, Remind) and asked.trouble == "unread"
            return None if is_for_model else says(language, asked.trouble)
    for plan in written:
        if plan.kind == "reminder" and plan.status == "pending":
            return confirmation(plan, now, nature, message.id)
    match request:
        case SetZone(name=name, zone=None):
            return says(language, "no_zone", name=name)
        case SetZone(zone=zone):
            return says(language, "zone", zone=zone, time=f"{now:%H:%M}")
        case CancelReminder() if written:
            return f"{says(language, 'cancelled')}\n{listed(written, now, language)}"
        case ListReminders(day=asked_about):
            if not (pending := pending_here(store, message.data)):
                return says(language, "none")
            day = asked_about and start_of_day(asked_about, now)
            return (
                _on_one_day(pending, day, now, language) if day else listed(pending, now, language)
            )
    return None


def pending_here(store: Store, said: Message) -> list[Plan]:
    own = mind_of(store, said.character).all(Plan, account=said.account)
    here = [plan for plan in own if is_private(said.audience) or plan.audience == said.audience]
    return planning.in_order(here)


def listed(plans: Sequence[Plan], now: datetime, language: str) -> str:
    return _numbered(list(enumerate(plans, start=1)), now, language)


def _on_one_day(plans: Sequence[Plan], day: datetime, now: datetime, language: str) -> str:
    """Each keeps its number in the whole list, which is what "cancel number 2" goes by."""
    chosen = [
        (number, plan)
        for number, plan in enumerate(plans, start=1)
        if due_on(day, Timing(plan.due, plan.series))
    ]
    heading = says(
        language, "that_day" if chosen else "none_that_day", day=describe_day(day, now, language)
    )
    lines = [heading, _numbered(chosen, now, language)]
    if others := len(plans) - len(chosen):
        lines.append(says(language, "other_days", count=others))
    return "\n".join(filter(None, lines))


def _numbered(plans: Sequence[tuple[int, Plan]], now: datetime, language: str) -> str:
    lines = [
        f"{number}. {plan.text if plan.kind == 'reminder' else f'{plan.kind}: {plan.text}'}"
        + ("" if plan.said else f", {time_of(plan, now, language)}")
        for number, plan in plans[:_LISTED]
    ]
    if len(plans) > _LISTED:
        lines.append(says(language, "more", count=len(plans) - _LISTED))
    return "\n".join(lines)
