"""A `hexflow run` that can be killed and started again, with a scripted model of its own."""

import itertools
import os
import re
import subprocess
import threading
from contextlib import suppress

import httpx

from tests.fakes.llm_server import Pause, ScriptedLlm
from tests.harness import COMMAND, TOKEN, eventually
from tests.ports import free_port

MODEL_SECONDS = 0.3
_replies = itertools.count()


class Worker:
    def __init__(self, home, parts, relays=()):
        self.home, self.relays, self._parts = home, relays, parts
        self.asked = threading.Event()
        """Set whenever its model is asked for a reply."""
        self.lines = set()
        """The number of the last line in each prompt that its model was given."""
        self._llm, port = ScriptedLlm(), free_port()
        self._llm.default = self._answer
        home.env["HEXFLOW_API__PORT"] = str(port)
        if relays:
            home.env["HEXFLOW_KAFKA__BOOTSTRAP"] = ",".join(relay.address for relay in relays)
        headers = {"Authorization": f"Bearer {TOKEN}"}
        self.api = httpx.Client(base_url=f"http://127.0.0.1:{port}", headers=headers, timeout=10)
        self.output = home.path.with_suffix(".txt")

    def __enter__(self):
        self._llm.start()
        self.home.env["HEXFLOW_LLM__BASE_URL"] = self._llm.url
        self.start()
        return self

    def __exit__(self, *error):
        self.kill()
        self._llm.stop()
        self.api.close()

    def start(self):
        command, env = [*COMMAND, "run", "--only", self._parts], os.environ | self.home.env
        with self.output.open("a") as output:
            self.process = subprocess.Popen(
                command, env=env, stdin=subprocess.DEVNULL, stdout=output, stderr=output
            )

    def wait(self):
        eventually(self._listens, timeout=180)

    def kill(self):
        self.process.kill()
        self.process.wait()

    def check(self):
        assert self.process.poll() is None, self.output.read_text()[-2000:]

    def _listens(self):
        self.check()
        with suppress(httpx.HTTPError):
            return self.api.get("/healthz").is_success

    def _answer(self, body):
        numbers = re.findall(r"Line (\d+)", body["messages"][-1]["content"])
        self.lines = self.lines | set(map(int, numbers[-1:]))
        self.asked.set()
        return [f"Reply {next(_replies)} begins. ", Pause(MODEL_SECONDS), "It ends."]
