"""The vector sink: gives each memory its vector, in a thread of its own."""

import threading
import time

from hexflow.errors import StorageError
from hexflow.memory.recall.embeddings import EmbeddingModel
from hexflow.memory.recall.search import Recall
from hexflow.memory.recall.traits import SURELY_FOREIGN
from hexflow.memory.recall.vectors import (
    adopt_model,
    adopt_multilingual,
    generation_of,
    save_vectors,
)
from hexflow.memory.store import Store
from hexflow.schemas.control import describe

IN_PROGRESS = "embedding"
"""How a condition starts that is no trouble."""

# A cross join makes SQLite start from the queue, which is short.
_QUEUE = "unembedded AS queued CROSS JOIN memories USING (number)"
_BATCH = 16
_SHORT_BACKLOG = 1000
_FIRST_RETRY_SECONDS = 5.0
_LONGEST_RETRY_SECONDS = 600.0
_CLOSE_SECONDS = 5


class VectorSink:
    def __init__(self, store: Store, recall: Recall) -> None:
        self._store = store
        self._recall = recall
        self._woken = threading.Event()
        self._closed = threading.Event()
        self._moved = threading.Condition()
        self._thread: threading.Thread | None = None
        self._generation: str | None = None
        self._storage_trouble: str | None = None
        self._is_multilingual = False
        self._waits_for_model = False
        """Whether memories are queued that only the multilingual model can read."""
        self._backlog = self._left = 0

    @property
    def condition(self) -> str:
        """`ok`, or what is the matter, or how far a backlog has come."""
        meaning = self._recall.meaning
        lacking = meaning.multilingual and meaning.multilingual.trouble
        if trouble := self._storage_trouble or meaning.trouble or self._recall.index.trouble:
            return trouble
        if self._thread and not meaning.model:
            return "loading the embedder"
        if lacking or self._waits_for_model:
            return lacking or f"{IN_PROGRESS} other languages once their model is ready"
        done = self._backlog - self._left
        return f"{IN_PROGRESS}: {done:,} of {self._backlog:,} memories" if self._left else "ok"

    @property
    def has_backlog(self) -> bool:
        return self._left > _SHORT_BACKLOG

    def start(self) -> None:
        with self._moved:
            if self._thread or self._closed.is_set():
                return
            self._store.follow(self._woken.set)
            self._recall.meaning.load(self._woken.set)
            self._thread = threading.Thread(target=self._run, name="vectors", daemon=True)
            self._thread.start()

    def pending(self) -> int:
        """How many memories wait for a vector. None do while there is no embedder to give one."""
        if self._recall.meaning.trouble:
            return 0
        model = self._recall.meaning.model
        with self._store.database.read() as db:
            is_new_model = model and not generation_of(db, model.name)
            table = "memories" if is_new_model else "unembedded"
            (count,) = db.execute(f"SELECT count(*) FROM {table}").fetchone()
        return int(count) + self._recall.index.unpublished()

    def wait(self, timeout: float | None, *, for_download: bool = True) -> bool:
        """True once nothing is pending. Raises if the store cannot take the vectors."""
        with self._moved:
            return self._moved.wait_for(lambda: self._is_done(for_download), timeout)

    def close(self) -> None:
        self._closed.set()
        self._woken.set()
        if self._thread:
            self._thread.join(_CLOSE_SECONDS)
        self._announce()

    def _is_done(self, for_download: bool) -> bool:
        if self._closed.is_set() or self._recall.meaning.trouble:
            return True
        if self._storage_trouble:
            raise StorageError(self._storage_trouble)
        # Until the model has loaded, any vector in the store may be another model's.
        table = _QUEUE if self._generation else "memories"
        loader = self._recall.meaning.multilingual
        is_away = loader and (loader.trouble or (loader.is_fetching and not for_download))
        query = f"SELECT 1 FROM {table} WHERE NOT traits & ? LIMIT 1"
        if self._store.rows(query, (SURELY_FOREIGN if is_away else 0,)):
            return False
        return not self._recall.index.unpublished()

    def _run(self) -> None:
        retry = _FIRST_RETRY_SECONDS
        while not self._closed.is_set():
            self._woken.clear()
            try:
                has_more = self._step()
                self._storage_trouble = None
            except StorageError as error:
                has_more, self._storage_trouble = False, str(error)
            except Exception as error:  # If the thread died, `wait` would never end.
                has_more = False
                self._storage_trouble = f"Vectors cannot be saved ({describe(error)})."
            self._announce()
            if self._storage_trouble or self._recall.meaning.trouble:
                self._rest(retry)
                retry = min(2 * retry, _LONGEST_RETRY_SECONDS)
            elif not has_more:
                retry = _FIRST_RETRY_SECONDS
                self._woken.wait(
                    retry if self._recall.index.trouble or self._waits_for_model else None
                )

    def _rest(self, seconds: float) -> None:
        """Wait out a failure, unless a search shows that it is over, and then try again."""
        meaning, until = self._recall.meaning, time.monotonic() + seconds
        while self._storage_trouble or meaning.trouble:
            if self._closed.is_set():
                return
            if not self._woken.wait(until - time.monotonic()) or time.monotonic() >= until:
                meaning.load(self._woken.set)
                return
            self._woken.clear()

    def _step(self) -> bool:
        """Do one batch. True if there is more."""
        model = self._recall.meaning.model
        if model and not self._generation:
            with self._store.database.write() as db:
                self._generation = adopt_model(db, model.name)
            self._count_backlog()
            self._recall.preload_owner()
            self._recall.warm()
        if not (model and self._generation):
            self._recall.warm()
            return False
        has_more = self._embed(model, skips_foreign=self._lacks_multilingual())
        if self._closed.is_set():
            return False
        # Each time takes a pass over all memories, which would make a long import quadratic.
        if not has_more:
            self._recall.warm()
        return self._recall.index.publish(self._generation, model.dimensions) or has_more

    def _lacks_multilingual(self) -> bool:
        loader = self._recall.meaning.multilingual
        if loader is None or self._is_multilingual:
            return False
        if loader.encoder:
            with self._store.database.write() as db:
                adopt_multilingual(db)
            self._count_backlog()
            self._is_multilingual, self._waits_for_model = True, False
            return False
        return True

    def _count_backlog(self) -> None:
        ((self._left,),) = self._store.rows("SELECT count(*) FROM unembedded")
        self._backlog = self._left

    def _embed(self, model: EmbeddingModel, *, skips_foreign: bool) -> bool:
        # In the order of event time, since an import's rows go on arriving after a live message.
        rows = self._store.rows(
            f"SELECT queued.at, number, text FROM {_QUEUE} WHERE NOT traits & ? "
            "ORDER BY queued.at DESC, queued.number DESC LIMIT ?",
            (SURELY_FOREIGN if skips_foreign else 0, _BATCH),
        )
        if not rows:
            self._left, loader = 0, self._recall.meaning.multilingual
            query = f"SELECT 1 FROM {_QUEUE} WHERE traits & {SURELY_FOREIGN} LIMIT 1"
            self._waits_for_model = skips_foreign and bool(self._store.rows(query))
            if loader and self._waits_for_model:
                loader.start()
            return False
        vectors = self._recall.meaning.embed_memories(model, [text for _, _, text in rows])
        if vectors is None or self._closed.is_set():
            return False
        with self._store.database.write() as db:
            save_vectors(db, [(at, number) for at, number, _ in rows], vectors)
        self._left = max(0, self._left - len(rows))
        return True

    def _announce(self) -> None:
        with self._moved:
            self._moved.notify_all()
