"""Has the model restate a time that the grammar could not read. Code checks it, and sets it."""

import asyncio
import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

from pydantic import ValidationError

from hexflow.character.inner.initiative import confirmation
from hexflow.character.inner.ledger import changed
from hexflow.character.inner.reminding import timed
from hexflow.character.persona import Turn
from hexflow.features.reminders.replies import says
from hexflow.language.times.proposals import checked
from hexflow.language.times.resolving import UnclearTime, resolve
from hexflow.memory.inner import local_time, plans_of
from hexflow.memory.store import Store
from hexflow.models.answers import closed_object
from hexflow.models.llm import ContextOverflow, Llm, ModelDown, ModelRefused
from hexflow.reply.call import Call
from hexflow.schemas.actions import Scheduled
from hexflow.schemas.event import Frozen
from hexflow.schemas.inner import Nature, Plan
from hexflow.schemas.reminders import Remind, When

_SECONDS = 40
_LONGEST = 300
_INSTRUCTION = (
    "The message asks for a reminder. Copy its words of time, copy its words for the task, "
    "and put the time in plain English. Add nothing."
)
_EXAMPLES = {
    "ricordami domani alle 18 di chiamare Luca": (
        *("domani alle 18", "chiamare Luca", "tomorrow at 18:00"),
    ),
    "przypomnij mi za 20 minut o praniu": ("za 20 minut", "praniu", "in 20 minutes"),
}


class _Restatement(Frozen):
    time: str
    task: str
    english: str


_SCHEMA = closed_object(**{name: {"type": "string"} for name in _Restatement.model_fields})


def restating_prompt(text: str) -> list[Turn]:
    turns = [{"role": "system", "content": _INSTRUCTION}]
    for said, answer in _EXAMPLES.items():
        shown = json.dumps(dict(zip(_Restatement.model_fields, answer, strict=True)))
        turns += [{"role": "user", "content": said}, {"role": "assistant", "content": shown}]
    return [*turns, {"role": "user", "content": text}]


@dataclass(frozen=True)
class Restater:
    llm: Llm
    store: Store
    nature: Callable[[str], Nature]

    async def answer(self, call: Call) -> str | None:
        request, message = call.reading.request, call.last
        if not isinstance(request, Remind):
            return None
        made = await asyncio.to_thread(plans_of, self.store, message.id)
        plan = next((each for each in made if each.kind == "reminder"), None)
        place = self.store, self.nature(message.data.character), message.data.account, message.time
        now = await asyncio.to_thread(local_time, *place)
        # After a restart, or in a replay, what the model answered is in the log already.
        if plan and plan.status == "untimed" and message.data.origin == "live":
            plan = await self._timed(call, request, plan, now)
        if plan is None or plan.status != "pending":
            return says(request.language, "unread")
        return confirmation(plan, now, self.nature(message.data.character), message.id)

    async def _timed(self, call: Call, request: Remind, plan: Plan, now: datetime) -> Plan | None:
        if len(text := call.understood[-1].text) > _LONGEST:
            return None
        with suppress(
            ContextOverflow, ModelDown, ModelRefused, TimeoutError, ValidationError, UnclearTime
        ):
            async with asyncio.timeout(_SECONDS):
                answer = await self.llm.consult(
                    restating_prompt(text),
                    conversation=call.last.key,
                    schema=_SCHEMA,
                    max_tokens=90,
                )
            said = _Restatement.model_validate_json(answer)
            words = {"quoted": said.time, "what": said.task, "restated": said.english}
            when = checked(text, request.language, request.when, now, **words)
            plan = changed(
                timed(plan, resolve(when or When(trouble="unread"), now)), text=said.task
            )
            step = Scheduled(account=plan.account, audience=plan.audience, plan=plan)
            await asyncio.to_thread(call.emit, [call.last.causes(step)])
            return plan
        return None
