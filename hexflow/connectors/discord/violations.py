"""Which of a server's rules a text breaks. Admins give words and never patterns, so none hangs."""

import re

from hexflow.language.english.obfuscation import folded
from hexflow.language.word_list import word_list
from hexflow.schemas.servers import HouseRules

_INVITE = re.compile(r"\b(?:discord\.gg|discord(?:app)?\.com/invite)/\w")
_LINK = re.compile(r"https?://\S|\bwww\.\w")
_MENTION = re.compile(r"<@!?(&?\d{1,20})>|@(everyone|here)\b")


def violations_in(text: str, rules: HouseRules) -> list[str]:
    """They name the rule, and quote nothing of the text."""
    lower = folded(text)
    found = [f"the listed word ||{word}||" for word in word_list(rules.words).found_in(text)[:3]]
    if rules.links != "none" and _INVITE.search(lower):
        found.append("an invite")
    elif rules.links == "all" and _LINK.search(lower):
        found.append("a link")
    if 0 < rules.mentions <= (mentioned := len(set(_MENTION.findall(text)))):
        found.append(f"{mentioned} mentions")
    return found
