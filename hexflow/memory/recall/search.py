"""Recall: the memories that best fit a question or a chat message."""

import json
import threading
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cache, partial
from itertools import islice

import numpy as np

from hexflow.home.database import Connection
from hexflow.home.settings import Settings
from hexflow.language.detection import is_known_word
from hexflow.language.english.terms import subject_terms
from hexflow.memory.people import Scope
from hexflow.memory.recall import profile
from hexflow.memory.recall.allergy_cache import AllergyCache
from hexflow.memory.recall.catalog import KINDS, Catalog, Flags, Narrowing, Numbers
from hexflow.memory.recall.embeddings import EmbeddingModel, QueryVectors, RecallEmbedder
from hexflow.memory.recall.evidence import Evidence, SearchSpace, gather
from hexflow.memory.recall.hits import Biographies, Biography, Found, Hit, Similarity, read_found
from hexflow.memory.recall.milvus import MilvusIndex
from hexflow.memory.recall.passages import fits, passage
from hexflow.memory.recall.pool import Pool
from hexflow.memory.recall.question import Question, read_question
from hexflow.memory.recall.ranking import scores, scores_alone
from hexflow.memory.recall.relevance import RecallContext, choose, fused
from hexflow.memory.recall.reranker import Reranker
from hexflow.memory.recall.subject import subject_of
from hexflow.memory.recall.tables import Kind
from hexflow.memory.recall.vectors import BuiltinIndex, VectorIndex, generation_of
from hexflow.memory.store import Store
from hexflow.schemas.talk import OWNER, private

__all__ = ["Hit", "Recall"]

_CONSIDERED = 60
_LIKELIEST = 2
_OF_A_TOPIC = 4
_PAST_HANDICAP = 1.0
_RELATED, _ALIKE = 0.25, 0.45


@dataclass(frozen=True)
class Filter:
    kind: Kind | None = None
    conversation: str | None = None
    scope: Scope | None = None
    without: frozenset[str] = frozenset()
    """The ids of messages that are no part of the search, not even as the talk around others."""
    narrowing: Narrowing | None = None
    among: frozenset[str] | None = None
    """The ids of the only memories that are part of it."""
    stories: bool = True


class Recall:
    """Blocking, and safe to share between threads."""

    def __init__(self, store: Store, settings: Settings, say: Callable[[str], None]) -> None:
        chosen = settings.recall
        self.meaning = RecallEmbedder(chosen, say)
        self.index: VectorIndex = (
            MilvusIndex(store, chosen, say) if chosen.index == "milvus" else BuiltinIndex()
        )
        self._store = store
        self._reranker = Reranker(say) if chosen.rerank else None
        self._catalog = Catalog()
        self._last_pool: tuple[Numbers, Filter, Pool] | None = None
        self._biographies = Biographies(store)
        self._allergies = AllergyCache()
        self._lock = threading.Lock()

    def search(
        self,
        query: str,
        *,
        k: int = 10,
        kind: Kind | None = None,
        conversation: str | None = None,
        scope: Scope | None = None,
        now: datetime,
    ) -> list[Hit]:
        """The best `k` memories, even weak ones. Without a scope, those of every audience.

        A story would pass for someone's life, so it takes a scope or a conversation to reach one.
        """
        if k < 1:
            return []
        within = Filter(kind, conversation, scope, stories=bool(scope or conversation))
        question = self.question(query, within, now)
        query_vectors = self.meaning.query_vectors(question)
        depth = max(3 * k, _CONSIDERED)
        while True:
            (ranked,) = self._rankings(question, query_vectors, within, now, depth)
            found = list(self._biographies.folded(ranked, scope))
            # Many assertions can fold into one fact.
            if len(found) >= k or len(ranked) < depth:
                break
            depth *= 4
        if self._reranker:
            found = self._reranker.reordered(question, found)
        return _best(found, k)

    def matching(self, query: str, within: Filter, *, k: int, now: datetime) -> list[Hit]:
        """As `search`, but only what holds a word of the query or is near it in meaning."""
        question = self.question(query, within, now)
        query_vectors = self.meaning.query_vectors(question)
        with self._field(within) as space:
            if not len(space.pool):
                return []
            usable = self._usable(space.db, query_vectors)
            evidence = gather(space, question, usable, at_least=3 * k)
            total = scores(evidence, question, self._catalog, now)
            fits = np.flatnonzero(_is_a_match(question, evidence))
            top = fits[np.argsort(-total[fits], kind="stable")][: 3 * k]
            ranked = [(int(evidence.numbers[at]), float(total[at]), None) for at in top]
            found = read_found(space.db, ranked, None)
        return [each.hit for each in islice(self._biographies.folded(found, None), k)]

    def newest(self, within: Filter, before: tuple[float, int], count: int) -> list[int]:
        """The numbers of the messages and summaries that precede a time and a number."""
        with self._field(within) as space:
            pool = space.pool.numbers
            pool = pool[self._catalog.kind[pool] != KINDS.index("fact")]
            at = self._catalog.at[pool]
        earlier = (at < before[0]) | ((at == before[0]) & (pool < before[1]))
        pool, at = pool[earlier], at[earlier]
        return [int(number) for number in pool[np.lexsort((pool, at))[::-1][:count]]]

    def relevant(
        self,
        query: str,
        *,
        scope: Scope,
        speaker: str,
        now: datetime,
        is_asked: bool,
        also: Sequence[str] = (),
        topic: str | None = None,
        asking: Collection[str] = (),
        exclude: Collection[str] = (),
        k: int = 12,
    ) -> list[Hit]:
        """The memories for a chat message, best first, and none that repeat those in `exclude`.

        What `is_asked` gets the best there are, and a remark only those that are near. `also` are
        other ways to put the query, and `topic` is the part of the speaker's life that it asks of.
        `asking` are the ids of the messages that make up the query.
        """
        within, exclude = Filter(scope=scope, without=frozenset(asking)), {*exclude, *asking}
        if self._holds_only(within, exclude):
            return []
        question, people = self.question(query, within, now), self._store.people()
        is_asked = is_asked or (question.asks and bool(question.names))
        subject = subject_of(question, people.accounts(speaker), people, is_asked=is_asked)
        if not subject:
            return []
        if subject.is_the_person:
            return self.portrait(min(subject.about), scope, now, whole=True)[:k]
        depth = _CONSIDERED + len(exclude)
        others = (self.question(each, within, now) for each in also)
        questions = [subject.question, *(each for each in others if subject_terms(each.text))]
        # A name shows that it is about talk between people, where neighbouring turns help.
        ways = (False,) if question.names else (False, True)
        rankings = [
            list(self._biographies.folded(ranked, scope))
            for each in questions
            for ranked in self._rankings(
                each, self.meaning.query_vectors(each), within, now, depth, ways
            )
        ]
        if topic and not question.names:
            rankings += [self._of_topic(topic, speaker, scope, now)] * len(questions)
        biography = cache(lambda account: self._biographies.of(account, scope))
        context = RecallContext(subject, frozenset(exclude), biography, is_asked)
        return choose(context, fused(rankings), k)

    def passages(self, hits: Iterable[Hit], query: str, characters: int) -> Iterator[Hit]:
        """Each long memory is cut down to its part that answers, when it is first needed.

        The likeliest keep half as much again.
        """
        for place, hit in enumerate(hits):
            most = characters if place >= _LIKELIEST else characters * 3 // 2
            if len(hit.text) > most:
                question = read_question(query, {}, hit.time)
                closeness = partial(self.meaning.closeness, self.meaning.query_vectors(question))
                hit = replace(hit, text=passage(hit.text, question, most, closeness))
            yield hit

    def nearest(self, hits: Sequence[Hit], query: str, k: int) -> list[Hit]:
        """Of a few texts that need be in no index, the `k` nearest, in their own order."""
        if len(hits) <= k:
            return list(hits)
        question = read_question(query, {}, hits[0].time)
        closeness = partial(self.meaning.closeness, self.meaning.query_vectors(question))
        fit = fits([hit.text for hit in hits], question, closeness)
        return [hits[at] for at in sorted(sorted(fit, key=lambda at: -fit[at])[:k])]

    def portrait(self, account: str, scope: Scope, now: datetime, *, whole: bool) -> list[Hit]:
        """Who someone is, the most important first. `whole` adds their lesser facts."""
        biography = self.biography(account, scope)
        told = self._statements(account, scope, profile.TOPICS)
        hits = profile.portrait(biography, told, self.allergies(account, scope), now.date())
        lesser = (fact for fact in biography.current if not profile.topic_of(fact, now.date()))
        return hits + [biography.hit(fact, fact.importance) for fact in lesser if whole]

    def biography(self, account: str, scope: Scope) -> Biography:
        return self._biographies.of(account, scope)

    def allergies(self, account: str, scope: Scope) -> list[Hit]:
        accounts = self._store.people().accounts(account)
        with self._view() as db:
            self._allergies.refresh(db, self._catalog)
            told = self._allergies.get(
                (accounts, scope),
                lambda: profile.allergies(self._space(db, Filter(scope=scope)), accounts, scope),
            )
        # A bare answer, or the model, may have taught one that no message spells out.
        biography, read = self.biography(account, scope), {hit.id for hit in told}
        facts = (
            f for f in biography.current if f.slot == "allergy" and read.isdisjoint(f.message_ids)
        )
        return sorted([*told, *(biography.hit(f, 1) for f in facts)], key=lambda hit: hit.time)

    def question(self, query: str, within: Filter, now: datetime) -> Question:
        with self._field(within) as space:
            speakers = space.pool.speakers
        return read_question(query, speakers, now)

    def evidence(self, question: Question, within: Filter) -> Evidence:
        """What the score is made of, for fitting its weights."""
        query_vectors = self.meaning.query_vectors(question)
        with self._field(within) as space:
            return gather(
                space, question, self._usable(space.db, query_vectors), at_least=_CONSIDERED
            )

    def warm(self) -> None:
        """Load now what the next search would have to."""
        with self._view() as db:
            self._allergies.refresh(db, self._catalog)
            if model := self.meaning.model:
                self._has_vectors(db, model)

    def preload_owner(self) -> None:
        """Fold their facts now, which in a large home would hold up their first question."""
        self._biographies.of(OWNER, self._store.people().scope(private(OWNER), OWNER))

    def close(self) -> None:
        self.meaning.close()
        with self._lock:
            self.index.close()

    @contextmanager
    def _view(self) -> Iterator[Connection]:
        # The view is opened under the lock, so that the catalog never meets an older one.
        with self._lock, self._store.database.read() as db:
            self._catalog.refresh(db)
            yield db

    @contextmanager
    def _field(self, within: Filter) -> Iterator[SearchSpace]:
        with self._view() as db:
            yield self._space(db, within)

    def _space(self, db: Connection, within: Filter) -> SearchSpace:
        allowed = self._catalog.pool(
            kind=within.kind,
            conversation=within.conversation,
            scope=within.scope,
            stories=within.stories,
        )
        # The catalog gives the same array again until a memory changes.
        last = self._last_pool
        if not (last and last[0] is allowed and last[1] == within):
            last = self._last_pool = allowed, within, self._pool(db, allowed, within)
        return SearchSpace(db, self._catalog, self.index, last[2])

    def _pool(self, db: Connection, numbers: Numbers, within: Filter) -> Pool:
        if within.without and (rows := _numbers(db, within.without)):
            numbers = numbers[~np.isin(numbers, rows)]
        if within.among is not None:
            numbers = numbers[np.isin(numbers, _numbers(db, within.among))]
        if within.narrowing:
            numbers = self._catalog.narrowed(numbers, within.narrowing)
        return Pool(self._catalog, numbers)

    def _statements(
        self, account: str, scope: Scope, topics: Sequence[str]
    ) -> dict[str, list[Found]]:
        model = self.meaning.minilm() if self._store.settings.facts.enabled else None
        accounts = self._store.people().accounts(account)
        with self._field(Filter(scope=scope)) as space:
            if not (model and self._has_vectors(space.db, model)):
                return {}
            return profile.statements(space, accounts, scope, topics)

    def _of_topic(self, topic: str, account: str, scope: Scope, now: datetime) -> list[Found]:
        """What they have told of one part of their life, whatever the words."""
        biography = self.biography(account, scope)
        facts = [fact for fact in biography.current if profile.topic_of(fact, now.date()) == topic]
        told = self._statements(account, scope, [topic]).get(topic, [])[:_OF_A_TOPIC]
        if topic in profile.CHANGING:
            told.sort(key=lambda found: found.hit.time, reverse=True)
        known = (Found(biography.hit(fact, fact.importance), account, fact=fact) for fact in facts)
        return [*islice(known, _OF_A_TOPIC), *told]

    def _holds_only(self, within: Filter, message_ids: Collection[str]) -> bool:
        """Whether there is nothing but these messages and their facts, as with a newcomer."""
        with self._field(within) as space:
            if len(space.pool) > 3 * len(message_ids):
                return False
            other = space.db.execute(
                "SELECT 1 FROM memories LEFT JOIN assertions USING (id) "
                "WHERE number IN (SELECT value FROM json_each(?)) "
                "AND ifnull(message_id, id) NOT IN (SELECT value FROM json_each(?)) LIMIT 1",
                (json.dumps(space.pool.numbers.tolist()), json.dumps(list(message_ids))),
            )
            return other.fetchone() is None

    def _usable(self, db: Connection, query_vectors: QueryVectors | None) -> QueryVectors | None:
        return (
            query_vectors if query_vectors and self._has_vectors(db, query_vectors.model) else None
        )

    def _has_vectors(self, db: Connection, model: EmbeddingModel) -> bool:
        if generation := generation_of(db, model.name):
            self.index.refresh(db, generation, model.dimensions)
        return bool(generation)

    def _rankings(
        self,
        question: Question,
        query_vectors: QueryVectors | None,
        within: Filter,
        now: datetime,
        depth: int,
        alone: Sequence[bool] = (False,),
    ) -> list[list[Found]]:
        """One for each of `alone`: whether a memory is weighed without its neighbours."""
        with self._field(within) as space:
            if not len(space.pool):
                return [[] for _ in alone]
            evidence = gather(
                space, question, self._usable(space.db, query_vectors), at_least=depth
            )
            total = scores(evidence, question, self._catalog, now)
            rankings = []
            for is_alone in alone:
                top = np.argsort(-(scores_alone(evidence) if is_alone else total), kind="stable")
                ranked = [
                    (int(evidence.numbers[at]), float(total[at]), _likeness(question, evidence, at))
                    for at in top[:depth]
                ]
                rankings.append(read_found(space.db, ranked, within.scope))
            return rankings


def _numbers(db: Connection, ids: Collection[str]) -> list[int]:
    query = "SELECT number FROM memories WHERE id IN (SELECT value FROM json_each(?))"
    return [number for (number,) in db.execute(query, (json.dumps(list(ids)),))]


def _is_a_match(question: Question, evidence: Evidence) -> Flags:
    matches = evidence.signs["keywords"] > 0
    if all(term.word in question.names for term in question.terms):
        matches |= evidence.signs["by the person named"] == 1
    # An embedder places letters that mean nothing near short messages and odd names.
    has_sense = any(is_known_word(term.word) for term in question.terms)
    return matches | (evidence.closeness[:, 0] >= (_RELATED if has_sense else _ALIKE))


def _likeness(question: Question, evidence: Evidence, place: int) -> Similarity | None:
    whole, *of_words = evidence.closeness[place].tolist()
    words = (term.word for term in question.terms)
    return None if np.isnan(whole) else Similarity(whole, dict(zip(words, of_words, strict=False)))


def _best(found: list[Found], k: int) -> list[Hit]:
    """A fact gives way to the message that it came from, and a past fact to a current one."""

    def fair(each: Found) -> Hit:
        is_past = each.fact and not each.fact.current
        return replace(each.hit, score=each.hit.score - _PAST_HANDICAP) if is_past else each.hit

    shown = set([each.hit.id for each in found if not each.fact][:k])

    def place(each: Found) -> tuple[bool, float]:
        return bool(each.fact and shown.intersection(each.fact.message_ids)), -fair(each).score

    return sorted(map(fair, sorted(found, key=place)[:k]), key=lambda hit: -hit.score)
