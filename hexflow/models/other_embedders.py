"""Embedders that the owner chooses: a model on an OpenAI-compatible server, or an ONNX folder."""

import hashlib
import json
from collections.abc import Sequence
from pathlib import Path

import httpx
import numpy as np
from numpy.typing import NDArray

from hexflow.errors import HexflowError
from hexflow.home.addresses import host_of, may_use_proxy
from hexflow.models.embedder import MAX_TOKENS, open_encoder

_MAX_CHARACTERS = 1000
_SAFE_CHARACTERS = 120
_MODEL_FILES = ("model.onnx", "onnx/model_quantized.onnx", "onnx/model.onnx")
_MAYBE_TOO_LONG = (400, 413, 422, 500)
_ADVICE = {
    401: " Check recall.api_key.",
    403: " Check recall.api_key.",
    404: " Check recall.embedder, and that recall.base_url ends as the server's does.",
}


class ServerEmbedder:
    """A server's error text can quote what was sent, so it is never repeated."""

    def __init__(self, base_url: str, model: str, *, api_key: str | None, timeout: float) -> None:
        self.name = model
        self._url = f"{base_url}/embeddings"
        self._who = f"The embedding server at {host_of(base_url)}"
        self._http = httpx.Client(
            headers={"Authorization": f"Bearer {api_key}"} if api_key else {},
            timeout=timeout,
            limits=httpx.Limits(max_keepalive_connections=0),
            trust_env=may_use_proxy(base_url),
        )

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        response = self._post(texts, _MAX_CHARACTERS)
        # Some servers refuse a text beyond the model's context, which would block all behind it.
        if response.status_code in _MAYBE_TOO_LONG and max(map(len, texts)) > _SAFE_CHARACTERS:
            if len(texts) > 1:
                return np.concatenate([self.embed([text]) for text in texts])
            response = self._post(texts, _SAFE_CHARACTERS)
        if not response.is_success:
            status = response.status_code
            raise HexflowError(f"{self._who} answered {status}.{_ADVICE.get(status, '')}")
        try:
            items = sorted(response.json()["data"], key=lambda item: item.get("index", 0))
            vectors = np.array([item["embedding"] for item in items], np.float32)
        except (ValueError, KeyError, TypeError, AttributeError):
            vectors = np.zeros(0, np.float32)
        if vectors.ndim != 2 or len(vectors) != len(texts) or not _are_sound(vectors):
            raise HexflowError(f"{self._who} did not send embeddings. Check recall.base_url.")
        return _unit(vectors)

    def _post(self, texts: Sequence[str], most: int) -> httpx.Response:
        inputs = [_encodable(text[:most]).strip() or "." for text in texts]
        try:
            return self._http.post(self._url, json={"model": self.name, "input": inputs})
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise HexflowError(f"{self._who} does not answer ({type(error).__name__}).") from None


class FolderEmbedder:
    """A sentence-transformers model exported to ONNX. Safe to share between threads."""

    def __init__(self, folder: Path) -> None:
        folder = folder.expanduser()
        model = next((folder / name for name in _MODEL_FILES if (folder / name).is_file()), None)
        if not (model and (folder / "tokenizer.json").is_file()):
            raise HexflowError(
                f"recall.embedder: {folder} must hold model.onnx and tokenizer.json. "
                "For a model on a server, set recall.base_url too."
            )
        self._unusable = f"recall.embedder: {folder} holds no text embedder that can be run."
        try:
            self._open(folder, model)
        except Exception as error:  # onnxruntime's errors have no narrower base.
            raise HexflowError(self._unusable) from error

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        try:
            return _unit(np.array([self._vector(text) for text in texts], np.float32))
        except Exception as error:
            raise HexflowError(self._unusable) from error

    def _open(self, folder: Path, model: Path) -> None:
        self._tokenizer, self._session = open_encoder(folder, model)
        self._inputs = [each.name for each in self._session.get_inputs()]
        pooling = folder / "1_Pooling" / "config.json"
        self._first_token = pooling.exists() and bool(
            json.loads(pooling.read_bytes()).get("pooling_mode_cls_token")
        )
        with model.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()[:16]
        self.name = f"onnx:{digest}:{'cls' if self._first_token else 'mean'}"

    def _vector(self, text: str) -> NDArray[np.float32]:
        ids = np.array([self._tokenizer.encode(_encodable(text[: 16 * MAX_TOKENS])).ids], np.int64)
        known = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        output = self._session.run(None, {name: known[name] for name in self._inputs})[0][0]
        if output.ndim == 2:
            output = output[0] if self._first_token else output.mean(axis=0)
        return np.asarray(output, np.float32)


def _encodable(text: str) -> str:
    return text.encode(errors="replace").decode()


def _are_sound(vectors: NDArray[np.float32]) -> bool:
    return bool(vectors.size and np.isfinite(vectors).all())


def _unit(vectors: NDArray[np.float32]) -> NDArray[np.float32]:
    lengths = np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
    return np.asarray(vectors / lengths, np.float32)
