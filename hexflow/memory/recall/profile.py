"""A person at a glance: their facts, and their own words where the rules read none."""

import json
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from datetime import date
from itertools import chain, zip_longest

import numpy as np

from hexflow.language.classifier import classifier
from hexflow.language.detection import language_of
from hexflow.language.english.allergies import allergy_in, reactions
from hexflow.language.english.queries import is_about_someone_unnamed
from hexflow.language.packs import ENGLISH
from hexflow.language.said import Context, Said
from hexflow.language.statements import framing_of, own_words
from hexflow.language.words import stem
from hexflow.memory.folding import Fact
from hexflow.memory.people import Scope
from hexflow.memory.recall.catalog import KINDS, Numbers
from hexflow.memory.recall.evidence import SearchSpace
from hexflow.memory.recall.hits import Biography, Found, Hit, read_found
from hexflow.memory.recall.keywords import holding
from hexflow.memory.recall.traits import ASKS
from hexflow.memory.recall.vectors import best
from hexflow.models.embedder import Embedder

TOPICS = ("self", "health", "plans", "work", "home", "partner", "pet", "family", "taste", "vehicle")
CHANGING = ("work", "home", "partner", "vehicle")
"""A later statement of these replaces an earlier one."""

_SLOTS = {
    "self": "name nickname pronouns age birthday origin",
    "health": "allergy health diet avoids fears",
    "work": "job jobless study",
    "home": "home dwelling",
    "partner": "partner single",
    "pet": "pet",
    "taste": "likes dislikes favourite learning",
    "vehicle": "owns",
}
_TOPIC_OF = {slot: topic for topic, slots in _SLOTS.items() for slot in slots.split()}
_MESSAGES_READ = 4000
_SHORTLIST = 10
_LIKELY = 0.1
_SURE = 0.6
_LONGEST_STATEMENT = 240
_MOST_OF_A_TOPIC = 5
_MOST_REACTIONS = 100


def topic_of(fact: Fact, today: date) -> str | None:
    if fact.type == "event":
        # A month or a year is dated to its first day.
        is_ahead = fact.event_date and fact.event_date >= (
            today.replace(day=1) if fact.is_vague else today
        )
        return "plans" if is_ahead else None
    is_kin = fact.type in ("family", "relationship")
    return _TOPIC_OF.get(fact.slot.partition("/")[0], "family" if is_kin else None)


def statements(
    space: SearchSpace, accounts: Collection[str], scope: Scope, topics: Sequence[str]
) -> dict[str, list[Found]]:
    """Their messages that seem to tell of each topic, the likeliest first, scored by that chance.

    The stored vectors must be MiniLM's.
    """
    numbers = _said_by(space, accounts, space.pool.numbers)
    numbers = numbers[space.catalog.traits[numbers] & ASKS == 0]
    weights = space.catalog.importance[numbers] + space.catalog.at[numbers] * 1e-10
    numbers = numbers[best(weights, _MESSAGES_READ)]
    if not len(numbers):
        return {}
    vectors = space.index.vectors(space.db, numbers)
    told_of = classifier("told")
    found: dict[str, list[Found]] = {}
    roughly = told_of.roughly(vectors) * vectors.any(axis=1, keepdims=True)
    for topic in set(topics).intersection(told_of.labels):
        column = told_of.labels.index(topic)
        places = [at for at in best(roughly[:, column], _SHORTLIST) if roughly[at, column] > 0.02]
        # The score carries each one's place through the query.
        read = _own_words(space, [(int(numbers[at]), float(at)) for at in places], scope)
        for each in read:
            chance = told_of.chances(each.hit.text, vectors[int(each.hit.score)])[topic]
            if chance >= _LIKELY and _in_own_voice(each.hit.text) == each.hit.text:
                found.setdefault(topic, []).append(
                    replace(each, hit=replace(each.hit, score=chance))
                )
    return {topic: sorted(told, key=lambda f: -f.hit.score) for topic, told in found.items()}


def allergies(space: SearchSpace, accounts: Collection[str], scope: Scope) -> list[Hit]:
    """What they have said of allergies, however long ago, oldest first."""
    places = np.sort(holding(space.db, map(stem, reactions()), space.pool))
    numbers = _said_by(space, accounts, space.pool.numbers[places])
    numbers = numbers[best(space.catalog.importance[numbers], _MOST_REACTIONS)]
    told = (each.hit for each in _own_words(space, [(int(n), 1) for n in numbers], scope))
    parts = ((hit, allergy_in(_in_own_voice(hit.text))) for hit in told)
    hits = [replace(hit, text=part) for hit, part in parts if part]
    return sorted(hits, key=lambda hit: hit.time)


def portrait(
    biography: Biography, told: Mapping[str, list[Found]], allergic: list[Hit], today: date
) -> list[Hit]:
    """The most important first: allergies, and then each topic once before any twice."""
    facts: dict[str | None, list[Fact]] = {}
    for fact in biography.current:
        facts.setdefault(topic_of(fact, today), []).append(fact)
    read = {id_ for fact in biography.facts for id_ in fact.message_ids}
    vital = [fact for fact in facts.get("health", ()) if fact.slot == "allergy"]
    by_topic = []
    for topic in TOPICS:
        known = [fact for fact in facts.get(topic, ()) if fact not in vital]
        sure = [f.hit for f in told.get(topic, ()) if _stands_alone(f.hit) and f.hit.id not in read]
        if topic in CHANGING:
            changes = [f.until or f.since for f in biography.facts if topic_of(f, today) == topic]
            later = [hit for hit in sure if all(hit.time > at for at in changes)]
            sure = sorted(later, key=lambda hit: hit.time)[-1:]
        by_topic.append(
            [*(biography.hit(f, f.importance) for f in known[:_MOST_OF_A_TOPIC]), *sure[:2]]
        )
    hits = chain(
        (biography.hit(fact, fact.importance) for fact in vital),
        [hit for hit in allergic if hit.id not in read][-2:],
        (hit for row in zip_longest(*by_topic) for hit in row if hit),
    )
    once: dict[str, Hit] = {}
    for hit in hits:
        once.setdefault(hit.id, hit)
    return list(once.values())


def _stands_alone(statement: Hit) -> bool:
    """Out of context, a small model takes "she loves orchids" to be about anyone."""
    text = statement.text
    is_short = len(text) <= _LONGEST_STATEMENT
    return statement.score >= _SURE and is_short and not is_about_someone_unnamed(text)


def _in_own_voice(text: str) -> str:
    """Without what it shows to be pasted or played."""
    nothing = np.zeros((1, Embedder.dimensions), np.float32)
    said = Said(
        text, text, language_of(text) or ENGLISH, Context(is_for_her=False), lambda _: nothing
    )
    return own_words(text, framing_of(said))


def _said_by(space: SearchSpace, accounts: Collection[str], numbers: Numbers) -> Numbers:
    catalog = space.catalog
    messages: Numbers = numbers[catalog.kind[numbers] == KINDS.index("message")]
    return messages[catalog.said_by(accounts, messages)]


def _own_words(space: SearchSpace, scored: list[tuple[int, float]], scope: Scope) -> list[Found]:
    """Without what was forwarded, or written by a character."""
    found = read_found(space.db, [(number, score, None) for number, score in scored], scope)
    rows = space.db.execute(
        "SELECT id FROM messages WHERE id IN (SELECT value FROM json_each(?)) "
        "AND NOT ifnull(body ->> '$.data.bot', 0)",
        (json.dumps([each.hit.id for each in found]),),
    )
    own = {id_ for (id_,) in rows}
    return [each for each in found if each.hit.id in own]
