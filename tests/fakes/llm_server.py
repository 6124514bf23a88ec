"""A scripted OpenAI-compatible server on loopback.

with ScriptedLlm() as llm:
    llm.script(Status(500), ["Hel", Pause(gate), "lo", Die()], "Hello.")
    ...  # point llm.base_url at llm.url
    assert len(llm.replies) == 3
"""

import json
import select
import socket
import threading
import time
from collections import deque
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from tests.ports import free_port

Body = dict[str, Any]
_BESIDE_CONTENT = {"tool_calls", "reasoning", "reasoning_content"}


@dataclass(frozen=True)
class Status:
    """Answer with an HTTP error. After the first chunk, it comes as an error in the stream."""

    code: int
    body: object = None
    headers: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Hang:
    """Send nothing more, until the client leaves."""


@dataclass(frozen=True)
class Pause:
    """Wait for an event, or for some seconds."""

    until: threading.Event | float


@dataclass(frozen=True)
class Die:
    """Drop the connection."""


@dataclass(frozen=True)
class End:
    """End the response in good order, but without finishing the answer."""


@dataclass(frozen=True)
class Cut:
    """End the answer as one that ran out of tokens."""


@dataclass(frozen=True)
class Raw:
    """Bytes for the stream, as they are."""

    content: bytes


Chunk = str | dict | Status | Hang | Pause | Die | End | Cut | Raw
"""A str is content; a dict is a whole delta, such as `{"reasoning": "..."}`."""
Step = Chunk | list[Chunk] | Callable[[Body], Chunk | list[Chunk]]


class ScriptedLlm:
    def __init__(self, *, context: int | None = 8192, model: str = "scripted") -> None:
        self.context = context
        self.model = model
        self.default: Step = "Hmph."
        self.answer_background: Step = "{}"
        self.answer_warmup: Step = "."
        self.usage: Body | None = None
        """What it counts for each answer. A stream has it only if it was asked for, as OpenAI's."""
        self.pages: dict[str, object] = {}
        """JSON or a Status for other paths, such as `/props`. It can replace `/v1/models`."""
        self.requests: list[Body] = []
        self.replies: list[Body] = []
        self.warmups: list[Body] = []
        self.background: list[Body] = []
        self.visits: list[tuple[str, dict[str, str]]] = []
        """The path and headers of every request."""
        self.disconnects = 0
        """How many clients left before their answer ended."""
        self.port = free_port()
        self._steps: deque[Step] = deque()
        self._changed = threading.Condition()
        self._server: _Server | None = None

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}/v1"

    def script(self, *steps: Step) -> None:
        """Queue what the next live replies do, one step each."""
        self._steps.extend(steps)

    def wait_for(self, condition: Callable[[], object], timeout: float = 30) -> None:
        """Block until the requests or the disconnects so far meet a condition."""
        with self._changed:
            if not self._changed.wait_for(condition, timeout):
                raise TimeoutError("the scripted model never saw what the test waits for")

    def start(self) -> None:
        self._server = _Server(self)
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def stop(self) -> None:
        """Refuse new connections and drop the open ones. `start` brings it back on its port."""
        if server := self._server:
            self._server = None
            server.stopped = True
            server.shutdown()
            server.server_close()
            for connection in list(server.connections):
                with suppress(OSError):
                    connection.shutdown(socket.SHUT_RDWR)

    def __enter__(self) -> "ScriptedLlm":
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def _page(self, path: str) -> object:
        card = {"id": self.model, "object": "model", "max_model_len": self.context}
        pages = {"/v1/models": {"object": "list", "data": [card]}} | self.pages
        return pages.get(path, Status(404))

    def _chunks_for(self, body: Body) -> list[Chunk]:
        with self._changed:
            if body.get("max_tokens", body.get("max_completion_tokens")) == 1:
                kind, step = self.warmups, self.answer_warmup
            elif body.get("stream") and "response_format" not in body:
                kind, step = self.replies, self._steps.popleft() if self._steps else self.default
            else:
                kind, step = self.background, self.answer_background
            self.requests.append(body)
            kind.append(body)
            self._changed.notify_all()
        chunks = step(body) if callable(step) else step
        return chunks if isinstance(chunks, list) else [chunks]

    def _count_disconnect(self) -> None:
        with self._changed:
            self.disconnects += 1
            self._changed.notify_all()


class _Server(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self, llm: ScriptedLlm) -> None:
        super().__init__(("127.0.0.1", llm.port), _Handler)
        self.llm = llm
        self.stopped = False
        self.connections: set[socket.socket] = set()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: _Server

    def handle(self) -> None:
        self.server.connections.add(self.connection)
        with suppress(ConnectionError):
            super().handle()
        self.server.connections.discard(self.connection)

    def log_message(self, *_: object) -> None:
        pass

    def do_GET(self) -> None:
        self.server.llm.visits.append((self.path, dict(self.headers)))
        page = self.server.llm._page(self.path)
        self._send(page if isinstance(page, Status) else Status(200, page))

    def do_HEAD(self) -> None:
        self.server.llm.visits.append((self.path, dict(self.headers)))
        self.send_error(404)

    def do_POST(self) -> None:
        content = self.rfile.read(int(self.headers["Content-Length"]))
        if len(content) < int(self.headers["Content-Length"]):
            raise ConnectionResetError
        if self.path != "/v1/chat/completions":
            self.do_GET()
            return
        self.server.llm.visits.append((self.path, dict(self.headers)))
        body = json.loads(content)
        self._streaming = False
        is_counted = not body.get("stream") or body.get("stream_options", {}).get("include_usage")
        self._usage = {"usage": usage} if is_counted and (usage := self.server.llm.usage) else {}
        try:
            self._play(self.server.llm._chunks_for(body), stream=bool(body.get("stream")))
        except ConnectionError:
            self.close_connection = True
            if not self.server.stopped:
                self.server.llm._count_disconnect()

    def _play(self, chunks: list[Chunk], *, stream: bool) -> None:
        for chunk in chunks:
            match chunk:
                case str() | dict() if stream:
                    self._delta({"content": chunk} if isinstance(chunk, str) else chunk)
                case Raw(content):
                    self._write(content)
                case Pause(until):
                    self._wait(until)
                case Hang():
                    self._wait(threading.Event())
                case Die():
                    self.close_connection = True
                    return None
                case End():
                    return self._end(b"")
                case Status() if self._streaming:
                    return self._end(b"data: %s\n\ndata: [DONE]\n\n" % _encoded(chunk))
                case Status():
                    return self._send(chunk)
        reason = "length" if Cut() in chunks else "stop"
        if stream:
            count = json.dumps({"choices": [], **self._usage}).encode()
            usage = b"data: %s\n\n" % count if self._usage else b""
            return self._end(self._event({}, reason) + usage + b"data: [DONE]\n\n")
        message = {"role": "assistant", "content": "".join(c for c in chunks if isinstance(c, str))}
        for fields in (chunk for chunk in chunks if isinstance(chunk, dict)):
            message |= {key: fields[key] for key in fields.keys() & _BESIDE_CONTENT}
        choice = {"index": 0, "message": message, "finish_reason": reason}
        return self._send(Status(200, self._completion("chat.completion", choice) | self._usage))

    def _completion(self, kind: str, choice: Body) -> Body:
        model = self.server.llm.model
        return {"id": "chat-1", "object": kind, "created": 0, "model": model, "choices": [choice]}

    def _event(self, delta: Body, finish_reason: str | None) -> bytes:
        choice = {"index": 0, "delta": delta, "finish_reason": finish_reason}
        chunk = self._completion("chat.completion.chunk", choice)
        return f"data: {json.dumps(chunk)}\n\n".encode()

    def _delta(self, delta: Body) -> None:
        self._write(self._event(delta, None))

    def _write(self, content: bytes, *, then: bytes = b"") -> None:
        if not self._streaming:
            self._streaming = True
            self.send_response(200)
            self.send_header("Content-Type", "text/event-stream")
            self.send_header("Transfer-Encoding", "chunked")
            self.end_headers()
        self.wfile.write((b"%x\r\n%s\r\n" % (len(content), content) if content else b"") + then)

    def _end(self, content: bytes) -> None:
        self._write(content, then=b"0\r\n\r\n")

    def _send(self, status: Status) -> None:
        content = _encoded(status)
        self.send_response(status.code)
        for name, value in {"Content-Type": "application/json", **status.headers}.items():
            self.send_header(name, value)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    def _wait(self, until: threading.Event | float) -> None:
        is_event = isinstance(until, threading.Event)
        deadline = 0 if is_event else time.monotonic() + until
        while not (until.is_set() if is_event else time.monotonic() >= deadline):
            # A client sends nothing while it waits, so a readable socket is a closed one.
            if select.select([self.connection], [], [], 0.005)[0]:
                raise ConnectionResetError


def _encoded(status: Status) -> bytes:
    if isinstance(status.body, str):
        return status.body.encode()
    usual = {"error": {"message": "scripted failure", "type": "scripted", "code": status.code}}
    return json.dumps(usual if status.body is None else status.body).encode()
