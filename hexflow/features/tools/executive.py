"""Tells a task from small talk, and works through it before she answers."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import timedelta

from hexflow.features.tools import prompts
from hexflow.features.tools.planner import Planner
from hexflow.features.tools.task import Task
from hexflow.language.english.tool_requests import asks_something, is_a_short_follow_up
from hexflow.log.interface import Log
from hexflow.memory.actions import actions_for
from hexflow.memory.inner import mind_of
from hexflow.memory.store import Store
from hexflow.models.llm import ContextOverflow, Llm, ModelDown, ModelRefused
from hexflow.models.tokens import clipped
from hexflow.reply.call import Call
from hexflow.reply.tool import Arguments, Asker, Tool, Toolbox
from hexflow.schemas.actions import Act, Outcome, Refinement, TaskPlan
from hexflow.schemas.event import Event
from hexflow.schemas.inner import Growth, Step
from hexflow.schemas.reading import Understood, Verdict
from hexflow.schemas.talk import OWNER, Message
from hexflow.schemas.topics import ACTIONS, MESSAGES

_QUESTION_LASTS = timedelta(minutes=15)
_MOST_OFFERED = 16
_REQUEST_TOKENS = 500
_NOTE_TOKENS = 600
_CUE_CHARACTERS = 2000
_DROPPED = "Fine, I've dropped it."
_UNDONE = "You could not use your tools just now, so nothing was done or looked up. Say so."


class Executive:
    def __init__(self, llm: Llm, store: Store, log: Log) -> None:
        self.toolboxes: list[Toolbox] = []
        self._planner = Planner(llm)
        self._store = store
        self._log = log
        self._settings = store.settings.agency

    async def work(self, call: Call, progress: Callable[[str], None]) -> str | None:
        """Leave what came of it in the call's notes, or give the words that are her answer."""
        # A replay must not act on the world again.
        if call.last.data.origin != "live":
            return None
        tools = [tool for toolbox in self.toolboxes for tool in toolbox()]
        obeyed = [await self._obey(call, message, tools, progress) for message in call.understood]
        if all(obeyed):
            return "\n".join(obeyed)
        for words in filter(None, obeyed):
            call.findings.notes.append(
                f'Tell them what their command gave: "{clipped(words, 200)}"'
            )
        if any(obeyed):
            return None
        # The yes is not the last message if a "stop" came during the work.
        for message in call.understood:
            if not isinstance(verdict := message.reading.request, Verdict):
                continue
            if (act := await asyncio.to_thread(self._awaiting, call, message.event)) is None:
                continue
            if not verdict.yes or _is_called_off(message, call):
                return _DROPPED
            task = await self._open(call, message, progress)
            if not task.rounds:
                tool = next((t for t in tools if t.name == act.tool and t.is_for(task.asker)), None)
                await task.perform(task.unfinished or act, tool, is_approved=True)
            return _concluded(task, call)
        if self._settings.plan == "never":
            return None
        for message in reversed(call.understood):
            text = message.text[:_CUE_CHARACTERS]
            cued = [tool for tool in tools if tool.is_cued(text)]
            if cued or (self._settings.plan == "questions" and asks_something(text)):
                if _is_called_off(message, call):
                    return _DROPPED
                task = await self._open(call, message, progress)
                return await self._carry_out(task, call, cued, tools)
        return None

    async def _obey(
        self,
        call: Call,
        message: Understood,
        tools: Sequence[Tool],
        progress: Callable[[str], None],
    ) -> str:
        """What a message gives as a command, or nothing if it is none."""
        for tool in tools:
            if (arguments := tool.command(message.text)) is not None:
                task = await self._open(call, message, progress)
                await _use_once(task, tool, arguments)
                return task.rounds[-1].outcome.text
        return ""

    async def _carry_out(
        self, task: Task, call: Call, cued: Sequence[Tool], tools: Sequence[Tool]
    ) -> str | None:
        theirs = {t.name: t for t in (*cued, *tools) if t.is_for(task.asker) and t.is_offered}
        if not any(tool.name in theirs for tool in cued) and self._settings.plan == "cued":
            return None
        bars = [tool.barred(task.asker) for tool in cued if tool.name in theirs]
        if bars and all(bars):
            return bars[0]
        call.findings.notes += [f'If nothing else answers it, say: "{bar}"' for bar in bars if bar]
        if len(cued) == 1 and (arguments := cued[0].plain_use(task.asker.text)):
            await _use_once(task, cued[0], arguments)
            return _concluded(task, call)
        request = await asyncio.to_thread(self._request, task.asker.message)
        try:
            plan = task.plan or await self._plan(task, request, [*theirs.values()][:_MOST_OFFERED])
            # The choice is made before any page is read, so no page can widen it.
            names = {*plan.tools, *(tool.name for tool in cued)} if plan.tools else set()
            await self._loop(task, request, plan, {n: t for n, t in theirs.items() if n in names})
            await self._refine(task, request)
        except TimeoutError:
            call.findings.notes.append("You ran out of time. Say what you have so far.")
        except (ContextOverflow, ModelDown, ModelRefused):
            if not task.rounds:
                call.findings.notes.append(_UNDONE)
        return _concluded(task, call)

    async def _plan(self, task: Task, request: str, tools: Sequence[Tool]) -> TaskPlan:
        task.progress("Thinking it over")
        state = await asyncio.to_thread(self._state, task.asker.message.data.character)
        async with asyncio.timeout_at(task.deadline):
            plan = await self._planner.plan(task.asker, request, state, tools)
        await task.record(plan)
        return plan

    async def _loop(self, task: Task, request: str, plan: TaskPlan, tools: dict[str, Tool]) -> None:
        while tools and len(rounds := task.rounds) < self._settings.rounds:
            if rounds and rounds[-1].outcome.verbatim:
                return
            if (act := task.unfinished) is None:
                if asyncio.get_running_loop().time() >= task.deadline:
                    raise TimeoutError
                async with asyncio.timeout_at(task.deadline):
                    offered = list(tools.values())
                    act = await self._planner.next_act(task.asker, request, plan, rounds, offered)
            done = [(each.act.tool, each.act.arguments) for each in rounds]
            if act is None or (act.tool, act.arguments) in done:
                return
            await task.perform(act, tools.get(act.tool))

    async def _refine(self, task: Task, request: str) -> None:
        rounds = task.rounds
        if (
            self._settings.refine
            and rounds
            and not (task.refinement or rounds[-1].outcome.verbatim)
        ):
            with suppress(TimeoutError):
                async with asyncio.timeout_at(task.deadline):
                    text = await self._planner.refine(task.asker, request, rounds)
                await task.record(Refinement(**task.asker.place, text=text))

    async def _open(
        self, call: Call, understood: Understood, progress: Callable[[str], None]
    ) -> Task:
        message, words = understood.event, understood.reading.words
        deadline = asyncio.get_running_loop().time() + self._settings.seconds

        def opened() -> Task:
            self._store.wait_for(lambda: self._log.ends([MESSAGES, ACTIONS]))
            said, people = message.data, self._store.people()
            is_owner = people.person(said.account) == OWNER and not call.young
            asker = Asker(
                message, people.scope(said.audience, said.account), is_owner, call.for_child, words
            )
            stored = actions_for(self._store, message.id)
            return Task(call.emit, asker, stored, deadline=deadline, progress=progress)

        return await asyncio.to_thread(opened)

    def _awaiting(self, call: Call, message: Event[Message]) -> Act | None:
        """The act that she asked about after this person's last message, if they are the owner."""
        if self._store.people().person(message.data.account) != OWNER or call.young:
            return None
        self._store.wait_for(lambda: self._log.ends([MESSAGES, ACTIONS]))
        before = self._earlier(message)
        # A yes that came before her question was shown is no answer to it.
        if before is None or before.id in {owed.id for owed in call.owed}:
            return None
        for event in reversed(steps := actions_for(self._store, before.id)):
            is_fresh = timedelta(0) < message.time - event.time < _QUESTION_LASTS
            if isinstance(event.data, Outcome) and event.data.awaits_a_yes and is_fresh:
                act = [step.data for step in steps if isinstance(step.data, Act)][-1]
                return act.model_copy(update={"round": 1})
        return None

    def _earlier(self, message: Event[Message]) -> Event[Message] | None:
        talk = self._store.recent(message.key, 50, live=True)
        recent = [each for each in talk if each.data.character == message.data.character]
        ids = [each.id for each in recent]
        before = recent[: ids.index(message.id)] if message.id in ids else recent
        return next((m for m in reversed(before) if m.data.account == message.data.account), None)

    def _request(self, message: Event[Message]) -> str:
        """A short "look that up" needs what came before it."""
        text, before = clipped(message.data.text, _REQUEST_TOKENS), self._earlier(message)
        if before and is_a_short_follow_up(text) and message.time - before.time < _QUESTION_LASTS:
            return f"{text}\n(Just before, they said: {clipped(before.data.text, 100)})"
        return text

    def _state(self, character: str) -> str:
        ledger = mind_of(self._store, character)
        step, growth = ledger.one(Step), ledger.one(Growth) or Growth()
        sureness = "sure" if growth.confidence >= 0.5 else "unsure"
        return f"You feel {step.label if step else 'neutral'}, and {sureness} of yourself."


async def _use_once(task: Task, tool: Tool, arguments: Arguments) -> None:
    if not task.rounds:
        act = Act(**task.asker.place, round=1, tool=tool.name, arguments={**arguments})
        await task.perform(task.unfinished or act, tool)


def _is_called_off(message: Understood, call: Call) -> bool:
    later = call.understood[call.understood.index(message) + 1 :]
    return any(
        each.reading.calls_off or each.reading.request == Verdict(yes=False)
        for each in later
        if each.event.data.account == message.event.data.account
    )


def _concluded(task: Task, call: Call) -> str | None:
    rounds = task.rounds
    if not rounds:
        return None
    if rounds[-1].outcome.verbatim:
        return rounds[-1].outcome.text
    call.output.citations = tuple(each for done in rounds for each in done.outcome.citations)
    if task.refinement and task.refinement.text:
        found = clipped(" ".join(task.refinement.text.replace('"', "'").split()), _NOTE_TOKENS)
        call.findings.notes.append(f'Your tools found: "{found}"')
    else:
        call.findings.notes += [prompts.told(done, _NOTE_TOKENS // len(rounds)) for done in rounds]
    tone = f", in a {task.plan.tone} tone" if task.plan and task.plan.tone else ""
    call.findings.notes.append(f"Tell them that{tone}.")
    return None
