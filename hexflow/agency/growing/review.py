"""The owner's review. Only commands and buttons reach `decide`: no tool and no model does."""

import threading
from collections.abc import Callable
from dataclasses import dataclass

from hexflow.agency.growing.drafts import PERSONA, Draft, Drafts
from hexflow.agency.skills.workshop import Proposal, Workshop
from hexflow.errors import UsageError
from hexflow.memory.household import Household
from hexflow.memory.store import Store
from hexflow.mind.persona import Persona
from hexflow.schemas.event import draw
from hexflow.schemas.talk import OWNER

REVIEW_MARK = "Hash: "
ONLY_THE_OWNER = "Only my owner can approve or reject a change to me."
_SHORT = 12


@dataclass(frozen=True)
class Change:
    name: str
    hash: str
    level: int
    diff: str
    results: tuple[str, ...]

    @classmethod
    def of_skill(cls, proposal: Proposal) -> "Change":
        results = tuple(map(str, proposal.results))
        return cls(proposal.name, proposal.hash, proposal.level, proposal.diff, results)

    @classmethod
    def of_persona(cls, draft: Draft) -> "Change":
        return cls(PERSONA, draft.hash, 1, draft.diff, ("It loads, and core values are the same.",))

    @property
    def short(self) -> str:
        return self.hash[:_SHORT]

    @property
    def card(self) -> str:
        """The hash comes last, so a card that is cut short gives nothing to approve with."""
        head = f"{self.name}, level {self.level}:"
        return "\n".join([head, fenced(self.diff), *self.results, REVIEW_MARK + self.short])


def fenced(diff: str) -> str:
    # A fence in the code would end the block, and let the rest hide in markup.
    return "```diff\n{}\n```".format(diff.rstrip().replace("``", "`\u200b`\u200b"))


def in_her_voice(persona: Persona, occasion: str, seed: str) -> str:
    wordings: tuple[str, ...] = getattr(persona.lines, occasion)
    return persona.worded(wordings[int(draw(seed, occasion) * len(wordings))])


class Review:
    def __init__(
        self, workshop: Workshop, drafts: Drafts, store: Store, persona: Callable[[], Persona]
    ) -> None:
        self.workshop = workshop
        self.drafts = drafts
        self.persona = persona
        self._store = store
        self._deciding = threading.Lock()

    def waiting(self) -> list[Change]:
        skills = [Change.of_skill(each) for each in self.workshop.pending() if each.passed]
        draft = self.drafts.waiting()
        return [*skills, Change.of_persona(draft)] if draft else skills

    def shown_in(self, text: str) -> Change | None:
        """A model could name a hash beside other code, so only a whole, true card counts."""
        return next((change for change in self.waiting() if change.card in text), None)

    def decide(self, account: str, digest: str, *, approved: bool) -> str:
        household = Household(self._store)
        if household.people.person(account) != OWNER or household.is_young(account):
            raise UsageError(ONLY_THE_OWNER)
        with self._deciding:
            waiting, digest = self.waiting(), digest.strip().lower()
            if not digest:
                return "\n\n".join(each.card for each in waiting) or "No change is waiting."
            found = [each for each in waiting if each.hash.startswith(digest)]
            if len(found) != 1 or len(digest) < _SHORT:
                raise UsageError("No waiting change has that hash. /approve alone shows them.")
            return self._approve(found[0]) if approved else self._reject(found[0])

    def _approve(self, change: Change) -> str:
        if change.name != PERSONA:
            self.workshop.approve(change.name, change.hash)
            undo = f"hexflow skills rollback {change.name}"
        elif (draft := self.drafts.waiting()) and draft.hash == change.hash:
            self.drafts.apply(draft)
            self.workshop.audit("approved", PERSONA, change.hash, "owner")
            undo = "hexflow persona rollback"
        else:
            raise UsageError("She has just written another edit. /approve alone shows it.")
        return f"{in_her_voice(self.persona(), 'gloat', change.hash)}\n`{undo}` undoes it."

    def _reject(self, change: Change) -> str:
        if change.name == PERSONA:
            self.drafts.drop()
            self.workshop.audit("rejected", PERSONA, change.hash, "owner")
        else:
            self.workshop.reject(change.name)
        return f"Thrown away: {change.name}. Nothing has changed."
