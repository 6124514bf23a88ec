"""The host's functions that a skill can call, for one run on behalf of one person."""

import json
from collections.abc import Callable, Collection
from dataclasses import dataclass, field

from hexflow.features.skills.sandbox import HostFunctions
from hexflow.schemas.talk import well_formed

STORE_CHARACTERS = 16_000
MOST_DISCORD_ACTIONS = 3


@dataclass(frozen=True)
class StoredValue:
    value: str
    """As JSON."""
    sources: tuple[str, ...] = ()


@dataclass(frozen=True)
class DiscordAction:
    """Something to do on Discord, once the run has ended well."""

    kind: str
    text: str
    answers: tuple[str, ...] = ()


@dataclass
class RunContext:
    """What a run can see, and what it leaves. By default nothing, as in a skill's tests."""

    user: str = "friend"
    search: Callable[[str], list[tuple[str, str]]] = lambda query: []
    """Gives the id and the words of each memory."""
    load: Callable[[str], dict[str, StoredValue]] = lambda skill: {}
    sources: dict[str, None] = field(default_factory=dict)
    """The events whose words the run has seen."""
    written: dict[tuple[str, str], str] = field(default_factory=dict)
    actions: list[DiscordAction] = field(default_factory=list)
    _stores: dict[str, dict[str, StoredValue]] = field(default_factory=dict)

    def host_functions(
        self, skill: str, names: Collection[str], use_skill: Callable[..., str]
    ) -> HostFunctions:
        """Only those that the check saw, so that the level which was approved holds."""

        def store() -> dict[str, StoredValue]:
            if skill not in self._stores:
                self._stores[skill] = self.load(skill)
            return self._stores[skill]

        def store_get(key: object, default: object = None) -> object:
            if (kept := store().get(_text(key, "A key", 100))) is None:
                return default
            # A bare number holds nobody's words, so a counter outlives what was forgotten.
            if '"' in kept.value:
                self.sources |= dict.fromkeys(kept.sources)
            value = json.loads(kept.value)
            return default if value is None else value

        def store_set(key: object, value: object) -> None:
            name, text = _text(key, "A key", 100), json.dumps(value, ensure_ascii=False)
            after = store() | {name: StoredValue(text)}
            size = sum(len(k) + len(v.value) for k, v in after.items() if v.value != "null")
            if size > STORE_CHARACTERS:
                raise ValueError(f"The store holds {STORE_CHARACTERS:,} characters, and is full.")
            self._stores[skill], self.written[skill, name] = after, text

        def recall(query: object) -> list[str]:
            found = dict(self.search(_text(query, "A query", 4000)))
            self.sources |= dict.fromkeys(found)
            return list(found.values())

        def discord_poll(question: object, answers: object) -> None:
            if not (isinstance(answers, list | tuple) and 2 <= len(answers) <= 10):
                raise ValueError("A poll needs a list of 2 to 10 answers.")
            choices = tuple(_text(answer, "An answer", 55) for answer in answers)
            self._do(DiscordAction("poll", _text(question, "A question", 300), choices))

        every: HostFunctions = {
            "recall": recall,
            "store_get": store_get,
            "store_set": store_set,
            "asker_name": lambda: self.user,
            "use_skill": use_skill,
            "discord_react": lambda emoji: self._do(
                DiscordAction("react", _text(emoji, "An emoji", 16))
            ),
            "discord_thread": lambda name: self._do(
                DiscordAction("thread", _text(name, "A name", 100))
            ),
            "discord_poll": discord_poll,
        }
        return {name: every[name] for name in names}

    def _do(self, action: DiscordAction) -> None:
        if len(self.actions) == MOST_DISCORD_ACTIONS:
            raise ValueError(f"A run can do {MOST_DISCORD_ACTIONS} things on Discord.")
        self.actions.append(action)


def _text(value: object, what: str, longest: int) -> str:
    if not (isinstance(value, str) and 0 < len(value) <= longest):
        raise ValueError(f"{what} must be text of 1 to {longest} characters.")
    return well_formed(value)
