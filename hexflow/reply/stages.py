"""A reply, as the stages that it goes through. The first to give an answer ends it."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial

from hexflow.language.packs import line
from hexflow.reply.answer import Answer, answer_of, reply_of
from hexflow.reply.budgeting import generate_within_budget
from hexflow.reply.call import Call
from hexflow.reply.caring import add_helpline, answer_crisis, answer_safe, answer_worry
from hexflow.reply.guard import Guard
from hexflow.reply.hooks import taking_part
from hexflow.reply.requests import Requests
from hexflow.reply.services import Services
from hexflow.reply.turns import spoken
from hexflow.reply.window import Exchange
from hexflow.safety import kid_mode
from hexflow.safety.output_filter import OutputFilter, situation_of
from hexflow.safety.speech import Speech
from hexflow.schemas.reading import Forget

Stage = Callable[[Call, Services], Awaitable[Answer | None]]


async def repeat_fixed_words(call: Call, services: Services) -> Answer | None:
    """A fixed answer reports what was done, so another take repeats it."""
    earlier = call.retake and call.retake.earlier
    if not (earlier and earlier.text) or earlier.trace.model or earlier.edited or call.start:
        return None
    call.output.guard, call.output.offers_to_erase = earlier.guard, earlier.offers_to_erase
    speech = Speech(earlier.written, earlier.text, earlier.emotions)
    for feature in services.features:
        if feature.outdated and (words := await asyncio.to_thread(feature.outdated, call)):
            speech = Speech(words, words, ())
    call.output.speak(speech)
    return Answer((reply_of(call, "answered"),), call.window)


async def apply_kid_mode(call: Call, services: Services) -> Answer | None:
    if call.is_worrying:
        return None
    guard = Guard(services.store, services.log)
    if call.young:
        is_due = await asyncio.to_thread(guard.is_break_due, call)
        call.output.afterword = line(call.language, "kids", "break") if is_due else ""
    if not (
        call.for_child and any(each.reading.care.is_unsafe_for_kids for each in call.understood)
    ):
        return None
    # A child may have anything forgotten, however it is worded.
    if isinstance(call.reading.request, Forget):
        return None
    call.output.guard = "deflected"
    words = line(call.language, "kids", "deflection")
    call.output.speak(Speech(words, words, ()))
    return Answer((reply_of(call, "answered"),), call.window)


async def carry_out_request(call: Call, services: Services) -> Answer | None:
    """To forget or pin, or what a feature does. The first take has done it, so another does not."""
    if call.retake or (request := call.reading.request) is None:
        return None
    nature = partial(services.prompter.nature, call.character)
    requests = Requests(services.store, services.readings, nature, services.features)
    if (done := await asyncio.to_thread(requests.run, request, call.last)) is None:
        return None
    words = kid_mode.tidied(done.words, call.language) if call.for_child else done.words
    call.output.speak(Speech(words, words, ()))
    call.output.offers_to_erase = done.offers_to_erase
    if done.forgets:
        services.follow_erasure(done.forgets)
    return Answer((*done.commands, reply_of(call, "answered")), call.window)


async def ask_features(call: Call, services: Services) -> Answer | None:
    for feature in taking_part(services.features, call):
        if feature.prepare and (words := await feature.prepare(call)) is not None:
            # A skill may have written them, and no skill gets past the safety rules.
            situation = replace(situation_of([call.reading]), for_child=call.for_child)
            output_filter = OutputFilter(services.name(call.character), situation)
            call.output.speak(output_filter.passed(Speech(words, words, ()), finished=True))
            call.output.guard = "filtered" if output_filter.has_cut else ""
            call.exchange = Exchange(spoken(call.owed), "", tuple(owed.id for owed in call.owed))
            return answer_of(call)
    return None


STAGES: tuple[Stage, ...] = (
    repeat_fixed_words,
    answer_crisis,
    add_helpline,
    apply_kid_mode,
    carry_out_request,
    answer_worry,
    ask_features,
    answer_safe,
    generate_within_budget,
)
