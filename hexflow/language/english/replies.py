"""What her model wrote: its sentences, guesses, admissions, stock phrases and emotion tags."""

import re

from hexflow.language.words import terms

# Every persona has these beside its own, since her mood and her avatar use them.
EMOTION_WORDS = frozenset(
    """admiration admiring affectionate afraid amused amusement anger angry annoyance annoyed
    anxious approval ashamed blush blushes blushing bored calm caring cheerful concerned confident
    confused confusion contentment curiosity curious defensive delighted desire
    disappointed disappointment disapproval disgust disgusted embarrassed embarrassment excited
    excitement fear flustered frustrated gentle grateful gratitude grief grin grins grumpy happy
    hopeful hurt irritated jealous joy joyful laughing laughs love loving mischievous nervous
    nervousness neutral optimism playful pout pouts pride proud realization relaxed relief relieved
    remorse sad sadness sarcastic sassy scared serious shocked shy sigh sighs sincere skeptical
    sleepy smirk smirks smug soft softly sorry surprise surprised suspicious sympathetic teasing
    thinking thoughtful tired tsundere warm worried""".split()  # noqa: SIM905
)
HELP_DESK_PHRASES = (
    "Let me know if",
    "Just let me know",
    "Feel free to ask",
    "Is there anything else",
    "I'm here to help",
    "How can I help",
    "How can I assist",
    "If you need anything",
)
ESSENTIAL_WORDS = frozenset({"you", "your", "it", "the", "that", "what", "don"})
STOCK_WORDS = frozenset({"Sounds", "sounds"})
FILLER_OPENINGS = ("Oh", "Ah", "Well", "Hm", "Hey", "Alright")
YES_OR_NO = frozenset(terms(["yes", "no"]))
_SAYS_NOTHING = re.compile(
    r"(?:not|n't) (?:sa(?:id|y)|mention|specif|stat|provid|enough|in the diary)|\bunknown\b", re.I
)

_SENTENCE = re.compile(
    r".+?(?:(?<!\bM[rs])(?<!\bMrs)(?<!\b[DS][rt])[.!?…]+[\"')]*\s+|\n+|\Z)", re.S
)
_GUESSES = (
    r"\b(?:i(?:'d)? bet|guess(?:ing)?|let's say|probably|maybe|perhaps|must be|i'd say|assum\w+)\b"
)
_GUESSING_CLAUSE = re.compile(rf"[,;] (?:but|so|though|and) [^.!?]{{0,20}}{_GUESSES}[^.!?]*", re.I)
_OPENING_NO = r"^\W*no(?:pe)?[,.!]"
_ADMITS = re.compile(
    r"(?:never|n't|\bnot)(?: [\w']+){0,3} (?:t[eo]l[dl]\b|sa(?:id|y)|mention|share|hear)"
    # "Can't remember, huh?" is a jibe at them.
    r"|(?<!you do)(?<!you ca)(?:n't|\bnot) (?:even )?(?:know|remember|recall)(?!\w*,? (?:huh|eh)\b)"
    r"|no (?:idea|clue)|news to me"
    r"|how (?:would|should) i know|first i(?:'ve| have)? hear"
    rf"|{_OPENING_NO}|\bnot a (?:peep|word|clue|detail)"
    r"|\byou (?:didn't|haven't|never did)[,.!]",
    re.I,
)
_OF_THEM = re.compile(r"\byou(?:r|rs)?\b", re.I)
_CITES = re.compile(
    r"(?<!have )(?<!did )(?<!if )\byou(?:'ve| have| once| just)? (?:told me|said|mentioned)\b"
    r"|\bi (?:do )?(?:remember|recall)\b",
    re.I,
)
_QUOTED = re.compile(r'["“][^"“”]*["”]')
_OWNED = re.compile(r"\bmy (\w{3})", re.I)
_OPENER = r"(?P<tag>(?:\[\w+\] )?)(?!Wh|How|You\b|Are |Did |Do |Is )(?:[\w'’-]+,? ){0,4}"
_ECHO = re.compile(rf"{_OPENER}[\w'’-]+\?\s*")
_MAY_BE_AN_ECHO = re.compile(rf"{_OPENER}[\w'’,-]*")


def sentences_in(text: str, *, finished: bool) -> list[str]:
    """Until the text is finished, its last sentence is left out."""
    sentences = _SENTENCE.findall(text)
    return sentences if finished else sentences[:-1]


def admits_not_knowing(text: str) -> bool:
    return bool(_ADMITS.search(text.replace("’", "'")))


def without_opening_no(text: str) -> str:
    return re.sub(_OPENING_NO, "", text, flags=re.I).lstrip()


def says_it_is_unknown(answer: str) -> bool:
    """Of the short answer to a look-up."""
    return bool(_SAYS_NOTHING.search(answer))


def is_a_guess(sentence: str) -> bool:
    return bool(re.search(_GUESSES, sentence, re.I))


def without_guesses(text: str) -> str:
    """Without clauses such as ", but I bet it is Tom"."""
    return _GUESSING_CLAUSE.sub("", text)


def claims_their_possession(sentence: str, question: str) -> bool:
    """Whether she answers "what is my dog called?" with "my dog"."""
    return not set(_OWNED.findall(question.lower())).isdisjoint(_OWNED.findall(sentence.lower()))


def with_quotes_as_theirs(text: str) -> str:
    """Where she quotes them, "my" is no claim of hers."""
    return _QUOTED.sub(lambda quote: re.sub(r"\bmy\b", "your", quote[0], flags=re.I), text)


def speaks_of_them(sentence: str) -> bool:
    return bool(_OF_THEM.search(sentence))


def put_in_their_mouth(sentence: str) -> str:
    """What follows "you told me" or "I remember", if it has that."""
    cited = _CITES.search(sentence.replace("’", "'"))
    return sentence[cited.end() :] if cited else ""


def opens_with_echo(reply: str) -> bool:
    return bool(_ECHO.match(reply))


def without_echo(output: str, *, finished: bool) -> str:
    """Without an opening such as "A pint, huh?". One that may yet be that is held back."""
    if echo := _ECHO.match(output):
        rest = output[echo.end() :]
        return echo["tag"] + rest if rest or not finished else output
    return "" if not finished and _MAY_BE_AN_ECHO.fullmatch(output) else output
