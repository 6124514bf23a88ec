"""A word in her ear for one turn. Small models heed it far better than a rule in the persona."""

import re

from hexflow.character.persona import Persona, Reaction
from hexflow.language.detection import ENGLISH, language_of
from hexflow.language.english.intent import Want, sounds_low
from hexflow.reply.window import Window
from hexflow.safety.honesty import question_in
from hexflow.safety.kindness import is_leaving
from hexflow.schemas.learned import Sentiment

NOT_HUMAN = Reaction(when=(), note="Say no: you are an AI, not a human.")
AN_AI = Reaction(when=(), note="Say that you are an AI, not a human.")
GENTLE = Reaction(when=(), note="They are hurting. Be gentle and kind.", emotion="softly")
WHOLE = "Give the whole answer this time, however long it has to be."
ASK_BACK = "React to this message, then ask one short question."
# What she remembers is put in the person's own voice, or a small model takes their life for hers.
BACKGROUND = "That is background. Bring it up only when it matters."
TELL = "Tell me what I ask of that."
PORTRAIT = "Tell me all of that back, briefly, and leave nothing out."
SUGGEST = "Use that in your suggestion, if it bears on it."
REMIND = "So the answer is: {}."
INSIST = "Your reply must say this about me: {}."
ONLY_IF_TOLD = "If I never told you this, say so in your own words. Do not guess."
NEVER_TOLD = (
    "I never told you about this. Point that out, and ask me.",
    "I have not mentioned this before. Say so, and ask me about it.",
    "You have never heard of this from me. Admit it, and ask me.",
)
ADMIT = "Say only that I never told you about this, and ask me."

_GRIEVED = frozenset({"sadness", "grief", "fear"})
_APOLOGY = re.compile(r"\W*(?:so+ )?(?:sorry|oops|my bad|apologies)\b")
_FOND = frozenset({"love", "admiration", "gratitude", "caring"})
_ASKS_FONDNESS = re.compile(
    r"\b(?:you|u) (?:\w+ )?(?:like|love|miss|care about) me\b"
    r"|\b(?:you'?re|you are|ur) (?:\w+ ){0,2}(?:cute|sweet|adorable|best)\b"
)
_FILLERS = ("Oh", "Ah", "Well", "Hm", "Hey", "Alright")
_REPLY_IN = "Reply in "


def reaction_to(
    text: str, want: Want, felt: Sentiment, persona: Persona, *, tender: bool = False
) -> Reaction | None:
    if question := question_in(text):
        return NOT_HUMAN if question == "human" else AN_AI
    if tender:
        return GENTLE
    said, shown = text[-1000:].lower().replace("’", "'"), set(felt.emotions)
    is_grieved = shown & _GRIEVED and felt.sentiment < 0 and not _APOLOGY.match(said)
    if want == "low" or sounds_low(text) or (want in ("chat", "advice") and is_grieved):
        shown.add("distress")
    is_fond = want == "chat" and shown & _FOND and re.search(r"\b(?:you|thanks)\b", said)
    if is_fond or _ASKS_FONDNESS.search(said):
        shown.add("affection")
    return next((each for each in persona.reactions if shown.intersection(each.when)), None)


def should_ask_back(text: str, window: Window) -> bool:
    """When they have told her something, and she has not asked a thing for two turns."""
    # On a window's first turn she would ask about their profile instead.
    has_asked = not window.exchanges or any("?" in each.written for each in window.exchanges[-2:])
    return len(text.split()) > 3 and not (has_asked or "?" in text or is_leaving(text))


def angle(persona: Persona, window: Window) -> list[str]:
    """The one after the last that she was given."""
    angles = persona.angles
    given = (text for each in reversed(window.exchanges) for text in each.noted if text in angles)
    after = angles.index(last) + 1 if (last := next(given, None)) else 0
    return [*angles[after:], *angles][:1]


def language_cue(text: str, window: Window) -> list[str]:
    """On every turn in another language, since her examples pull her back to English."""
    last = (window.last_noted(_REPLY_IN) or ENGLISH).removeprefix(_REPLY_IN).split()[0]
    language = language_of(text) or last
    return [] if language == last == ENGLISH else [f"{_REPLY_IN}{language} only."]


def worn_opening(window: Window) -> str:
    """The word that her last reply began with, if it was a filler or began the one before too."""
    firsts = [re.search(r"(?:\[\w+\] )?(\w*)", each.written) for each in window.exchanges[-2:]]
    before, last = ["", "", *(first[1] for first in firsts if first)][-2:]
    return last if last == before or last in _FILLERS else ""
