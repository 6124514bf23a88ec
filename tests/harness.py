"""Two ways to run the product in a test: as its command, and as an engine in this process."""

import asyncio
import functools
import itertools
import json
import os
import re
import shutil
import subprocess
import sys
import time
from contextlib import AsyncExitStack, contextmanager
from datetime import UTC, datetime

import httpx
import numpy as np
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from hexflow.commands import memory
from hexflow.commands.chat import answer_line
from hexflow.commands.declaration import Caller, Who
from hexflow.commands.registry import as_json
from hexflow.home.folder import Home
from hexflow.home.key import load_key
from hexflow.home.settings import Settings
from hexflow.language.emotion import EmotionReader
from hexflow.language.reader import Reader
from hexflow.runtime.commands import registry_of
from hexflow.runtime.engine import running_engine
from hexflow.schemas.talk import OWNER, local_message, message_event, named_account
from hexflow.schemas.topics import topic_named
from tests import forked

COMMAND = [sys.executable, "-m", "hexflow"]
TOKEN = "test-token"
_emotions = functools.cache(EmotionReader)
_numbers = itertools.count()


def message(text, *, user=OWNER, room=None, on=None, id=None, **changes):
    account = OWNER if user == OWNER else named_account(user)
    source_id = id or f"m{next(_numbers)}"
    said = local_message(
        source="test", source_id=source_id, user=user, account=account, text=text, room_id=room
    )
    at = datetime.fromisoformat(on).replace(tzinfo=UTC) if on else datetime.now(UTC)
    return message_event(said.model_copy(update=changes), at=at)


def reader(name="Hex"):
    """It has no embedder."""
    return Reader(_emotions(), lambda texts: np.zeros((len(texts), 384), np.float32), lambda: name)


def read(text, name="Hex", context=None):
    return reader(name).read(text, context)


def eventually(condition, timeout=30):
    deadline = time.monotonic() + timeout
    while not (result := condition()):
        assert time.monotonic() < deadline, "what the test waits for never happened"
        time.sleep(0.02)
    return result


def reply_to(api, message_id):
    path = f"/api/messages/{message_id}/reply"
    return eventually(lambda: (answer := api.get(path)).is_success and answer.json())


async def soon(condition):
    return await asyncio.to_thread(eventually, condition)


def prompt_text(request):
    return "\n".join(turn["content"] for turn in request["messages"])


def decrypted_pages(path):
    """Every page of the home's log and store, free ones and those in write-ahead logs too."""
    cipher, pages = algorithms.AES(load_key(Home(path))), []
    for file in (*path.glob("*.db"), *path.glob("*.db-wal")):
        content = file.read_bytes()
        start, step = (56, 4120) if file.suffix == ".db-wal" else (0, 4096)
        for place in range(start, len(content) - 4095, step):
            # SQLCipher 4: AES-CBC, with the IV and an HMAC in a page's last 80 bytes.
            page = content[place : place + 4096]
            pages.append(Cipher(cipher, modes.CBC(page[-80:-64])).decryptor().update(page[:-80]))
    return b"".join(pages)


class Household:
    forks_servers = False
    """Whether `hexflow run` is forked too. A benchmark measures its start and its memory."""

    def __init__(self, path, llm_url):
        self.path = path
        self.forks = forked.IS_SAFE
        """Unset it where a fresh interpreter matters, as for its hash seed or its exit."""
        self.env = {
            "HEXFLOW_HOME": str(path),
            "HEXFLOW_LLM__BASE_URL": llm_url,
            "HEXFLOW_API__PORT": "0",
            "HEXFLOW_API__TOKEN": TOKEN,
            "HEXFLOW_OWNER__TIMEZONE": "UTC",
        }

    def on_kafka(self, settings):
        self.env |= {f"HEXFLOW_KAFKA__{key.upper()}": value for key, value in settings.items()}
        return self

    def twin(self, name):
        """Another home with the same key and settings."""
        other = Household(self.path.with_name(name), "")
        other.env = self.env | {"HEXFLOW_HOME": str(other.path)}
        other.path.mkdir()
        for file in ("key", "key.id"):
            shutil.copy(self.path / file, other.path)
        return other

    def run(self, *arguments, input="", status=0):
        """Run a command. With `status=None`, any exit status will do."""
        words, options = [*map(str, arguments)], {"env": os.environ | self.env, "timeout": 240}
        if self.forks:
            done = forked.run_forked(words, input=input, **options)
        else:
            text = {"encoding": "utf-8", "errors": "surrogateescape"}
            done = subprocess.run(
                [*COMMAND, *words], input=input, capture_output=True, **text, **options
            )
        assert "Traceback" not in done.stderr, done.stderr
        assert status is None or done.returncode == status, done.stderr
        return done

    def json(self, *arguments, input=""):
        output = self.run(*arguments, "--json", input=input).stdout
        return [json.loads(line) for line in output.splitlines()]

    def chat(self, *lines, user=None):
        arguments = ["--user", user] if user else []
        text = "".join(f"{line}\n" for line in lines)
        return self.run("chat", *arguments, input=text).stdout.splitlines()

    def events(self, topic):
        return self.json("topics", "dump", topic)

    @contextmanager
    def started(self, *arguments, **options):
        words, env = [*map(str, arguments)], os.environ | self.env
        if self.forks and self.forks_servers and words[0] == "run" and not options:
            process = forked.ForkedProcess(words, env)
        else:
            pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
            process = subprocess.Popen(
                [*COMMAND, *words], env=env, **pipes, encoding="utf-8", **options
            )
        with process:
            try:
                yield process
            finally:
                process.kill()

    @contextmanager
    def serving(self, *arguments, **options):
        """`hexflow run`, as an HTTP client that holds the token and has `.process`."""
        with self.started("run", *arguments, **options) as process:
            said = ""
            while not (found := re.search(r"Listening on (\S+)\.\s", said)):
                line = process.stderr.readline()
                assert line, said
                said += line
            headers = {"Authorization": f"Bearer {TOKEN}"}
            with httpx.Client(base_url=found[1], headers=headers, timeout=60) as client:
                client.process = process
                yield client


class InProcess:
    def __init__(self, path, llm_url):
        self.home = Home.at(path)
        self.said = []
        self._defaults = {"llm": {"base_url": llm_url}, "facts": {"llm_share": 0}}

    async def start(self, **sections):
        merged = {name: self._defaults.get(name, {}) | keys for name, keys in sections.items()}
        settings = Settings.model_validate(self._defaults | merged)
        self._stack = AsyncExitStack()
        self.engine = await self._stack.enter_async_context(
            running_engine(self.home, settings, self.said.append)
        )
        self.engine.wake_models()

    async def stop(self):
        await self._stack.aclose()

    async def restart(self, **sections):
        await self.stop()
        await self.start(**sections)

    async def submit(self, *events):
        await self.engine.hub.submit(*events)

    async def ask(self, text, **details):
        """Say something, and give her reply once all of it is stored."""
        answers = [event async for event in self.engine.hub.converse(message(text, **details))]
        await self.settle()
        return answers[-1]

    async def hear(self, text, **details):
        """Say something that does not address her."""
        event = message(text, addressed=False, **details)
        await self.submit(event)
        await self.settle()
        return event

    async def call(self, command, /, **arguments):
        """A command's items, as the command line gets them."""
        owner = Caller("shell", OWNER, OWNER, Who.OWNER_WITH_PIN)
        invocation = await registry_of(self.engine).admit(command, owner)
        return [as_json(item) async for item in invocation.items(arguments)]

    async def slash(self, line, *, user=OWNER, door="terminal", **details):
        """The answer to a command that someone types in a chat."""
        name, _, rest = line.removeprefix("/").partition(" ")
        caller = Caller(door, OWNER if user == OWNER else named_account(user), user, **details)
        return await answer_line(registry_of(self.engine), caller, name, rest)

    async def state(self):
        return await memory.state(self.engine)

    async def search(self, *arguments):
        return await memory.search(self.engine, *arguments)

    async def settle(self):
        await self.engine.settle()
        await asyncio.to_thread(self.engine.vectors.wait, 120)

    def events(self, topic):
        return [record.event for record in self.engine.log.scan(topic_named(topic), {})]
