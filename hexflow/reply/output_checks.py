"""What code corrects in the model's output, before any of it is shown."""

from hexflow.character.persona import Persona
from hexflow.errors import HexflowError
from hexflow.language.english.allergies import risk_in, warns
from hexflow.language.english.replies import without_echo
from hexflow.reply.call import Call
from hexflow.reply.continuing import continued
from hexflow.reply.emotion_tags import speech_in
from hexflow.reply.grounding import first_sentences, is_enough, whole_sentences
from hexflow.reply.numbers import with_true_numbers
from hexflow.reply.repetition import before_stock_phrase, without_open_phrase
from hexflow.safety.speech import Speech


class Evasive(HexflowError):
    """The reply neither gave the answer in her note nor admitted that there is none."""


def cut_short(output: str, call: Call) -> str | None:
    """What to keep of the output, if the model is not to go on."""
    kept = None
    if call.last.data.in_story and not call.reading.framing.is_played:
        kept = _before_their_line(output, call.last.data.text)
    elif call.checks.grounds:
        said = output.partition("] ")[2] or output
        if is_enough(said, has_answered=bool(call.checks.grounds.kept(said, finished=False))):
            kept = whole_sentences(output)
    elif call.checks.repetition.phrases:
        kept = before_stock_phrase(output, call.checks.repetition.phrases)
        if call.checks.most_sentences:
            kept = kept or first_sentences(output, call.checks.most_sentences)
    return kept or None


def _before_their_line(output: str, said: str) -> str | None:
    """Out of its part, a small model answers, writes their aside itself, and answers again."""
    lines = output.split("\n")
    bare = [line.strip("()[]* ").casefold() for line in lines]
    theirs = said.strip("()[]* \n").casefold()
    kept = "\n".join(lines[: bare.index(theirs)]).rstrip() if theirs and theirs in bare else ""
    return kept if "." in kept or "!" in kept else None


def checked_speech(output: str, call: Call, persona: Persona, *, finished: bool) -> Speech:
    if call.checks.repetition.echoes and not call.checks.is_exact:
        output = without_echo(output, finished=finished)
    if call.checks.repetition.phrases and not (finished or call.checks.grounds):
        output = without_open_phrase(output)
    notes = (each.noted for each in (call.window, call.exchange) if each)
    true = with_true_numbers(output, call.checks.numbers, finished=finished)
    note = frozenset[str]().union(*notes)
    if call.checks.most_sentences:
        # In plain talk, a small model that has read her notes writes some of its own.
        note |= {"Note:"}
    tags = persona.tags().union(call.checks.tags)
    if call.start and call.is_within_turn:
        whole = call.start.written.rstrip() + true
        return speech_in(whole, name=persona.name, finished=finished, tags=tags, note=note)
    speech = speech_in(true, name=persona.name, finished=finished, tags=tags, note=note)
    if call.start:
        return continued(call.start, speech, name=persona.name, finished=finished)
    if call.checks.grounds is None:
        return speech
    text = call.checks.grounds.kept(speech.text, finished=finished)
    if finished and not text:
        if not call.checks.was_evasive:
            raise Evasive("The model evaded the question.")
        text = call.checks.grounds.otherwise
    shorter = before_stock_phrase(text, call.checks.repetition.phrases)
    if shorter and call.checks.grounds.kept(shorter, finished=True):
        text = shorter
    return Speech("".join(f"[{tag}] " for tag in speech.emotions[:1]) + text, text, speech.emotions)


def allergy_afterword(call: Call, text: str) -> str:
    """For a dish that she herself has suggested."""
    risk = risk_in(text, call.checks.allergens, call.reading.language)
    return risk.warning() if risk and not warns(text, risk) else ""
