"""The owner's erasures: a plan to look at first, and carrying it out."""

import asyncio

from typing_extensions import TypedDict

from hexflow.commands.context import Context
from hexflow.commands.declaration import CONSOLE, Caller, Who, command
from hexflow.commands.memory import person_called
from hexflow.language.matching import whole_words
from hexflow.memory.forgetting import ForgetPlan, plan_person, plan_words
from hexflow.schemas.control import Erasure
from hexflow.schemas.talk import OWNER

_PREVIEWED = 20


class ErasurePlan(TypedDict):
    erasure: Erasure
    counts: dict[str, int]
    summary: str
    preview: str


class Erased(TypedDict):
    unreached: list[str]
    """The copies that may still hold it."""


@command("plan_erasure", who=Who.OWNER_WITH_PIN, doors=CONSOLE)
async def plan_erasure(context: Context, /, text: str | None, user: str | None) -> ErasurePlan:
    """Show what would go for some words, for a person, or for those words of theirs."""
    await context.settle()
    store = context.store
    person = None if user is None else person_called(store, user)
    if user is not None and person is None:
        copies = await asyncio.to_thread(store.only_in_copies)
        person = person_called(copies, user) if copies else None
    if user is not None and person is None:
        return {**described(ForgetPlan()), "preview": f"Nobody goes by {user}"}
    if text is None:
        return offered(context, await asyncio.to_thread(plan_person, store, person or ""))
    plan = await asyncio.to_thread(plan_words, store, whole_words(text), of=person)
    return offered(context, plan)


@command("erase", who=Who.OWNER_WITH_PIN, doors=CONSOLE)
async def erase(context: Context, /, erasure: Erasure) -> Erased:
    """Carry out a plan, and wait until no file holds what it names."""
    await context.hub.forgetter.carry_out_shown(erasure)
    return await _scrubbed(context)


async def _scrubbed(context: Context) -> Erased:
    await context.settle()
    await context.scrubbed()
    return {"unreached": list(await asyncio.to_thread(context.store.unreached_copies))}


async def erase_and_report(context: Context, caller: Caller, plan: ForgetPlan) -> str:
    """Only the owner is told of paths."""
    await context.hub.forgetter.carry_out(plan)
    done = await _scrubbed(context)
    copies = done["unreached"] if caller.account == OWNER else []
    return "\n".join(["Gone.", *(f"Out of her reach, and may still hold it: {c}" for c in copies)])


def offered(context: Context, plan: ForgetPlan) -> ErasurePlan:
    """For a client to give to `erase`."""
    context.hub.forgetter.note(plan)
    return described(plan)


def described(plan: ForgetPlan) -> ErasurePlan:
    shown = [f"{m.time:%Y-%m-%d}  {m.data.user}: {m.data.text}" for m in plan.messages[:_PREVIEWED]]
    shown += [f"{r.time:%Y-%m-%d}  her reply: {r.data.text}" for r in plan.replies[:_PREVIEWED]]
    shown += [f"The fact: {text}" for text in plan.lost()[:_PREVIEWED]]
    shown += [f"The reminder: {text}" for text in plan.lost_reminders()[:_PREVIEWED]]
    listed = (plan.messages, plan.replies, plan.lost(), plan.reminders)
    if (more := sum(map(len, listed)) - len(shown)) > 0:
        shown.append(f"and {more:,} more")
    return {
        "erasure": plan.erasure(),
        "counts": plan.counts(),
        "summary": plan.summary(),
        "preview": "\n".join(" ".join(line.split())[:120] for line in shown),
    }
