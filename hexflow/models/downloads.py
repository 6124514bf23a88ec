"""The model cache, and downloads into it that resume and are verified."""

import errno
import hashlib
import os
import re
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import filelock
import httpx
import platformdirs

from hexflow.errors import HexflowError, StorageError
from hexflow.models.failures import backoff, seconds_to_wait
from hexflow.models.progress import Say, Show, size_text

_FRUITLESS_TRIES = 2
_TRIES_WHILE_BUSY = 5
_MOST_SECONDS_WAITED = 60
_NOT_OFFERED = (401, 403, 404, 410)
_TIMEOUT = httpx.Timeout(60, connect=10)


class DownloadError(HexflowError):
    """A model file could not be had from the hub."""


class NotServed(DownloadError):
    """The hub, or its mirror, does not offer the file."""


class HubAway(DownloadError):
    """The hub is busy, failing or out of reach. The same download may work later."""


@dataclass(frozen=True)
class RemoteFile:
    repo: str
    revision: str
    path: str
    size: int
    sha256: str | None = None
    """Without it, the file is checked against the digest that the hub states."""
    url: str | None = None
    """Its address, if its makers keep it elsewhere than on the hub."""


def models_folder() -> Path:
    if chosen := os.environ.get("HEXFLOW_MODELS"):
        return Path(chosen).expanduser().absolute()
    return platformdirs.user_cache_path("hexflow", False) / "models"


@contextmanager
def fetching(name: str, say: Say) -> Iterator[None]:
    """Be the only process that fetches this model, and put any disk trouble in one line."""
    folder = models_folder()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock = filelock.FileLock(folder / f".{name}.lock")
        try:
            lock.acquire(blocking=False)
        except filelock.Timeout:
            say(f"Waiting for another process that is fetching {name}.")
            lock.acquire()
        try:
            yield
        finally:
            lock.release()
    except OSError as error:
        raise StorageError(
            f"Cannot keep {name} in {folder}: {error.strerror or 'a write failed'}. "
            "Make room there, or set HEXFLOW_MODELS to another folder."
        ) from error


def require_room(size: int) -> None:
    if shutil.disk_usage(models_folder()).free < size:
        raise OSError(errno.ENOSPC, f"the disk has less than the {size_text(size)} it needs")


def bytes_missing(file: RemoteFile, target: Path) -> int:
    return 0 if target.exists() else max(0, file.size - _size(_draft(target)))


def download(file: RemoteFile, target: Path, *, name: str, show: Show) -> None:
    """Fetch a file unless it is there. `target` appears only once it is whole and verified."""
    if target.exists():
        return
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = _draft(target)
    resumed = _size(draft) > 0
    stated = _complete(file, draft, name, show)
    with draft.open("r+b") as content:
        digest = hashlib.file_digest(content, "sha256").hexdigest()
        os.fsync(content.fileno())
    if digest == (file.sha256 or stated):
        draft.replace(target)
        return
    draft.unlink()
    if not resumed:
        raise DownloadError(f"Cannot download {name}: {file.path} has the wrong checksum.")
    # What an earlier run left may be the damaged part.
    download(file, target, name=name, show=show)


def hub_digest(file: RemoteFile, *, name: str) -> str:
    """The SHA-256 that the hub states for a file now."""
    try:
        stated = _stated_digest(httpx.head(_address(file), follow_redirects=True, timeout=20))
    except (httpx.HTTPError, httpx.InvalidURL):
        raise DownloadError(f"Cannot check {name}: the model hub does not answer.") from None
    if stated is None:
        raise DownloadError(f"Cannot check {name}: the model hub states no checksum for it.")
    return stated


def _address(file: RemoteFile) -> str:
    hub = (os.environ.get("HF_ENDPOINT") or "https://huggingface.co").rstrip("/")
    return file.url or f"{hub}/{file.repo}/resolve/{file.revision}/{file.path}"


def _complete(file: RemoteFile, draft: Path, name: str, show: Show) -> str | None:
    fruitless, furthest, refusals, waited = 0, _size(draft), 0, 0.0
    while True:
        try:
            return _append(_address(file), file, draft, name, show)
        except httpx.HTTPStatusError as error:
            refusals += 1
            asked = seconds_to_wait(error.response.headers.get("retry-after"))
            wait = max(backoff(refusals), asked or 0)
            waited += wait
            if refusals == _TRIES_WHILE_BUSY or waited > _MOST_SECONDS_WAITED:
                raise HubAway(
                    f"Cannot download {name} for now: the model hub answered "
                    f"{error.response.status_code}."
                ) from None
            time.sleep(wait)
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            fruitless = 0 if _size(draft) > furthest else fruitless + 1
            furthest = max(furthest, _size(draft))
            if fruitless == _FRUITLESS_TRIES:
                raise HubAway(
                    f"Cannot download {name}: the model hub does not answer "
                    f"({type(error).__name__}). Check the network, or set HF_ENDPOINT to a mirror."
                ) from None


def _append(url: str, file: RemoteFile, draft: Path, name: str, show: Show) -> str | None:
    """Add the missing bytes to the draft, and return the digest that the hub states."""
    done = _size(draft)
    headers = {"Accept-Encoding": "identity"} | ({"Range": f"bytes={done}-"} if done else {})
    with httpx.stream("GET", url, headers=headers, follow_redirects=True, timeout=_TIMEOUT) as got:
        stated = _stated_digest(got)
        if done and got.status_code == httpx.codes.REQUESTED_RANGE_NOT_SATISFIABLE:
            return stated
        if got.status_code in (408, 429) or got.is_server_error:
            got.raise_for_status()
        if not got.is_success:
            error = NotServed if got.status_code in _NOT_OFFERED else DownloadError
            raise error(f"Cannot download {name}: the model hub answered {got.status_code}.")
        if not (file.sha256 or stated):
            raise DownloadError(f"Cannot download {name}: the model hub states no checksum for it.")
        if got.status_code != httpx.codes.PARTIAL_CONTENT:
            done = 0
        length = got.headers.get("content-length", "")
        total = done + int(length) if length.isdecimal() else file.size
        with draft.open("ab" if done else "wb") as content:
            for block in got.iter_bytes():
                done += content.write(block)
                show(f"Downloading {name}", done, total)
    return stated


def _stated_digest(response: httpx.Response) -> str | None:
    # The hub states it on the redirect. The storage behind that has an ETag of its own.
    first = (response.history or [response])[0].headers
    found = re.search(r"\b[0-9a-f]{64}\b", first.get("x-linked-etag") or first.get("etag") or "")
    return found[0] if found else None


def _draft(target: Path) -> Path:
    return target.with_name(f"{target.name}.part")


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0
