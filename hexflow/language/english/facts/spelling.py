"""Turns chat spelling into plain words, each of which remembers where it stood."""

import re
from typing import NamedTuple

from hexflow.language.english.facts.grammar import words


class Word(NamedTuple):
    written: str
    lower: str
    start: int
    end: int


_TOKEN = re.compile(
    r"(?:\b(?:st|dr|mr|mrs|ms|mt)\.(?= )|\w+(?:(?:['&/-]|(?<=\d)[.:](?=\d))\w+)*[+#]{0,2})"
    r"|[^\w\s'\ufe0f\u200d]",
    re.IGNORECASE,
)
_PHRASES = {
    ("any", "more"): "anymore",
    ("any", "longer"): "anymore",
    ("guinea", "pig"): "guinea-pig",
    ("guinea", "pigs"): "guinea-pigs",
    ("bearded", "dragon"): "bearded-dragon",
    ("gluten", "free"): "gluten-free",
    ("dairy", "free"): "dairy-free",
    ("left", "handed"): "left-handed",
    ("full", "time"): "full-time",
    ("part", "time"): "part-time",
    ("hay", "fever"): "hayfever",
    ("in", "law"): "in-law",
    ("as", "well"): "too",
    ("self", "employed"): "self-employed",
    ("right", "now"): "",
    ("these", "days"): "",
    ("languages", ":"): "languages",
    ("fun", "fact"): ",",
    ("guess", "what"): ",",
}
_RESPELLED = {
    "im": "I am", "ive": "I have", "dont": "do not", "doesnt": "does not", "didnt": "did not",
    "cant": "can not", "can't": "can not", "cannot": "can not", "wont": "will not",
    "won't": "will not", "isnt": "is not", "arent": "are not", "wasnt": "was not",
    "havent": "have not", "ain't": "am not", "wouldnt": "would not", "shes": "she is",
    "hes": "he is", "its": "it is", "thats": "that is", "whats": "what is", "weve": "we have",
    "theyre": "they are", "youre": "you are", "let's": "let us", "lets": "let us",
    "gonna": "going to", "wanna": "want to", "u": "you", "ur": "your", "ya": "you", "r": "are",
    "n": "and", "&": "and", "+": "and", "@": "at", "w": "with", "bc": "because", "cos": "because",
    "cuz": "because", "coz": "because", "cause": "because", "tho": "though", "luv": "love",
    "fav": "favourite", "fave": "favourite", "favorite": "favourite", "bday": "birthday",
    "b-day": "birthday", "gf": "girlfriend", "bf": "boyfriend", "bff": "best friend",
    "tmrw": "tomorrow", "tmr": "tomorrow", "yday": "yesterday", "yrs": "years", "yr": "year",
    "y/o": "years old", "favorites": "favourites", "abt": "about", "hbu": ", how about you",
    "wbu": ", what about you",
}  # fmt: skip
_UNITS = {
    "one": "1", "two": "2", "three": "3", "four": "4", "five": "5", "six": "6", "seven": "7",
    "eight": "8", "nine": "9",
}  # fmt: skip
_TENS = {
    "twenty": "20", "thirty": "30", "forty": "40", "fifty": "50", "sixty": "60", "seventy": "70",
    "eighty": "80", "ninety": "90",
}  # fmt: skip
_ENDINGS = {"m": "am", "ve": "have", "re": "are", "ll": "will", "d": "would"}
_TAKES_IS = words("he she it that what who there name birthday")
_AFTER_IS = (" a ", " an ", " my ", " called", " named", " from ", " allergi")

# They change nothing in what is claimed, so no pattern has to allow for them.
_FILLERS = words("""
    really actually just still currently also finally now recently literally honestly absolutely
    totally definitely basically seriously truly officially genuinely kinda sorta quite super
    originally usually mainly deeply severely deathly completely fucking freaking bloody lowkey
    already happily proudly simply personally rn atm nowadays lately utterly
    secretly thankfully obviously eventually successfully accidentally""")
# These part two clauses as a comma does.
_INTERJECTIONS = words("""
    lol lmao lmfao rofl haha hahaha hehe btw fyi tbh ngl imo omg ugh oh ah um uh hmm hey hi
    hello hiya yo yeah yep yup yes nah nope ok okay anyway anyways xd yay wow oof welp
    unfortunately sadly luckily fr smh""")


def spell_out(text: str, start: int, end: int) -> list[Word]:
    """The words and marks of a stretch of text. Emoji and interjections become `;`."""
    spelled: list[Word] = []
    for token in _TOKEN.finditer(text, start, end):
        written = token[0]
        lower = written.lower()
        begin, finish = token.span()
        if spelled and (joined := _PHRASES.get((spelled[-1].lower, lower))) is not None:
            begin = spelled.pop().start
            if joined == "in-law" and spelled and spelled[-1].lower.endswith(("er", "son")):
                relative = spelled.pop()
                joined, begin = f"{relative.lower}-in-law", relative.start
            plain = "in law" if joined == "in-law" else joined
        elif number := _two_digits(spelled[-1].lower if spelled else "", lower):
            begin = spelled.pop().start if lower in _UNITS else begin
            plain = number
        elif lower in _FILLERS:
            # It stays part of the evidence.
            spelled[-1:] = [word._replace(end=finish) for word in spelled[-1:]]
            continue
        elif lower in _INTERJECTIONS or not (lower[0].isalnum() or lower in ",&+@$£€%"):
            plain = ";"
        elif lower in _RESPELLED:
            plain = _RESPELLED[lower]
        elif "'" in lower:
            plain = _uncontracted(written, before=text[finish : finish + 8].lower())
        else:
            spelled.append(Word(written, lower, begin, finish))
            continue
        spelled += (Word(part, part.lower(), begin, finish) for part in plain.split())
    return spelled


def _two_digits(before: str, word: str) -> str:
    """`thirty` as 30, and `thirty-two` or a `two` after 30 as 32."""
    if word in _UNITS:
        return before[0] + _UNITS[word] if before in _TENS.values() else ""
    tens, _, unit = word.partition("-")
    if tens not in _TENS or (unit and unit not in _UNITS):
        return ""
    return _TENS[tens][0] + _UNITS.get(unit, "0")


def _uncontracted(written: str, *, before: str) -> str:
    stem, _, ending = written.rpartition("'")
    ending = ending.lower()
    if ending == "t" and stem.lower().endswith("n"):
        return f"{stem[:-1]} not"
    if ending == "s" and (stem.lower() in _TAKES_IS or before.startswith(_AFTER_IS)):
        return f"{stem} is"
    return f"{stem} {_ENDINGS[ending]}" if ending in _ENDINGS else written
