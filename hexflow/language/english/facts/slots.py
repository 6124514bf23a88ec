"""What facts can be about. In an exclusive slot, a new value ends the old one."""

from dataclasses import dataclass, replace

from hexflow.schemas.learned import FactType


@dataclass(frozen=True)
class Slot:
    name: str
    type: FactType
    importance: float
    exclusive: bool = False

    def of(self, kind: str) -> "Slot":
        """One of a family of slots: `favourite/book`."""
        return replace(self, name=self.name.format(kind=kind))


NAME = Slot("name", "general", 0.9, exclusive=True)
NICKNAME = Slot("nickname", "general", 0.8, exclusive=True)
AGE = Slot("age", "general", 0.7, exclusive=True)
BIRTHDAY = Slot("birthday", "general", 0.8, exclusive=True)
PRONOUNS = Slot("pronouns", "general", 0.9, exclusive=True)
IDENTITY = Slot("identity", "general", 0.7)
HEALTH = Slot("health", "general", 0.8)
ALLERGY = Slot("allergy", "general", 0.9)
LANGUAGE = Slot("language", "general", 0.6)
DETAIL = Slot("detail/{kind}", "general", 0.6, exclusive=True)
OWNS = Slot("owns", "general", 0.4)
HOME = Slot("home", "location", 0.8, exclusive=True)
DWELLING = Slot("dwelling", "location", 0.4, exclusive=True)
HOUSEHOLD = Slot("household", "family", 0.6, exclusive=True)
ORIGIN = Slot("origin", "location", 0.6)
JOB = Slot("job", "work", 0.8, exclusive=True)
TITLE = Slot("job/title", "work", 0.8, exclusive=True)
FIELD = Slot("job/field", "work", 0.6, exclusive=True)
REMOTE = Slot("job/remote", "work", 0.4)
JOBLESS = Slot("jobless", "work", 0.8, exclusive=True)
SCHOOL = Slot("study/school", "work", 0.7, exclusive=True)
STUDY = Slot("study/subject", "work", 0.7)
DEGREE = Slot("degree", "work", 0.6)
PARTNER = Slot("partner", "relationship", 0.9, exclusive=True)
STATUS = Slot("partner/status", "relationship", 0.8, exclusive=True)
SINGLE = Slot("single", "relationship", 0.7)
LIKES = Slot("likes", "preference", 0.5)
# One slot, so that "I love chess" and "I play chess" are one fact.
HOBBY = Slot("likes", "hobby", 0.6)
LEARNING = Slot("learning", "hobby", 0.6)
DISLIKES = Slot("dislikes", "preference", 0.5)
FEARS = Slot("fears", "preference", 0.6)
FAVOURITE = Slot("favourite/{kind}", "preference", 0.6, exclusive=True)
DIET = Slot("diet", "preference", 0.8, exclusive=True)
AVOIDS = Slot("avoids", "preference", 0.7)
MILESTONE = Slot("event", "event", 0.8)
EVENT = Slot("event", "event", 0.5)
