"""Her persona: the owner's YAML, and the opening of every prompt that it becomes."""

import re
from collections.abc import Iterable
from typing import Annotated, Literal

import yaml
from pydantic import (
    AfterValidator,
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
)

from hexflow.character.macros import ANYONE, expanded
from hexflow.character.yaml_text import read_yaml
from hexflow.models.tokens import estimate_tokens
from hexflow.schemas.event import Frozen

Turn = dict[str, str]
Words = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


def _as_tag(word: str) -> str:
    if not re.fullmatch("[a-z]{2,20}", tag := word.strip().lower()):
        raise ValueError("an emotion is one word of 2 to 20 letters from a to z")
    return tag


def _split_at_commas(value: object) -> object:
    """A list that is typed without its brackets. A regular expression keeps its commas."""
    if not isinstance(value, str):
        return value
    return [value] if LORE_PATTERN.fullmatch(value) else list(filter(str.strip, value.split(",")))


Tag = Annotated[str, AfterValidator(_as_tag)]
Share = Annotated[float, Field(ge=0, le=1)]
Prose = Annotated[str, StringConstraints(strip_whitespace=True)]
Several = Annotated[
    tuple[Words, ...], BeforeValidator(lambda value: [value] if isinstance(value, str) else value)
]
Terms = Annotated[tuple[Words, ...], BeforeValidator(_split_at_commas)]
Wordings = Annotated[Several, Field(min_length=1)]
CardName = Annotated[str, Field(pattern=r"^[0-9a-f]{16}\.(png|json|webp|charx)$")]
EXAMPLES_END = "Any talk above was a made-up example of your voice. A real chat opens."
_HOW_TURNS_GO = (
    "Notes in round brackets tell you what you remember and what to do. Never write any yourself. "
    "Start with your emotion in square brackets: {}."
)
_HOW_A_STORY_GOES = (
    "This is a story that you and {{user}} tell together. Stay in your part, and never speak or "
    "act for {{user}}. Narrate in paragraphs, with *actions* between asterisks. Whatever is said "
    "above of length, write as much as the scene needs."
)
_USUAL_EMOTIONS = ("happy", "sad", "angry", "surprised", "amused", "calm")
_OPENING_TAG = re.compile(r"\[([^\W\d_][^\[\]\n]{1,38})\](?!\()")
LORE_PATTERN = re.compile(r"/(.+)/([a-z]{0,7})", re.S)
"""A key of a lore entry that is a regular expression."""
Position = Literal["before_character", "after_character", "with_message"]
USUAL_SCAN_DEPTH = 2
"""A message, and her reply before it."""
_USUAL_BUDGET = 600
_WIDTH = 100


def _holding(*blanks: str) -> AfterValidator:
    def check(lines: tuple[str, ...]) -> tuple[str, ...]:
        if not all(blank in line for line in lines for blank in blanks):
            raise ValueError(f"each line must hold {' and '.join(blanks)}")
        return lines

    return AfterValidator(check)


class Baseline(Frozen):
    model_config = ConfigDict(extra="forbid")

    valence: float = Field(default=0, ge=-1, le=1)
    arousal: float = Field(default=0, ge=-1, le=1)


class Lines(Frozen):
    """What she says unasked. It needs no model, so it comes on time and is never garbled."""

    model_config = ConfigDict(extra="forbid")

    reminder_set: Annotated[Wordings, _holding("{when}")] = ("I'll remind you {when}: {what}.",)
    reminder: Annotated[Wordings, _holding("{what}")] = ("You asked me to remind you: {what}.",)
    follow_up: Annotated[Wordings, _holding("{what}")] = ("How did the {what} go?",)
    birthday: Wordings = ("Happy birthday!",)
    late: Wordings = ("Sorry, this is late: it was due {when}.",)
    back: Wordings = ("Welcome back.",)
    waved: Wordings = ("Hello to you too.",)
    long_game: Wordings = ("That's {hours} hours of {what}. Time for a break?",)
    offer: Wordings = ("I could try that.",)
    review: Wordings = ("Here is what I wrote.",)
    gloat: Wordings = ("Done. I have changed.",)
    stumped: Wordings = ("I could not do it.",)


class Reaction(Frozen):
    model_config = ConfigDict(extra="forbid")

    when: Terms
    note: Words
    emotion: Tag | None = None


class Example(Frozen):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    user: Words
    reply: Words


class LoreEntry(Frozen):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, allow_inf_nan=False)

    keys: Terms = ()
    secondary_keys: Terms = ()
    secondary_logic: Literal["any", "all", "none", "not_all"] = "any"
    exclude_keys: Terms = ()
    case_sensitive: bool = False
    constant: bool = False
    enabled: bool = True
    order: int | float = 100
    priority: int | float | None = None
    position: Position | None = None
    probability: int | float | None = Field(default=None, ge=0, le=100)
    scan_depth: int | None = Field(default=None, ge=0)
    whole_words: bool | None = None
    content: Words

    @property
    def rank(self) -> float:
        """Over budget, the lowest is left out."""
        return self.order if self.priority is None else self.priority


class Lorebook(Frozen):
    model_config = ConfigDict(extra="forbid")

    budget: int = Field(default=_USUAL_BUDGET, ge=1)
    recursive: bool = False
    scan_depth: int | None = Field(default=None, ge=1)
    entries: tuple[LoreEntry, ...] = ()

    def standing(self) -> list[LoreEntry]:
        """The entries beside her character. Only what never changes may be in a prompt's start."""
        wanted = (
            entry
            for entry in self.entries
            if entry.constant and entry.enabled and entry.probability in (None, 100)
            if entry.position in ("before_character", "after_character")
        )
        chosen, left = [], min(self.budget, _USUAL_BUDGET)
        for entry in sorted(wanted, key=lambda entry: entry.rank, reverse=True):
            if (tokens := estimate_tokens(entry.content)) <= left:
                chosen.append(entry)
                left -= tokens
        return sorted(chosen, key=lambda entry: entry.order)


class Persona(Frozen):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    name: Words
    nickname: Prose = ""
    character: Words
    personality: Prose = ""
    scenario: Prose = ""
    system_prompt: Prose = ""
    post_history_instructions: Prose = ""
    likes: Terms = ()
    dislikes: Terms = ()
    style: str = ""
    sentences: int | None = Field(default=None, ge=1)
    angles: Several = ()
    emotions: Annotated[tuple[Tag, ...], BeforeValidator(_split_at_commas)] = ()
    reactions: tuple[Reaction, ...] = ()
    baseline: Baseline = Baseline()
    traits: dict[Words, Share] = Field(default_factory=dict)
    goals: Several = ()
    beliefs: dict[Words, Share] = Field(default_factory=dict)
    lines: Lines = Lines()
    voice: Prose = ""
    greetings: Several = ()
    greetings_again: Several = ()
    """In place of `greetings`, for someone who has talked with her in another chat."""
    examples: tuple[Example, ...] = ()
    lore: Lorebook = Lorebook()
    card: CardName | None = None
    """The imported file, in the home's `cards`, with the picture and all she has no use for."""

    def worded(self, text: str, user: str = ANYONE) -> str:
        return expanded(text, char=self.nickname or self.name, user=user)

    def greeting(self, user: str = ANYONE) -> str:
        """The first, or empty if there is none."""
        return self.worded("".join(self.greetings[:1]), user).strip()

    def tags(self) -> frozenset[str]:
        """Those that it lists, or that open its examples."""
        shown = (_OPENING_TAG.match(example.reply) for example in self.examples)
        reacting = (reaction.emotion for reaction in self.reactions if reaction.emotion)
        listed = self.emotions or _USUAL_EMOTIONS
        return frozenset([*listed, *reacting, *(tag[1].lower() for tag in shown if tag)])

    def tastes(self) -> list[str]:
        return [
            f"You love {', '.join(self.likes)}." if self.likes else "",
            f"You hate {', '.join(self.dislikes)}." if self.dislikes else "",
            self.style.strip(),
        ]

    def opening(
        self, user: str = ANYONE, *, story: bool = False, greeting: str | None = None
    ) -> tuple[Turn, ...]:
        """The start of a prompt. It holds no clock or mood, so a server can keep it cached.

        Outside a story it is the same for everyone, unless the persona uses {{user}}.
        """
        lore = self.lore.standing()
        prose = (
            self.system_prompt,
            *_placed(lore, "before_character"),
            self.character,
            self.personality,
            self.scenario and f"The scene: {self.scenario}",
            *_placed(lore, "after_character"),
            *self.tastes(),
            self.post_history_instructions,
            _HOW_A_STORY_GOES if story else "",
        )
        parts = [" ".join(self.worded(part, user).split()) for part in prose]
        called = self.nickname or self.name
        if not any(f"You are {called}" in part for part in parts):
            parts.insert(0, f"You are {called}.")
        parts.append(_HOW_TURNS_GO.format(", ".join(self.emotions or _USUAL_EMOTIONS)))
        turns = [{"role": "system", "content": " ".join(filter(None, parts))}]
        pairs = [(self.worded(e.user, user), self.worded(e.reply, user)) for e in self.examples]
        # People answer her greeting, so she must know it. Some models need a user's turn first.
        words = self.greeting(user) if greeting is None else greeting
        pairs += [(f"({EXAMPLES_END})", words)] if words else []
        for said, reply in pairs:
            turns.append({"role": "user", "content": said})
            turns.append({"role": "assistant", "content": reply})
        return tuple(turns)


def _placed(entries: Iterable[LoreEntry], position: Position) -> list[str]:
    return [entry.content for entry in entries if entry.position == position]


def parse_persona(content: bytes) -> Persona:
    return read_yaml(content, Persona, needs="a `name:` and a `character:`")


def as_yaml(persona: Persona) -> bytes:
    fields = persona.model_dump(mode="json", exclude_defaults=True)
    text = yaml.dump(fields, Dumper=_Editable, allow_unicode=True, sort_keys=False, width=_WIDTH)
    return text.encode()


class _Editable(yaml.SafeDumper):
    """Long text as blocks, and short lists of words on one line."""

    def text(self, text: str) -> yaml.Node:
        style = "|" if "\n" in text else ">" if len(text) > _WIDTH - 20 else None
        return self.represent_scalar("tag:yaml.org,2002:str", text, style)

    def items(self, items: list[object]) -> yaml.Node:
        are_words = all(isinstance(item, str) and len(item) < 30 for item in items)
        return self.represent_sequence("tag:yaml.org,2002:seq", items, are_words)


_Editable.add_representer(str, _Editable.text)
_Editable.add_representer(list, _Editable.items)
