"""Whether a message asks, and particular questions: about her, about the chat, and to look."""

import re

from hexflow.language.english.terms import normalised, subject_terms
from hexflow.language.function_words import holds_one_of, opens_a_question
from hexflow.schemas.reading import AboutHer
from hexflow.schemas.sight import Sense

# People often leave the mark out.
_ASKS = re.compile(
    r"[?？؟¿吗]|(?:^|[.!;:] )(?:(?:and|so|but|wait|ok|hold on),? )*"
    r"(?:wh(?:at|o|ere|ich|y)|how)(?:'?s)?\b(?! an? )"
    r"|\b(?:what|how|which \w+|where|when)(?: \w+){0,3} (?:do|did|am|have|was|were) (?:i|we|my)\b"
    r"|, (?:what|how|where|when)(?:'?s| is| was| much| many| old)\b|^when (?:is|was)\b"
    r"|\b(?:whats|wheres|which (?:do|did|should) (?:i|we))\b"
    r"|^(?:do|did|am|have|was) i\b"
    r"|\bwho (?:did|do|am) i\b|\b(?:do|did|can|could|would) (?:you|u)\b|\b(?:have|did) i ever\b"
    r"|\b(?:remind|tell) me\b|\b(?:whether|if) (?:you|u) (?:know|recall|remember)\b"
    r"|(?:^|[,.] )remember\b|\b(?:think|forg[oe]t\w*) (?:wh(?:at|o|ere|en|ich)|how)\b"
)
_OF_THEM = re.compile(
    r"\b(?:i|im|my|me|myself|we|our|he|she|his|her|я|мо[йяеи]\w*|мне|mi[oa]?)\b|[我私]"
)
_HOW_TO = re.compile(r"\b(?:(?:do|am) i|my (?:rights?|options?|chances?|best|next))\b", re.I)
_ABOUT_HER: dict[AboutHer, re.Pattern[str]] = {
    "mood": re.compile(
        r"\bhow(?: are|'re| r| do) (?:you|u)(?: feel\w*| doing| today)*\W*$|\byour mood\b"
    ),
    "character": re.compile(
        r"\b(?:describe|about) yourself\b|\bhave you changed\b|\bwhat are you like\b"
        r"|\byour goals?\b"
    ),
    "age": re.compile(r"\bhow old are (?:you|u)\b|\byour age\b|\bhow long have you (?:been|exi)"),
    "messages_sent": re.compile(r"\bhow many (?:messages|replies) (?:have|did) you (?:\w+ )?sen"),
    "facts_learned": re.compile(
        r"\bhow (?:many (?:facts|things)|much) (?:do|have) you (?:know|remember|learn\w*)"
        r"(?: so far| in all)?\W*$"
    ),
    "people_known": re.compile(
        r"\bhow many (?:people|friends|humans) (?:do|have) you (?:know|have|met|talk\w* to)\b"
    ),
    "favourite_topics": re.compile(r"\bfavou?rite (?:topic|subject)|\blike (?:to )?talk\w* about"),
}
_NOT_A_REQUEST = re.compile(r"\b(?:don'?t|do not|never|stop|not|if|when|i|can'?t) (?:ever )?$")
_SCREEN = re.compile(
    r"\b(?:look at|check(?: out)?|read|see|what'?s on|what is on) (?:my|the|this) "
    r"(?:screen|monitor|desktop)\b(?! ?(?:time|name|shot|play|writ))"
)
_CAMERA = re.compile(
    r"\b(?:look at (?:this|me)|(?:can|do) you see (?:this|me)|what am i holding"
    r"|look at what i'?m holding)(?:,? (?:please|(?:right )?now))*[.!? ]*$"
)
_A_PERSON = re.compile(r"\b(?:he|she|him|her|his|hes|shes)\b", re.I)
_A_THING = re.compile(r"\b(?:they|them|their|its|there)\b|\bit\b(?! i\b)|\bthat\W*$", re.I)
_A_SUBJECT = re.compile(r"\b(?:[Mm]y|[Dd]ads?|[Mm][uo]ms?)\b|(?<=[a-z] )[A-Z][a-z]")
_OF_THIS_CHAT = re.compile(r"\bi (?:just )?(?:sa(?:y|id)|tell|told|mention)|\bearlier\b", re.I)
_OWN_NAME = re.compile(r"\bmy (?:first |own )?name\b|\bam i called\b", re.I)
_OWN_LEAD = re.compile(r"\s*((?:i|my|we|our)\b.*),", re.I)
_FEW_TERMS = 3
_A_PHRASE = 2
_WHEN = re.compile(
    r"\bwhen (?:did|was)\b|\b(?:how long|today|yesterday|this morning|earlier)\b", re.I
)
_ANOTHER_TIME = re.compile(
    r"\b(?:tomorrow|yesterday|next|last|ago|until|till|was|will|(?:in|on) (?!an? )\w+)\b", re.I
)


def is_a_question(text: str) -> bool:
    return bool(_ASKS.search(text[-1000:].lower())) or opens_a_question(text)


def may_ask_how_to(text: str) -> bool:
    return bool(_HOW_TO.search(text))


def speaks_of_self(text: str) -> bool:
    return bool(_OF_THEM.search(text[-1000:].lower())) or holds_one_of("first_person", text)


def asking_part(text: str) -> str:
    """The question, without the clauses that lead up to it."""
    clauses = re.split(r"(?<=[.,!?;:]) +", text[-1000:])
    first = next((n for n, each in enumerate(clauses) if _ASKS.search(each.lower())), 0)
    return " ".join(clauses[first:])


def own_lead(question: str) -> str:
    """What its writer tells of themselves before asking, if anything."""
    return found[1] if (found := _OWN_LEAD.match(question)) else ""


def asked_about_her(text: str) -> tuple[AboutHer, ...]:
    said = normalised(text)
    return tuple(name for name, pattern in _ABOUT_HER.items() if pattern.search(said))


def look_asked(text: str) -> Sense | None:
    said = text[-300:].lower().replace("’", "'")
    patterns: dict[Sense, re.Pattern[str]] = {"screen": _SCREEN, "camera": _CAMERA}
    for sense, pattern in patterns.items():
        if (found := pattern.search(said)) and not _NOT_A_REQUEST.search(said[: found.start()]):
            return sense
    return None


def refers_back(text: str) -> bool:
    """Whether it takes its subject from the last exchange, as "how old is she?" does."""
    text = asking_part(text)
    pronoun = _A_PERSON.search(text)
    if not pronoun and len(subject_terms(text)) <= _FEW_TERMS:
        pronoun = _A_THING.search(text)
    if not pronoun:
        return False
    before = text[: pronoun.start()]
    return not _A_SUBJECT.search(before) and len(subject_terms(before)) < _A_PHRASE


def asks_about_this_chat(text: str) -> bool:
    return bool(_OF_THIS_CHAT.search(text))


def asks_own_name(text: str) -> bool:
    return bool(_OWN_NAME.search(text))


def asks_when(text: str) -> bool:
    """Whether the answer depends on when something was said."""
    return bool(_WHEN.search(text))


def asks_for_another_time(text: str) -> bool:
    """Of a question about the date or time, whether it means one other than here and now."""
    return bool(_ANOTHER_TIME.search(text))
