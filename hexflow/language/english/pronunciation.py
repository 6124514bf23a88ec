"""How written English is said aloud: abbreviations, symbols, links and stage directions."""

import re

from hexflow.language.english.spoken_numbers import with_figures_spoken

_GESTURE = re.compile(
    r"(?:sigh|laugh|giggle|chuckle|smile|smirk|grin|blush|shrug|nod|wink|pout|huff|cough|yawn"
    r"|gasp|snort|scoff|groan)s\b|(?:rolls|crosses|clears|taps|tilts) (?:her|my|eyes|arms|throat)",
    re.I,
)
_NARRATION = re.compile(
    r"(?!(?:this|that|it|yes|his|is|was|has|does|always|thanks)\b)(?:\w+ )?\w+[^\W_su]s\b", re.I
)
_ADDRESS = re.compile(r"(?:https?://(?:www\.)?|\bwww\.)([\w.-]*\w)(?:\S*[^\s.,;:!?)])?", re.I)
_STUTTER = re.compile(r"(?<![\w-])([^\W\d_]{1,2})-(?:\1-)*(?=\1)(?!\1\b(?<!\bI))", re.I)
_PREFIXES = frozenset({"re", "de", "co", "un", "ex"})
_TIDYING = (
    (r"</?(?:br|p|b|i|u|em|strong|sub|sup)\s*/?>|^\[[ xX]\] |```\w*", " "),
    (r"(?<!\S)(?:[:;=]-?[()DPp3]|<3|\^_*\^|>[_.]<|[xX]D|-_-|T_T)(?![^\s.,!?])", " "),
    # espeak spells out a word without a vowel.
    (r"(?i)\bhm+p[hf]+\b", "Humph"),
    (r"(?i)\b(?:tch|tsk)\b", "Tut"),
    (r"(?i)\bpf+t+\b", "Puh"),
    (r"(?i)\bm+-?hm+\b", "Uh-huh"),
    # It also ends a sentence at a title's full stop.
    (r"\b(Mrs?|Dr|St)\.(?= \w)", r"\1"),
    (r"\bMs\b\.?(?= \w)", "Miz"),
    (r"\bProf\.(?= \w)", "Professor"),
    (r"\bvs\b\.?", "versus"),
    (r" ?(?:->|=>|→) ?", " to "),
    (r" ?\|(?:[ :-]*\|)* ?", ", "),
    (r"(?<=\w)\^2\b", " squared"),
    (r"(?<=\w)\^(?=\d)", " to the power of "),
    (r"[*_~`^\\\[\]{}]|(?<!\w)#", " "),
)
_NEVER_LAST = re.compile(
    r"(?:\b(?i:mrs?|ms|mx|dr|prof|st|mt|sgt|capt|lt|rev|vs|cf|e\.g|i\.e)"
    r"|(?<![\w.'’°-])[A-HJ-Z]|^\s*\d{1,3})\Z"
)
_SELDOM_LAST = re.compile(
    r"\b(?:etc|inc|ltd|jr|sr|approx|ave|dept|fig|vol|[a-z]\.[a-z]|ph\.d"
    r"|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)\Z",
    re.I,
)


def as_pronounced(text: str) -> str:
    text = _ADDRESS.sub(lambda link: f"a link to {link[1].replace('.', ' dot ')}", text)
    text = _STUTTER.sub(lambda cut: cut[0] if cut[1].lower() in _PREFIXES else "", text)
    text = with_figures_spoken(text)
    for pattern, replacement in _TIDYING:
        text = re.sub(pattern, replacement, text)
    return text


def is_stage_direction(words: str, before: str, after: str) -> bool:
    """Of words between stars: `*sighs*` is one, and the stressed word of `I *do* care` is not."""
    narrates, lower = bool(_NARRATION.match(words)), words[:1].islower()
    if after[:1].islower() or after[:1] in tuple(",.!?"):
        acted = narrates and lower and " " in words
    else:
        acted = narrates or lower
    return bool(_GESTURE.match(words)) or (acted and not before[-1:].isalnum())


def is_abbreviation(before: str, next_letter: str) -> bool:
    """Whether a full stop after this text ends an abbreviation, and not the sentence."""
    if _NEVER_LAST.search(before) or (before.endswith("No") and next_letter.isdigit()):
        return True
    return not next_letter.isupper() and bool(_SELDOM_LAST.search(before))
