"""Recall: the memories that best fit a question or a chat message."""

import json
import threading
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cache

import numpy as np

from hexflow.home.database import Connection
from hexflow.home.settings import Settings
from hexflow.memory.people import Scope
from hexflow.memory.recall.catalog import Catalog
from hexflow.memory.recall.evidence import Evidence, Field, gather
from hexflow.memory.recall.hits import Biographies, Found, Hit, Likeness, read_found
from hexflow.memory.recall.meaning import Meaning, Sense
from hexflow.memory.recall.milvus import MilvusIndex
from hexflow.memory.recall.question import Question, read_question
from hexflow.memory.recall.ranking import scores
from hexflow.memory.recall.relevance import Occasion, choose, portrait
from hexflow.memory.recall.reranker import Reranker
from hexflow.memory.recall.subject import subject_of
from hexflow.memory.recall.tables import Kind
from hexflow.memory.recall.vectors import BuiltinIndex, VectorIndex, generation_of
from hexflow.memory.store import Store
from hexflow.schemas.talk import OWNER, private

__all__ = ["Hit", "Recall"]

_CONSIDERED = 60
_PAST_HANDICAP = 1.0


@dataclass(frozen=True)
class Filter:
    kind: Kind | None = None
    conversation: str | None = None
    scope: Scope | None = None


class Recall:
    """Blocking, and safe to share between threads."""

    def __init__(self, store: Store, settings: Settings, say: Callable[[str], None]) -> None:
        chosen = settings.recall
        self.meaning = Meaning(chosen, say)
        self.index: VectorIndex = (
            MilvusIndex(store, chosen, say) if chosen.index == "milvus" else BuiltinIndex()
        )
        self._store = store
        self._reranker = Reranker(say) if chosen.rerank else None
        self._catalog = Catalog()
        self._biographies = Biographies(store)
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
        """The best `k` memories, however poor. Without a scope, those of every audience."""
        if k < 1:
            return []
        within = Filter(kind, conversation, scope)
        question = self.question(query, within, now)
        sense = self.meaning.sense(question)
        depth = max(3 * k, _CONSIDERED)
        while True:
            ranked = self._ranked(question, sense, within, now, depth)
            found = list(self._biographies.folded(ranked, scope))
            # Many assertions can fold into one fact.
            if len(found) >= k or len(ranked) < depth:
                break
            depth *= 4
        if self._reranker:
            found = self._reranker.reordered(question, found)
        return _best(found, k)

    def relevant(
        self,
        query: str,
        *,
        scope: Scope,
        speaker: str,
        now: datetime,
        exclude: Collection[str] = (),
        k: int = 3,
    ) -> list[Hit]:
        """Only the memories that fit a chat message, and none that repeat those in `exclude`."""
        within = Filter(scope=scope)
        if self._holds_only(within, exclude):
            return []
        question = self.question(query, within, now)
        people = self._store.people()
        subject = subject_of(question, people.accounts(speaker), people)
        if k < 1 or not subject:
            return []
        biography = cache(lambda account: self._biographies.of(account, scope))
        occasion = Occasion(subject, frozenset(exclude), biography)
        if subject.is_the_person:
            return portrait(occasion)[:k]
        question = subject.question
        depth = _CONSIDERED + len(exclude)
        ranked = self._ranked(question, self.meaning.sense(question), within, now, depth)
        return choose(occasion, list(self._biographies.folded(ranked, scope)), k)

    def question(self, query: str, within: Filter, now: datetime) -> Question:
        with self._field(within) as field:
            speakers = self._catalog.speakers(field.pool)
        return read_question(query, speakers, now)

    def evidence(self, question: Question, within: Filter) -> Evidence:
        """What the score is made of, for fitting its weights."""
        sense = self.meaning.sense(question)
        with self._field(within) as field:
            return gather(field, question, self._usable(field.db, sense), at_least=_CONSIDERED)

    def warm(self) -> None:
        """Read now what the next search would have to."""
        with self._lock, self._store.database.read() as db:
            self._catalog.refresh(db)
            model = self.meaning.model
            if model and (generation := generation_of(db, model.name)):
                self.index.refresh(db, generation, model.dimensions)

    def know_the_owner(self) -> None:
        """Fold their facts now, which in a large home would hold up their first question."""
        self._biographies.of(OWNER, self._store.people().scope(private(OWNER), OWNER))

    def close(self) -> None:
        self.meaning.close()
        with self._lock:
            self.index.close()

    @contextmanager
    def _field(self, within: Filter) -> Iterator[Field]:
        # The view is opened under the lock, so that the catalog never meets an older one.
        with self._lock, self._store.database.read() as db:
            self._catalog.refresh(db)
            pool = self._catalog.pool(
                kind=within.kind, conversation=within.conversation, scope=within.scope
            )
            yield Field(db, self._catalog, self.index, pool)

    def _holds_only(self, within: Filter, message_ids: Collection[str]) -> bool:
        """Whether there is nothing but these messages and their facts, as with a newcomer."""
        with self._field(within) as field:
            if len(field.pool) > 3 * len(message_ids):
                return False
            other = field.db.execute(
                "SELECT 1 FROM memories LEFT JOIN assertions USING (id) "
                "WHERE number IN (SELECT value FROM json_each(?)) "
                "AND ifnull(message_id, id) NOT IN (SELECT value FROM json_each(?)) LIMIT 1",
                (json.dumps(field.pool.tolist()), json.dumps(list(message_ids))),
            )
            return other.fetchone() is None

    def _usable(self, db: Connection, sense: Sense | None) -> Sense | None:
        if not (sense and (generation := generation_of(db, sense.model.name))):
            return None
        self.index.refresh(db, generation, sense.model.dimensions)
        return sense

    def _ranked(
        self, question: Question, sense: Sense | None, within: Filter, now: datetime, depth: int
    ) -> list[Found]:
        with self._field(within) as field:
            if not len(field.pool):
                return []
            evidence = gather(field, question, self._usable(field.db, sense), at_least=depth)
            total = scores(evidence, question, self._catalog, now)
            top = np.argsort(-total, kind="stable")[:depth]
            ranked = [
                (int(evidence.numbers[at]), float(total[at]), _likeness(question, evidence, at))
                for at in top
            ]
            return read_found(field.db, ranked, within.scope)


def _likeness(question: Question, evidence: Evidence, place: int) -> Likeness | None:
    whole, *of_words = evidence.closeness[place].tolist()
    words = (term.word for term in question.terms)
    return None if np.isnan(whole) else Likeness(whole, dict(zip(words, of_words, strict=False)))


def _best(found: list[Found], k: int) -> list[Hit]:
    """A fact gives way to the message that it came from, and a past fact to a current one."""

    def fair(each: Found) -> Hit:
        is_past = each.fact and not each.fact.current
        return replace(each.hit, score=each.hit.score - _PAST_HANDICAP) if is_past else each.hit

    shown = set([each.hit.id for each in found if not each.fact][:k])

    def place(each: Found) -> tuple[bool, float]:
        return bool(each.fact and shown.intersection(each.fact.message_ids)), -fair(each).score

    return sorted(map(fair, sorted(found, key=place)[:k]), key=lambda hit: -hit.score)
