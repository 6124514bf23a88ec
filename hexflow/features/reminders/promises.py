"""Keeps the model from promising a reminder. Only code sets one, and it answers in fixed words."""

import asyncio
from collections.abc import Callable
from functools import partial

from hexflow.character.inner.ledger import changed
from hexflow.character.inner.reminding import reminder_for
from hexflow.features.reminders.replies import listed, pending_here, says
from hexflow.language.reminder_promises import promise_start, safe_length
from hexflow.memory.inner import local_time
from hexflow.memory.store import Store
from hexflow.reply.call import Call
from hexflow.reply.hooks import Revision
from hexflow.safety.output_filter import WHOLE_SENTENCES, Situation
from hexflow.safety.speech import Speech
from hexflow.schemas.actions import Scheduled
from hexflow.schemas.inner import Nature
from hexflow.schemas.reminders import When

_LONGEST_TASK = 200


def without_promises(
    store: Store, nature: Callable[[str], Nature], call: Call, situation: Situation
) -> Revision:
    return Revision(
        partial(_revised, store, nature, call), lambda text: text[: safe_length(text)].rstrip()
    )


async def _revised(
    store: Store, nature: Callable[[str], Nature], call: Call, speech: Speech
) -> Speech:
    if (start := promise_start(speech.text)) is None:
        return speech
    before = WHOLE_SENTENCES.match(speech.text[:start])
    text = (before[0] if before else "") + await asyncio.to_thread(
        _truth, store, nature(call.character), call
    )
    return Speech("".join(f"[{tag}] " for tag in speech.emotions[:1]) + text, text, speech.emotions)


def _truth(store: Store, nature: Nature, call: Call) -> str:
    message, language = call.last, call.reading.language
    said = message.data
    if "initiative" not in nature.systems:
        return says(language, "switched_off")
    if not said.keep:
        return says(language, "not_kept")
    now = local_time(store, nature, said.account, message.time)
    if said.origin == "live" and not call.retake:
        # She asks when, so a bare answer must have something to time.
        waiting = reminder_for(message, call.understood[-1].text[:_LONGEST_TASK], language, now)
        plan = changed(waiting, said=When())
        step = Scheduled(account=said.account, audience=said.audience, plan=plan)
        call.emit([message.causes(step)])
    if pending := [plan for plan in pending_here(store, said) if plan.kind == "reminder"]:
        return f"{says(language, 'nothing_new')}\n{listed(pending, now, language)}"
    return says(language, "nothing_set")
