"""The embedder as recall uses it: loaded in the background, and skipped when it fails."""

import threading
import time
from collections.abc import Callable, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import numpy as np

from hexflow.errors import HexflowError
from hexflow.home.settings import RecallSettings
from hexflow.language.detection import Guess
from hexflow.language.embedding import NotReady, SearchEmbedder, SharedEmbedder
from hexflow.memory.recall.catalog import Floats
from hexflow.memory.recall.question import Question
from hexflow.models.embedder import Embedder, embedder_is_cached, fetch_embedder, load_embedder
from hexflow.models.multilingual_loader import MultilingualLoader
from hexflow.models.other_embedders import FolderEmbedder, ServerEmbedder
from hexflow.schemas.control import describe

_LOAD_SECONDS = 5
_REST_SECONDS = 30
_WORDS_KEPT = 4000
_MOST_WORDS = 8
_UNRELATED = (
    "The train leaves at half past six.",
    "My aunt grows tomatoes.",
    "Which compiler do you use?",
    "That chorus is stuck in my head.",
    "We repainted the hallway.",
    "Penguins cannot fly.",
)


class Embeds(Protocol):
    @property
    def name(self) -> str: ...

    def embed(self, texts: Sequence[str]) -> Floats: ...


@dataclass(frozen=True)
class EmbeddingModel:
    name: str
    dimensions: int
    floor: float
    """The cosine of unrelated texts, which is near 0 for some models and 0.8 for others."""
    for_memories: Embeds
    for_queries: Embeds


@dataclass(frozen=True)
class QueryVectors:
    """A question as vectors: first the whole of it, then one for each of its leading terms."""

    model: EmbeddingModel
    vectors: Floats

    def closeness(self, memories: Floats) -> Floats:
        """A row a vector of the question, on a scale from 0 (unrelated) to 1 (the same)."""
        floor = self.model.floor
        closeness: Floats = (np.einsum("qd,md->qm", self.vectors, memories) - floor) / (1 - floor)
        return closeness


class RecallEmbedder:
    """Safe to share between threads."""

    def __init__(
        self,
        settings: RecallSettings,
        say: Callable[[str], None],
        otherwise: str = "Recall goes on by keyword.",
    ) -> None:
        self.trouble: str | None = None
        self.model: EmbeddingModel | None = None
        self._settings = settings
        self._say = say
        self._lock = threading.Lock()
        self._loading = threading.Lock()
        self._is_closed = False
        self._loader: threading.Thread | None = None
        self._done: Callable[[], None] = lambda: None
        self._otherwise = otherwise
        self._shared: SharedEmbedder | None = None
        self._builtin = (
            RecallEmbedder(RecallSettings(), say, "She reads messages by their words alone.")
            if settings.embedder or settings.base_url
            else None
        )
        """Her classifiers know only the built-in model's vectors, whichever recall uses."""
        self._word_vectors: dict[tuple[str, bool], Floats] = {}
        self._waits_until = 0.0
        self._rests_until = 0.0

    @property
    def multilingual(self) -> MultilingualLoader | None:
        """Where recall uses the built-in embedder, what it needs for other languages."""
        return self._shared.multilingual if self._shared else None

    def load(self, done: Callable[[], None]) -> None:
        """Start to load the model, or to try again. `done` is called when that ends either way."""
        with self._lock:
            self._done = done
            self._start()
        if self._builtin and not embedder_is_cached():
            self._builtin.load(lambda: None)

    def query_vectors(self, question: Question) -> QueryVectors | None:
        """None if there is no model for its language now."""
        model = self.model or self._awaited()
        if not (model and question.terms) or time.monotonic() < self._rests_until:
            return None
        language, known = question.language, self._word_vectors
        words = [(term.word, language.is_foreign) for term in question.terms[:_MOST_WORDS]]
        new = [word for word in words if word not in known]
        texts = [question.phrasing, *(word for word, _ in new)]
        vectors = self._checked(model, lambda: self._of_query(model, texts, language))
        if vectors is None:
            return None
        known.update(zip(new, vectors[1:], strict=True))
        if len(known) > _WORDS_KEPT:
            self._word_vectors = {}
        return QueryVectors(model, np.stack([vectors[0], *(known[word] for word in words)]))

    def embed_memories(self, model: EmbeddingModel, texts: Sequence[str]) -> Floats | None:
        prefixed = [self._settings.memory_prefix + text for text in texts]
        return self._checked(model, lambda: model.for_memories.embed(prefixed))

    def minilm(self) -> EmbeddingModel | None:
        """None unless the built-in model is in use and on disk. It never starts a download."""
        return None if self._builtin else self.model or self._awaited()

    def closeness(self, query_vectors: QueryVectors | None, texts: Sequence[str]) -> Floats | None:
        """Of parts of a memory to a question. A server is not made to hold up a reply for it."""
        if query_vectors is None or self._settings.base_url:
            return None
        vectors = self.embed_memories(query_vectors.model, texts)
        return None if vectors is None else query_vectors.closeness(vectors)[0]

    def for_classifiers(self, texts: Sequence[str]) -> Floats:
        """In the shared space, or zeros for lack of its models."""
        if self._builtin:
            return self._builtin.for_classifiers(texts)
        if self.minilm() and self._shared:
            with suppress(NotReady):
                return self._shared.embed(texts)
        return np.zeros((len(texts), Embedder.dimensions), np.float32)

    def close(self) -> None:
        # A process that exits in the midst of loading onnxruntime can crash. A download may be cut.
        self._is_closed = True
        if self._loading.acquire(timeout=_REST_SECONDS):
            self._loading.release()
        if self.multilingual:
            self.multilingual.close()
        if self._builtin:
            self._builtin.close()

    def _awaited(self) -> EmbeddingModel | None:
        with self._lock:
            if not self._loader and self._is_available():
                self._start()
        self._wait_for_loader()
        return self.model

    def _wait_for_loader(self) -> None:
        if self._loader:
            self._loader.join(max(0, self._waits_until - time.monotonic()))

    def _is_available(self) -> bool:
        return bool(self._settings.embedder) or embedder_is_cached()

    def _start(self) -> None:
        if self.model or (self._loader and self._loader.is_alive()):
            return
        if not self._loader and self._is_available():
            self._waits_until = time.monotonic() + _LOAD_SECONDS
        loader = threading.Thread(target=self._load, name="embedder", daemon=True)
        loader.start()
        self._loader = loader

    def _load(self) -> None:
        try:
            if not (self._settings.base_url or self._is_available()):
                fetch_embedder(self._say)
            # A server that hangs is no reason to hold up the exit.
            with nullcontext() if self._settings.base_url else self._loading:
                if self._is_closed:
                    return
                for_memories, for_queries = self._embedders()
                prefix = self._settings.memory_prefix
                probes = for_memories.embed([prefix + text for text in _UNRELATED])
        except Exception as error:
            self._fail(error)
        else:
            count, dimensions = probes.shape
            floor = float(((probes @ probes.T).sum() - count) / (count * count - count))
            name = f"{for_memories.name} {dimensions} {prefix}".strip()
            self.model = EmbeddingModel(
                name, dimensions, min(floor, 0.95), for_memories, for_queries
            )
            self.trouble, self._rests_until = None, 0
        self._done()

    def _embedders(self) -> tuple[Embeds, Embeds]:
        chosen, url, key = self._settings.embedder, self._settings.base_url, self._settings.api_key
        if url:
            if not chosen:
                raise HexflowError("recall.base_url needs the model's name in recall.embedder.")
            secret = key.get_secret_value() if key else None
            # A reply waits for a query's vector, and nobody for a memory's.
            return (
                ServerEmbedder(url, chosen, api_key=secret, timeout=60),
                ServerEmbedder(url, chosen, api_key=secret, timeout=2),
            )
        if chosen:
            folder = FolderEmbedder(Path(chosen))
            return folder, folder
        self._shared = SharedEmbedder(load_embedder(self._say), self._say)
        self._shared.multilingual.done = lambda: self._done()
        return SearchEmbedder(self._shared), SearchEmbedder(self._shared)

    def _of_query(self, model: EmbeddingModel, texts: Sequence[str], language: Guess) -> Floats:
        prefixed = [self._settings.query_prefix + text for text in texts]
        if isinstance(model.for_queries, SearchEmbedder):
            # A word alone hardly shows its language, so each goes where the whole question does.
            return model.for_queries.embed(prefixed, language)
        return model.for_queries.embed(prefixed)

    def _checked(self, model: EmbeddingModel, embed: Callable[[], Floats]) -> Floats | None:
        try:
            vectors = embed()
            if vectors.shape[1] != model.dimensions:
                raise HexflowError("The embedder's vectors changed in size. Start Hexflow again.")
        except NotReady:
            return None
        except Exception as error:
            self._fail(error)
            return None
        self.trouble, self._rests_until = None, 0
        return vectors

    def _fail(self, error: Exception) -> None:
        known = isinstance(error, HexflowError)
        cause = error if known else f"The embedder failed ({describe(error)})."
        line = f"{cause} {self._otherwise}"
        if not self.trouble:
            self._say(line)
        self.trouble, self._rests_until = line, time.monotonic() + _REST_SECONDS
