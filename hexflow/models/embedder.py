"""Text to vectors, with MiniLM on onnxruntime."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hexflow.errors import HexflowError
from hexflow.models.downloads import RemoteFile, download, fetching, models_folder
from hexflow.models.onnx import open_session
from hexflow.models.progress import Progress

_NAME = "all-MiniLM-L6-v2"
_REPO = f"Xenova/{_NAME}"
_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
_FILES = {
    "tokenizer.json": RemoteFile(
        _REPO,
        _REVISION,
        "tokenizer.json",
        711_661,
        "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
    ),
    "model.onnx": RemoteFile(
        _REPO,
        _REVISION,
        "onnx/model_quantized.onnx",
        22_972_370,
        "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
    ),
}
MAX_TOKENS = 256
_MAX_CHARACTERS = 16 * MAX_TOKENS


def open_encoder(folder: Path, model: Path) -> tuple[Any, Any]:
    """The folder's tokenizer, and a session on the model."""
    import tokenizers

    tokenizer = tokenizers.Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(MAX_TOKENS)
    return tokenizer, open_session(model)


class Embedder:
    """Safe to share between threads."""

    name: str = _REPO
    dimensions: int = 384

    def __init__(self, folder: Path) -> None:
        self._tokenizer, self._session = open_encoder(folder, folder / "model.onnx")
        # A message is embedded for the crisis check, for recall, and to be stored.
        self._vector = lru_cache(16)(self._encoded)

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """One unit row a text, from its first 256 tokens."""
        vectors = np.empty((len(texts), self.dimensions), dtype=np.float32)
        # The model quantises a batch as a whole, so a text's vector would depend on its
        # neighbours and a rebuild would differ. Singly costs under a tenth more, with no padding.
        for row, text in enumerate(texts):
            vectors[row] = self._vector(text)
        return vectors

    def _encoded(self, text: str) -> NDArray[np.float32]:
        encodable = text[:_MAX_CHARACTERS].encode(errors="replace").decode()
        ids = np.array([self._tokenizer.encode(encodable).ids], dtype=np.int64)
        inputs = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        mean: NDArray[np.float32] = self._session.run(None, inputs)[0][0].mean(axis=0)
        mean /= np.linalg.norm(mean)
        return mean


def embedder_is_cached() -> bool:
    return all((models_folder() / _NAME / name).exists() for name in _FILES)


def fetch_embedder(say: Callable[[str], None]) -> Path:
    folder = models_folder() / _NAME
    if not embedder_is_cached():
        with Progress(say) as progress, fetching(_NAME, say):
            for name, file in _FILES.items():
                download(file, folder / name, name=_NAME, show=progress.show)
    return folder


def load_embedder(say: Callable[[str], None]) -> Embedder:
    """Load the embedder, downloading it on first use. This blocks."""
    folder = fetch_embedder(say)
    try:
        return Embedder(folder)
    except ImportError as error:
        raise HexflowError(f"The embedder cannot import {error.name}. Run `uv sync`.") from error
    except Exception as error:  # onnxruntime's errors have no narrower base.
        raise HexflowError(
            f"The embedder's files are damaged. Delete {folder} to download them again."
        ) from error
