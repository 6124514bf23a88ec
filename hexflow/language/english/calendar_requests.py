"""What people ask of her calendar, read by rule."""

import re
from dataclasses import dataclass
from functools import cache
from zoneinfo import available_timezones

from hexflow.language.english.reminders import LEAD, TAIL, Remind, is_a_time, reminder_in

_LONGEST = 600
_LIST = re.compile(
    rf"{LEAD}(?:(?:list|show(?: me)?|what are|tell me)(?: all)?(?: my)? reminders|my reminders"
    rf"|(?:what|which) reminders do i have|do i have any reminders)(?: set)?{TAIL}"
)
_CANCEL = re.compile(
    rf"{LEAD}(?:(?:cancel|delete|remove|clear|drop|scrap) (?P<all>all )?(?:of )?"
    r"(?:(?:my|the|that) )?(?P<before>[\w: ]{0,40}?)reminder(?P<several>s)?"
    rf"|(?P<idiom>don't|do not|no need to) remind me(?= (?:to|about) ))(?P<after>.*?){TAIL}"
)
_ZONE = re.compile(rf"{LEAD}(?:my time ?zone is|set my time ?zone to) (?P<zone>[\w/+:\- ]+?){TAIL}")


@dataclass(frozen=True)
class GiveTime:
    """Nothing but a time, which may answer her "when?"."""

    said: str


@dataclass(frozen=True)
class ListReminders:
    pass


@dataclass(frozen=True)
class CancelReminder:
    words: str
    """Empty for the one that was set last."""
    every: bool = False
    may_be_talk: bool = False


@dataclass(frozen=True)
class SetZone:
    name: str

    @property
    def zone(self) -> str | None:
        if offset := re.fullmatch(r"(?:utc|gmt) ?([+-])0?(\d\d?)(?::00)?", self.name):
            # The Etc zones count the other way.
            return _zones().get(f"etc/gmt{'+' if offset[1] == '-' else '-'}{offset[2]}")
        return _zones().get(self.name.replace(" ", "_"))


Request = Remind | GiveTime | ListReminders | CancelReminder | SetZone


def request_in(text: str) -> Request | None:
    if len(text) > _LONGEST:
        return None
    said = " ".join(text.replace("’", "'").split())
    lower = said.lower()
    if _LIST.fullmatch(lower):
        return ListReminders()
    if cancel := _CANCEL.fullmatch(lower):
        words = f"{cancel['before'] or ''} {cancel['after']}".strip()
        every = bool(cancel["all"] or cancel["several"])
        return CancelReminder(words, every=every, may_be_talk=bool(cancel["idiom"]))
    if named := _ZONE.fullmatch(lower):
        request = SetZone(named["zone"])
        return request if request.zone or re.search(r"[/\d]|^\w{3,4}$", request.name) else None
    said = f"at {said}" if re.fullmatch(r"\d\d?", said) else said
    return reminder_in(said) or (GiveTime(said) if len(said) < 40 and is_a_time(said) else None)


@cache
def _zones() -> dict[str, str]:
    names = sorted(available_timezones(), reverse=True)
    return {name.lower().rpartition("/")[2]: name for name in names} | {n.lower(): n for n in names}
