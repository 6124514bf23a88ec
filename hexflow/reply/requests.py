"""Carries out "forget that", "pin that" and features' requests. Fixed words keep answers true."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import partial

from hexflow.language.memory_requests import holds_keywords
from hexflow.language.packs import line
from hexflow.memory.forgetting import (
    ForgetPlan,
    plan_messages,
    plan_person,
    plan_words,
    stand_ins,
    unreached_note,
    with_echoes,
)
from hexflow.memory.inner import has_step
from hexflow.memory.readings import Readings
from hexflow.memory.store import Store
from hexflow.reply.hooks import ReplyHooks
from hexflow.schemas.control import Pin
from hexflow.schemas.event import Event, Payload
from hexflow.schemas.inner import Nature
from hexflow.schemas.reading import Forget, PinThat, Request, Verdict
from hexflow.schemas.talk import Message, Reply, is_private
from hexflow.schemas.topics import COMMANDS, FACTS, MESSAGES, REPLIES

_OFFER_LASTS = timedelta(minutes=15)
_LOOKED_BACK = 50
_QUOTED = 80
_NAMED = 5
_MIND_SECONDS = 15


@dataclass(frozen=True)
class Done:
    words: str
    commands: Sequence[Event[Payload]] = ()
    offers_to_erase: tuple[str, ...] = ()
    forgets: ForgetPlan | None = None
    """The plan of an erasure among the commands."""


def wait_for_mind(store: Store, nature: Callable[[], Nature], message: Event[Message]) -> bool:
    """False if it takes too long: on Kafka, `mind` may be another worker's flow, or nobody's."""
    deadline = time.monotonic() + _MIND_SECONDS
    while nature().systems and not has_step(store, message.id):
        if time.monotonic() > deadline:
            return False
        time.sleep(0.005)
    return True


class Requests:
    def __init__(
        self,
        store: Store,
        readings: Readings,
        nature: Callable[[], Nature],
        features: Sequence[ReplyHooks],
    ) -> None:
        self._store = store
        self._readings = readings
        self._log = readings.log
        self._nature = nature
        self._features = features

    def run(self, request: Request, message: Event[Message]) -> Done | None:
        """None if there is nothing to act on, and the message is just talk. It reads the store."""
        for feature in self._features:
            if feature.carry_out and (words := feature.carry_out(request, message)):
                return Done(words)
        if not isinstance(request, Forget | PinThat | Verdict):
            return None
        if isinstance(request, Forget):
            wait_for_mind(self._store, self._nature, message)
        self._store.wait_for(lambda: self._log.ends([MESSAGES, REPLIES, FACTS, COMMANDS]))
        recent = self._store.recent(message.key, _LOOKED_BACK, live=True)
        who = message.data.account, message.data.character
        before = [
            m for m in recent if (m.data.account, m.data.character) == who and m.id != message.id
        ]
        statements = (m for m in reversed(before) if not self._readings.of(m).reading.request)
        say = self._lines(message)
        match request:
            case Verdict(yes=yes) if before:
                return self._decide(message, before[-1], yes=yes)
            case PinThat() if (that := next(statements, None)) and that.data.keep:
                pin = message.causes(Pin(message_id=that.id))
                return Done(say("pinned"), [pin])
            case Forget(words=None) if that := next(statements, None):
                return self._offer(message, plan_messages(self._store, [that.id]))
            case Forget(words=None):
                return Done(say("nothing_found"))
            case Forget() if request.everything:
                return self._offer(message, plan_person(self._store, message.data.account))
            case Forget():
                plan = plan_words(self._store, holds_keywords(request), of=message.data.account)
                return self._offer(message, plan)
        return None

    def _lines(self, message: Event[Message]) -> Callable[..., str]:
        return partial(line, self._readings.of(message).reading.language, "replies")

    def _offer(self, request: Event[Message], plan: ForgetPlan) -> Done:
        say = self._lines(request)
        said = [message for message in plan.messages if message.id != request.id]
        # A fact or a reminder may have outlived its message.
        learned = [fact for fact in plan.facts if request.id not in fact.caused_by]
        if not (said or learned or plan.reminders):
            return Done(say("nothing_found"))
        in_private = is_private(request.data.audience)
        what = say("messages", count=len(said)) if said else say("that")
        # It erases what any character was told, but names only what may come up here.
        here = self._store.people().scope(request.data.audience, request.data.account)
        if len(said) == 1 and here.holds(said[0].data.audience, said[0].data.account):
            text = " ".join(said[0].data.text.split())
            what = f'"{text[:_QUOTED]}…"' if len(text) > _QUOTED else f'"{text}"'
        heard = [fact for fact in plan.facts if here.holds(fact.data.audience, fact.data.account)]
        named = ForgetPlan(facts=heard).lost()
        if more := len(plan.lost()) - len(named[:_NAMED]):
            named = [
                *named[:_NAMED],
                say("more" if named else "elsewhere", count=more),
            ]
        lost = " " + say("facts_go", listed="; ".join(named)) if named else ""
        if reminders := plan.lost_reminders():
            are_hers = all(each.data.character == request.data.character for each in plan.reminders)
            may_name = in_private and are_hers and not request.data.in_story
            shown = "; ".join(reminders[:_NAMED]) if may_name else len(reminders)
            lost += " " + say("reminders_go", listed=shown)
        how = say("say_yes" if in_private else "reply_yes")
        return Done(
            say("offer", what=what, lost=lost, how=how),
            offers_to_erase=plan.erasure().ids,
        )

    def _decide(
        self, message: Event[Message], request: Event[Message], *, yes: bool
    ) -> Done | None:
        offers = [r for r in self._store.takes_of([request.id]) if r.data.offers_to_erase]
        if not offers or message.time - request.time > _OFFER_LASTS:
            return None
        if not yes:
            return Done(self._lines(message)("kept"))
        # The request and the offer hold the words too.
        ids = (*offers[0].data.offers_to_erase, request.id)
        replies = self._store.by_id(Reply, "replies", ids)
        plan = plan_messages(self._store, ids, replies=replies)
        asked = self._readings.of(request).reading.request
        if isinstance(asked, Forget) and asked.words and not asked.everything:
            # The offer holds only ids, and so not which facts were to stay.
            found = plan_words(self._store, holds_keywords(asked), of=request.data.account)
            plan = replace(plan, facts=found.facts, spared=found.spared, quoting=found.quoting)
            plan = replace(plan, rechecks=found.rechecks)
        plan = with_echoes(self._store, plan)
        erasure = plan.erasure()
        whole = erasure.model_copy(update={"ids": tuple(sorted({*ids, *erasure.ids}))})
        said, language = message.data, self._readings.of(message).reading.language
        note = (
            unreached_note(self._store, said.account, language) if is_private(said.audience) else ""
        )
        return Done(
            line(language, "replies", "gone") + note,
            [message.causes(whole), *stand_ins(self._store, whole)],
            forgets=plan,
        )
