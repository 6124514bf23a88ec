"""Gets a reply out of the model, however long the model is away."""

import asyncio
import itertools
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from hexflow.agency.replies.call import Call
from hexflow.agency.replies.checking import Evasive, allergy_afterword
from hexflow.agency.replies.errands import Errands
from hexflow.agency.replies.guarding import Guard
from hexflow.agency.replies.looking_up import prompt_after_look_up
from hexflow.agency.replies.prompting import Prompter
from hexflow.agency.replies.reminding import LAPSED, has_lapsed_reminder
from hexflow.agency.replies.writing import Writing, reasons_unopened
from hexflow.agency.sight.looking import look_if_asked
from hexflow.agency.skills.using import Skills
from hexflow.agency.tasks.executive import Executive
from hexflow.agency.voice.playback import is_spoken, until_played
from hexflow.agency.voice.retelling import as_spoken_prose
from hexflow.errors import HexflowError, StorageError
from hexflow.home.settings import Settings
from hexflow.log.interface import Log
from hexflow.mind.aloud.retelling import plain_opening
from hexflow.mind.errands import Forget, errand_in
from hexflow.mind.look_up import look_up_prompt
from hexflow.mind.safety import kid_mode
from hexflow.mind.safety.crisis import Crisis
from hexflow.mind.safety.honesty import the_truth
from hexflow.mind.safety.screening import Screen, situation_of
from hexflow.mind.safety.unfitting import is_unfitting
from hexflow.mind.safety.windows import is_tender
from hexflow.mind.speech import Speech
from hexflow.mind.turns import spoken
from hexflow.mind.window import Exchange, PersonaTooLong, Window
from hexflow.models.llm import ContextOverflow, Llm, ModelDown, ModelRefused, backoff
from hexflow.schemas.control import dead_letter, describe
from hexflow.schemas.event import Event, Payload, derive_id, draw
from hexflow.schemas.talk import Notice, Partial, Reply
from hexflow.senses.despair import despair_in

MODEL_AWAY = "Ugh, my brain isn't answering. I've got your message, and I'll reply when it's back."
OUT_OF_ORDER = "Something's wrong on my end. I've got your message, and I'll reply when I can."

_QUIET_RETRIES = 2
_QUIET_SECONDS = 10
_TRIES_FOR_A_FAULT = 4
_HEALTH_CHECK = [{"role": "user", "content": "Hi"}]


@dataclass(frozen=True)
class Answer:
    events: tuple[Event[Payload], ...]
    window: Window | None
    folded: bool = False


class _Speechless(HexflowError):
    pass


class Answerer:
    def __init__(
        self,
        llm: Llm,
        prompter: Prompter,
        executive: Executive,
        skills: Skills,
        log: Log,
        say: Callable[[str], None],
        settings: Settings,
    ) -> None:
        self._llm = llm
        self._prompter = prompter
        self._executive = executive
        self._skills = skills
        self._errands = Errands(prompter.store, log, prompter.nature)
        self._guard = Guard(prompter.store, log)
        self._log = log
        self._say = say
        self._max_tokens = settings.llm.max_tokens
        self._retells = settings.voice.retell
        self._preparing = asyncio.Semaphore(2)
        self._reasons: dict[str, bool | None] = {}
        self._told: set[str] = set()
        self.trouble: str | None = None
        self.latest: tuple[str, Window | None] | None = None

    def name(self) -> str:
        return self._prompter.persona().name

    async def second_opinion(self, text: str) -> Crisis | None:
        """This may wait for the embedder, so it runs off the loop."""
        embed = self._prompter.recall.meaning.embed_with_minilm
        return await asyncio.to_thread(despair_in, text, embed)

    async def answer(self, call: Call) -> Answer:
        answer = await self._answer(call)
        reply = next(event.data for event in answer.events if isinstance(event.data, Reply))
        if is_spoken(call) and reply.outcome == "answered":
            speak = partial(self._show, call, reply.text, "last", last=True)
            # An interruption must undo neither a command nor the answer to a crisis.
            if call.crisis or len(answer.events) > 1:
                speak()
            else:
                await until_played(self._log, call.reply_id, speak)
        return answer

    async def _answer(self, call: Call) -> Answer:
        try:
            if answer := await self._repeat(call):
                return answer
            if call.crisis:
                return await self._care(call, call.crisis)
            if call.young:
                is_due = await asyncio.to_thread(self._guard.is_break_due, call)
                call.afterword = kid_mode.BREAK * is_due
            if answer := self._deflect(call) or await self._errand(call) or await self._task(call):
                return answer
            await look_if_asked(self._prompter.store, self._log, call)
            await self._persist(call)
        except Exception as error:
            return self._failed(call, error)
        reply = call.reply("answered")
        window = call.window_after(reply.data)
        if not call.has_output:
            return Answer((reply,), window)
        with suppress(HexflowError):
            frame = self._prompter.frame(await self._llm.info(), call.for_child)
            # Folding now lets the new window be read while nobody is waiting.
            if window and (folded := window.with_room_for(frame.room // 10, frame)) is not window:
                place = call.last.key, frame, call.for_child
                folded = await asyncio.to_thread(self._prompter.opened, folded, *place)
                return Answer((reply,), folded, folded=True)
        return Answer((reply,), window)

    async def warm(self, conversation: str, window: Window | None) -> None:
        with suppress(HexflowError):
            for_child = await asyncio.to_thread(self._guard.is_for_child, conversation)
            frame = self._prompter.frame(model := await self._llm.info(), for_child)
            if window is None and self.latest and self.latest[0] == conversation:
                window = self.latest[1]
            if window is None:
                load = self._prompter.load
                window, _ = await asyncio.to_thread(load, conversation, frame, for_child)
            opened = self._prompter.opened
            window = await asyncio.to_thread(opened, window, conversation, frame, for_child)
            prompt = window.prompt(frame, ".")
            await self._llm.warm(prompt, conversation=conversation, shift=window.is_shifted)
            if model.needs_look_up and model.is_embedded:
                prompt = look_up_prompt([], "")
                await self._llm.warm(prompt, conversation=conversation, purpose="look-up")

    async def warm_again(self) -> None:
        """After a background call, for a server on which it pushed the chat out of the cache."""
        with suppress(HexflowError):
            if (await self._llm.info()).keeps_one_prefix and self.latest:
                await self.warm(*self.latest)

    async def _repeat(self, call: Call) -> Answer | None:
        """Words that code gave her report what was done, so another take says them again."""
        earlier = call.retake and call.retake.earlier
        if not (earlier and earlier.text) or earlier.trace.model:
            return None
        call.guard, call.offers_to_erase = earlier.guard, earlier.offers_to_erase
        speech = Speech(earlier.written, earlier.text, earlier.emotions)
        if await asyncio.to_thread(has_lapsed_reminder, self._prompter.store, call.last.id):
            speech = Speech(LAPSED, LAPSED, ())
        call.speak(speech)
        return Answer((call.reply("answered"),), call.window)

    async def _care(self, call: Call, crisis: Crisis) -> Answer:
        words = await asyncio.to_thread(self._guard.caring_words, crisis, call)
        call.guard = "crisis"
        call.speak(Speech(words, words, ()))
        call.exchange = Exchange(spoken(call.owed), words, (call.last.id,), is_crisis=True)
        reply = call.reply("answered")
        return Answer((reply,), call.window_after(reply.data))

    def _deflect(self, call: Call) -> Answer | None:
        if not (call.for_child and any(is_unfitting(owed.data.text) for owed in call.owed)):
            return None
        # A child may have anything forgotten, however it is worded.
        if isinstance(errand_in(call.last.data.text), Forget):
            return None
        call.guard = "deflected"
        call.speak(Speech(kid_mode.DEFLECTION, kid_mode.DEFLECTION, ()))
        return Answer((call.reply("answered"),), call.window)

    async def _errand(self, call: Call) -> Answer | None:
        if call.retake or (errand := errand_in(call.last.data.text)) is None:
            return None
        done = await asyncio.to_thread(self._errands.run, errand, call.last)
        if done is None:
            return None
        words = kid_mode.tidied(done.words) if call.for_child else done.words
        call.speak(Speech(words, words, ()))
        call.offers_to_erase = done.offers_to_erase
        return Answer((*done.commands, call.reply("answered")), call.window)

    async def _task(self, call: Call) -> Answer | None:
        def progress(doing: str) -> None:
            draft = Partial(
                reply_id=call.reply_id, source=call.last.data.source, text="", doing=doing
            )
            self._publish(call, draft, f"{call.seconds}")

        if (words := await self._executive.work(call, progress)) is None:
            return None
        # A skill may have written them, and no skill gets past the safety rules.
        situation = replace(situation_of([call.last.data.text]), for_child=call.for_child)
        screen = Screen(self.name(), situation)
        call.speak(screen.passed(Speech(words, words, ()), finished=True))
        call.guard = "filtered" if screen.has_cut else ""
        call.exchange = Exchange(spoken(call.owed), "", tuple(owed.id for owed in call.owed))
        reply = call.reply("answered")
        return Answer((reply,), call.window_after(reply.data))

    async def _persist(self, call: Call) -> None:
        """Try until there is a reply, or it is clear that these messages will never get one."""
        faults = 0
        for attempt in itertools.count():
            try:
                await self._attempt(call, attempt)
                break
            except Evasive:
                call.was_evasive = True
            except (ContextOverflow, _Speechless):
                if (faults := faults + 1) == _TRIES_FOR_A_FAULT:
                    raise
            except ModelDown as error:
                if self._owns_up_alone(call):
                    break
                if error.is_refusal:
                    raise
                if await self._fails_on_this_alone(call, error, attempt):
                    faults += 1
                    if faults == _TRIES_FOR_A_FAULT:
                        raise
                await self._wait(call, attempt, MODEL_AWAY, error, error.retry_after)
            except (StorageError, PersonaTooLong) as error:
                await self._wait(call, attempt, OUT_OF_ORDER, error)
        self._told.discard(call.last.key)

    def _owns_up_alone(self, call: Call) -> bool:
        """Whether she is human is a question that need not wait for the model."""
        question = situation_of([call.last.data.text]).question
        if question is None or len(call.owed) > 1:
            return False
        words = the_truth(self.name(), question)
        call.guard, call.has_output = "filtered", False
        call.speak(Speech(words, words, ()))
        return True

    def _recovered(self) -> None:
        if self.trouble:
            self.trouble = None
            self._say("She can answer again.")

    async def _attempt(self, call: Call, attempt: int) -> None:
        model = await self._llm.info()
        # A crowd must leave threads free for taking messages in.
        async with self._preparing:
            draft = await asyncio.to_thread(self._prompter.draft, call, model)
        prompt = await prompt_after_look_up(self._llm, self._prompter, call, draft)
        call.mark("prompt")
        persona = self._prompter.persona()
        situation = replace(
            situation_of([owed.data.text for owed in call.owed], call.last.data.source),
            for_child=call.for_child,
            is_tender=bool(call.window and is_tender(call.window)),
            risk=call.risk,
        )
        screen = Screen(persona.name, situation)
        retells = self._retells and is_spoken(call)
        is_delicate = situation.question or situation.is_tender
        filters = not is_delicate and self._skills.having("filter_reply")
        stream = self._llm.stream(
            prompt,
            conversation=call.last.key,
            max_tokens=min(self._max_tokens, model.context * 3 // 10),
            seed=int(draw(call.reply_id, "seed") * 2**30) + attempt,
            tags=call.tags,
            unlike=call.worn_opening,
            without=() if call.is_exact else call.habits.words,
            exact=call.is_exact,
            shift=bool(call.window and call.window.is_shifted),
            pictures=call.pictures,
        )

        def show(speech: Speech) -> None:
            self._recovered()
            if not filters and speech.text not in ("", call.speech.text) and call.speak(speech):
                shown = plain_opening(call.speech.text) if retells else call.speech.text
                self._show(call, shown, f"{attempt}.{len(speech.written)}")

        reasons, trial = self._reasons.get(model.name), partial(reasons_unopened, self._llm)
        writing = Writing(call, persona, screen, show, reasons=reasons, trial=trial)
        speech = await writing.read(stream)
        self._reasons[model.name] = writing.reasons
        self._recovered()
        if not screen.has_cut:
            if not (speech.text or situation.question):
                raise _Speechless("The model wrote no reply. If it reasons, raise llm.max_tokens.")
            speech = screen.passed(speech, finished=True)
        if filters and not screen.has_cut:
            speech = replace(speech, text=await self._skills.filtered(speech.text))
            screen = Screen(persona.name, situation)
            speech = screen.passed(speech, finished=True)
        if retells and not screen.has_cut:
            speech = await as_spoken_prose(self._llm, call, speech, persona.name)
            screen = Screen(persona.name, situation)
            speech = screen.passed(speech, finished=True)
        call.guard = "filtered" if screen.has_cut else ""
        call.is_cut = writing.is_cut and not screen.has_cut
        call.speak(speech)
        call.afterword = f"{allergy_afterword(call, speech.text)} {call.afterword}".strip()

    async def _fails_on_this_alone(self, call: Call, error: ModelDown, attempt: int) -> bool:
        """Whether a server that keeps failing on this prompt can answer another one."""
        if attempt < _TRIES_FOR_A_FAULT or not (error.status == 500 or call.has_output):
            return False
        try:
            async with asyncio.timeout(15):
                await self._llm.ask(_HEALTH_CHECK, schema=None, max_tokens=2)
        except (ModelDown, ModelRefused, TimeoutError):
            return False
        return True

    async def _wait(
        self, call: Call, attempt: int, words: str, error: Exception, at_least: float | None = None
    ) -> None:
        if attempt >= _QUIET_RETRIES or call.seconds > _QUIET_SECONDS:
            if not self.trouble:
                self._say(f"{error} Messages are kept, and answered once it works.")
            self.trouble = str(error)
            repeated = call.last.key in self._told
            if not call.is_held_up:
                call.is_held_up = True
                self._told.add(call.last.key)
                notice = Notice(
                    reply_id=call.reply_id,
                    source=call.last.data.source,
                    text="" if repeated else words,
                    reason=str(error),
                )
                self._publish(call, notice, call.last.id)
        await asyncio.sleep(backoff(attempt, retry_after=at_least))

    def _failed(self, call: Call, error: Exception) -> Answer:
        was_begun = isinstance(error, ModelDown | ModelRefused) and call.speech.text
        call.is_cut = bool(was_begun)
        reply = call.reply("interrupted" if was_begun else "declined", describe(error))
        self._say(f"A message could not be answered. {reply.data.reason}")
        self._told.discard(call.last.key)
        self.trouble = None
        letters = (dead_letter("respond", owed.id, error) for owed in call.owed)
        return Answer((reply, *letters), call.window_after(reply.data))

    def _show(self, call: Call, text: str, distinction: str, *, last: bool = False) -> None:
        draft = Partial(
            reply_id=call.reply_id,
            source=call.last.data.source,
            text=text,
            emotion=next(iter(call.speech.emotions), ""),
            aloud=is_spoken(call),
            last=last,
        )
        self._publish(call, draft, distinction)

    def _publish(self, call: Call, data: Partial | Notice, distinction: str) -> None:
        self._log.append([call.event(derive_id(data.TYPE, call.reply_id, distinction), data)])
