"""Setting, listing and cancelling reminders, and the time zone that they go by."""

import asyncio
from contextlib import suppress
from datetime import datetime
from typing import Annotated, Any
from zoneinfo import ZoneInfo

from pydantic import Field

from hexflow.character.inner import planning
from hexflow.character.inner.initiative import PLANS, line, time_of
from hexflow.character.inner.reminding import reminder_for, timed
from hexflow.commands.console_chat import SOURCE as CONSOLE_SOURCE
from hexflow.commands.context import Context, place_of_caller
from hexflow.commands.declaration import BOTS, CHATS, CONSOLE, Caller, Who, command
from hexflow.commands.mind import own_accounts, require_system
from hexflow.errors import UsageError
from hexflow.features.reminders.replies import says
from hexflow.language import packs
from hexflow.language.crisis.signs import danger_in
from hexflow.language.reader import Reader
from hexflow.language.reminder_requests import as_intention, request_in_command
from hexflow.language.times.resolving import Timing, UnclearTime, resolve
from hexflow.language.times.wording import describe_time
from hexflow.language.times.zones import zone_named
from hexflow.memory.household import Household
from hexflow.memory.inner import ledger_of, mind_of, scheduled
from hexflow.schemas.actions import Scheduled
from hexflow.schemas.event import holds
from hexflow.schemas.inner import Contact, Dismiss, Plan, Zone
from hexflow.schemas.reminders import Remind
from hexflow.schemas.talk import (
    PATIENCE_SECONDS,
    TERMINAL,
    Message,
    Reply,
    arrival_id,
    local_message,
    message_event,
)
from hexflow.schemas.voice import SOURCE as VOICE

_TAG = 6
_MIND_SECONDS = 10


@command("remind", who=Who.ANYONE, doors=CHATS, separator=r"(?<!quarter)\s+to\s+")
async def remind(
    context: Context,
    reader: Reader,
    caller: Caller,
    /,
    when: Annotated[str, Field(description="Such as: in 20 minutes, or every day at 9.")],
    to: Annotated[str, Field(description="Such as: stretch.", max_length=600)],
) -> str:
    """Set a reminder, which comes in private. Such as: in an hour to stretch."""
    await require_system(context, caller, "initiative")
    hub, account, what = context.hub, caller.account, to.strip().removeprefix("to ")
    if caller.door in BOTS and not (await hub.is_owner(account) or await hub.consent(account)):
        raise UsageError("A reminder has to be kept. Allow that first, with /consent.")
    typed = f"/remind {when.strip()} to {what}".removesuffix(" to ")
    reading = await asyncio.to_thread(reader.read, typed)
    if reading.care.crisis or reading.care.worry:
        return await _caring_answer(context, caller, typed)
    request = await asyncio.to_thread(request_in_command, when.strip(), what, reading.language)
    if danger_in(intention := as_intention(request)):
        return await _caring_answer(context, caller, intention)
    if reading.care.is_unsafe_for_kids and Household(hub.store).is_young(account):
        return packs.line(reading.language, "kids", "instead")
    now = hub.now().astimezone(_zone(context, account))
    timing = _timing(request, now)
    if len(ledger_of(hub.store).all(Plan, account=account)) >= planning.MOST_PENDING:
        raise UsageError(f"I keep only {planning.MOST_PENDING} reminders for one person.")

    nature, request_id = (
        context.inner.nature(place_of_caller(context, caller).character),
        caller.request_id or arrival_id(),
    )
    when = describe_time(timing.due, now, request.language, timing.series)
    words = line(nature, "reminder-set", request_id, request.language, what=request.what, when=when)
    # The plan comes of a message, so that it is exported and erased with that person's words.
    said = await _said(context, caller, request_id, typed, words)
    message = message_event(said.model_copy(update={"addressed": False}), at=hub.now())
    plan = timed(reminder_for(message, request.what, request.language, now), timing)
    scheduled = Scheduled(account=account, audience=said.audience, plan=plan)
    await hub.submit(message, message.causes(scheduled))
    with suppress(TimeoutError):
        await asyncio.wait_for(context.settle(), _MIND_SECONDS)
    return words


@command("reminders", who=Who.ANYONE, doors=CHATS)
async def reminders(
    context: Context,
    caller: Caller,
    /,
    cancel: Annotated[str, Field(description="A reminder's #tag from the list.")] = "",
) -> list[str]:
    """List your reminders, or cancel one by its #tag."""
    await require_system(context, caller, "initiative")
    ledger = mind_of(context.store, place_of_caller(context, caller).character)
    if caller.door in BOTS and caller.character is None:
        # Nobody chooses a character there, and one who has left a channel still rings.
        ledger = ledger_of(context.store)
    accounts = own_accounts(context.store, caller)
    plans = planning.in_order([p for each in accounts for p in ledger.all(Plan, account=each)])
    if tag := cancel.strip().removeprefix("#"):
        for plan in plans:
            if plan.subject[:_TAG] == tag:
                await context.hub.submit_command(Dismiss(plan=plan.subject), key=PLANS)
                return [f"{says(plan.language, 'cancelled')} {plan.text}"]
        raise UsageError("Give the tag that /reminders shows, such as #3fa9c1.")
    now = context.hub.now().astimezone(_zone(context, caller.account))
    lines = [
        f"#{plan.subject[:_TAG]} {plan.text}, {time_of(plan, now, plan.language)}" for plan in plans
    ]
    return lines or ['You have none. Tell me: "remind me to stretch in an hour".']


@command("timezone", who=Who.ANYONE, doors=CHATS)
async def timezone(
    context: Context,
    caller: Caller,
    /,
    name: Annotated[str, Field(description="Such as: Europe/Berlin.")] = "",
) -> str:
    """Show or set your time zone."""
    await require_system(context, caller, "initiative")
    hub, zone = context.hub, _zone(context, caller.account)
    if name.strip():
        if not (named := zone_named(name.strip().lower())):
            raise UsageError("I know no such time zone. Give me one like Europe/Berlin.")
        await hub.submit_command(Zone(account=caller.account, zone=named), key=caller.account)
        zone = ZoneInfo(named)
    return f"Your time zone is {zone}, so it's {hub.now().astimezone(zone):%H:%M} for you."


@command("reminders_waiting", who=Who.OWNER_WITH_PIN, doors=CONSOLE)
async def reminders_waiting(context: Context, caller: Caller, /) -> int:
    """Count the reminders that have rung, and wait for one of your chats to be looked at."""
    here = place_of_caller(context, caller).conversation
    waiting = [
        reply
        for source in (CONSOLE_SOURCE, TERMINAL, VOICE)
        for reply in await context.hub.unasked(here, source)
    ]
    return sum(reply.data.occasion == "reminder" for reply in waiting)


@command("scheduled", who=Who.OWNER_WITH_PIN)
async def all_scheduled(context: Context, /) -> list[dict[str, Any]]:
    """List everyone's reminders, follow-ups and birthdays."""
    await context.settle()
    if "initiative" not in context.settings.mind.systems:
        return []
    return await asyncio.to_thread(scheduled, context.store, ledger_of(context.store))


@command("dismiss", who=Who.OWNER_WITH_PIN)
async def dismiss(context: Context, /, plan_id: str) -> str:
    """Call off anyone's plan, and give its words."""
    await context.settle()
    plans = await asyncio.to_thread(context.inner.plans)
    found = [plan for plan in plans if plan_id and plan.subject.startswith(plan_id)]
    if len(found) != 1:
        raise UsageError(f"{plan_id!r} names no single plan. `hexflow reminders` lists them.")
    await context.hub.submit_command(Dismiss(plan=found[0].subject), key=PLANS)
    await context.settle()
    return found[0].text


def _zone(context: Context, account: str) -> ZoneInfo:
    contact = ledger_of(context.store).one(Contact, account=account)
    return ZoneInfo((contact and contact.zone) or context.settings.owner.zone_name)


def _timing(request: Remind, now: datetime) -> Timing:
    if not request.what:
        raise UsageError(says(request.language, "command"))
    try:
        return resolve(request.when, now)
    except UnclearTime as unclear:
        is_unread = unclear.trouble in ("untimed", "unread", "unclear")
        # A command takes no answer, so the question that ends her line is left out.
        reason = says(request.language, unclear.trouble).rpartition(". ")[0]
        cause = says(request.language, "command_unread") if is_unread else f"{reason}."
        raise UsageError(f"{cause} {says(request.language, 'command')}") from None


async def _said(
    context: Context, caller: Caller, request_id: str, text: str, notice: str
) -> Message:
    """A message in the caller's private chat. The console's reminders wait as the terminal's do."""
    source = caller.door if caller.door in BOTS else TERMINAL
    place = place_of_caller(context, caller)
    said = local_message(
        source=source,
        source_id=request_id,
        user=caller.name,
        account=caller.account,
        text=text,
        character=place.character,
        chat="" if place.is_story else place.chat,
    )
    if caller.reach:
        return said.model_copy(update={"conversation": await caller.reach(notice)})
    return said


async def _caring_answer(context: Context, caller: Caller, text: str) -> str:
    """Such words set no reminder. She answers them as she would in their private chat."""
    said = await _said(context, caller, arrival_id(), text, "")
    context.wake_models()
    message = message_event(said, at=context.hub.now())
    answers = [each async for each in context.hub.converse(message, patience=PATIENCE_SECONDS)]
    if caller.door not in BOTS and holds(answers[-1], Reply):
        await context.hub.delivered(answers[-1])
    return answers[-1].data.text
