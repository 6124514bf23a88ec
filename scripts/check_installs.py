"""Install the last commit as an owner would, outside the checkout, and use it.

    uv run scripts/check_installs.py [CHECK ...]

It needs git, uv and the network. With no names it runs every check, which downloads several GB.
"""
# /// script
# requires-python = ">=3.11,<3.13"
# dependencies = ["aiohttp>=3.10,<4", "psutil>=6,<8"]
# ///

import argparse
import asyncio
import json
import os
import re
import subprocess
import sys
import tempfile
import threading
import time
import tomllib
from contextlib import contextmanager
from functools import cached_property, partial
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import psutil

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT))

from tests.fakes.llm_server import ScriptedLlm  # noqa: E402
from tests.fakes.telegram_server import TOKEN, TelegramServer  # noqa: E402

PROGRAMS = "Scripts" if sys.platform == "win32" else "bin"
SAID, ANSWER = "My cat is called Müsli 🐈.", "Müsli? Hmph 🙄"
SECONDS = 1800


class Failed(Exception):
    pass


def run(*command, given="", **options):
    """All that the command printed."""
    done = subprocess.run(
        list(map(str, command)),
        input=given,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
        timeout=SECONDS,
        **options,
    )
    if done.returncode or "Traceback" in done.stdout:
        raise Failed(f"{' '.join(done.args)} gave {done.returncode}:\n{done.stdout[-3000:]}")
    return done.stdout


def expect(words, output):
    if words not in output:
        raise Failed(f"{words!r} is not in:\n{output[-3000:]}")


class Sources:
    """A clone, and what is built from it. The wheel is built from the sdist."""

    def __init__(self, folder):
        self.clone, self._built = folder / "clone", folder / "dist"
        self.git = f"git+{self.clone.as_uri()}"
        run("git", "init", "--initial-branch=main", self.clone)
        run("git", "pull", "--update-shallow", ROOT, "HEAD", cwd=self.clone)

    @cached_property
    def wheel(self):
        run("uv", "build", "--out-dir", self._built, cwd=self.clone)
        return next(self._built.glob("*.whl")).as_uri()

    @property
    def sdist(self):
        return self.wheel and next(self._built.glob("*.tar.gz")).as_uri()

    def publish(self):
        """Commit a change, and give what `hexflow --version` prints with it."""
        version = f"newer-{time.time_ns()}"
        with (self.clone / "hexflow/__init__.py").open("a", encoding="utf-8") as file:
            print(f"__version__ = {version!r}", file=file)
        author = ("-c", "user.name=Check", "-c", "user.email=check@example.invalid")
        run("git", *author, "commit", "--all", "--message", version, cwd=self.clone)
        return version


class Installation:
    def __init__(self, folder, llm, tool, wanted):
        self.folder = folder
        foreign = ("HEXFLOW_", "PYTHON", "VIRTUAL_ENV")
        self.env = {k: v for k, v in os.environ.items() if not k.startswith(foreign)} | {
            "HEXFLOW_HOME": str(folder / "her höme"),
            "HEXFLOW_LLM__BASE_URL": llm.url,
            "HEXFLOW_API__PORT": "0",
            "PYTHON_KEYRING_BACKEND": "keyring.backends.fail.Keyring",
            "UV_PYTHON": sys.executable,
            "UV_TOOL_DIR": str(folder),
            "UV_TOOL_BIN_DIR": str(folder / "bin"),
        }
        venv = folder / "hexflow"
        self.python, self.command = venv / PROGRAMS / "python", venv / PROGRAMS / "hexflow"
        if tool == "pip":
            self.run(sys.executable, "-m", "venv", venv)
            self.run(self.python, "-m", "pip", "install", wanted)
        elif tool == "uv":
            self.run("uv", "venv", venv)
            self.run("uv", "pip", "install", "--python", venv, wanted)
        elif tool == "uv sync":
            self.run("git", "clone", wanted.removeprefix("git+"), "own")
            self.run("uv", "sync", "--no-dev", "--project", "own", UV_PROJECT_ENVIRONMENT=str(venv))
        else:
            self.run("uv", "tool", "install", wanted)

    def run(self, *command, given="", **variables):
        return run(*command, given=given, env=self.env | variables, cwd=self.folder)

    def hexflow(self, *arguments, **options):
        return self.run(self.command, *arguments, **options)

    def imports(self, *modules):
        self.run(self.python, "-c", f"import {', '.join(f'hexflow.{m}' for m in modules)}")

    @contextmanager
    def printing(self, pattern, *arguments, given="", **variables):
        """Start a command that does not end by itself, and give the match once it is printed."""
        streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        options = {"env": self.env | variables, "cwd": self.folder, "encoding": "utf-8"}
        with subprocess.Popen([self.command, *arguments], **streams, **options) as process:

            def end():
                # On Windows the command is a launcher, and Python its child.
                if process.poll() is None:
                    family = psutil.Process(process.pid).children(recursive=True)
                    process.kill()
                    for child in psutil.wait_procs(family, timeout=3)[1]:
                        child.kill()

            (timer := threading.Timer(300, end)).start()
            try:
                print(given, end="", file=process.stdin, flush=True)
                output = ""
                while not (found := re.search(pattern, output)):
                    if not (line := process.stdout.readline()):
                        raise Failed(f"hexflow {arguments[0]} never printed {pattern}:\n{output}")
                    output += line
                yield found
            finally:
                timer.cancel()
                end()


def chats(her):
    expect(ANSWER, her.hexflow("chat", given=f"{SAID}\n"))
    expect(SAID, her.hexflow("recall", "cat"))


def serves(her):
    with her.printing(r"Listening on (\S+)\.\s", "run") as found:
        fetch = build_opener(ProxyHandler({})).open
        page = fetch(found[1]).read().decode()
        expect("<script", page)
        fetch(f"{found[1]}/{re.search(r'src=.[./]*([^>]+[.]js)', page)[1]}").close()


def upgrades(her, sources):
    old, new = her.hexflow("--version"), sources.publish()
    her.hexflow("upgrade")
    expect(new, her.hexflow("--version"))
    expect("is the newest", her.hexflow("upgrade"))
    expect("lost nothing", her.hexflow("upgrade", "--back"))
    expect(old, her.hexflow("--version"))
    expect(SAID, her.hexflow("recall", "cat"))


def try_checks(her):
    expect("checks passed", her.hexflow("analytics", "check"))


def try_desktop(her):
    """The command needs a display and a person, so this stops at loading all that it runs."""
    her.imports("desktop.application", "desktop.companion")


def try_mcp(her):
    client = {"name": "check", "version": "1"}
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}
    request = {"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello}
    with her.printing("serverInfo", "mcp", given=f"{json.dumps(request)}\n"):
        pass


def try_milvus(her):
    output = her.hexflow("recall", "cat", HEXFLOW_RECALL__INDEX="milvus")
    if "Milvus" in output or not Path(her.env["HEXFLOW_HOME"], "milvus.db").exists():
        raise Failed(f"Recall did not use Milvus:\n{output}")


def try_research(her):
    """It has no command of its own."""
    modules = "browser", "fetcher", "pages", "search"
    her.imports(*(f"features.tools.research.{each}" for each in modules))
    her.run(her.python, "-c", "import ddgs, playwright.async_api, protego, trafilatura")


def try_screen(her):
    """The command needs a window, so the reader gets a picture instead."""
    reading = """
import io, mss, hexflow.features.vision.cli.screen
from PIL import Image, ImageDraw
from hexflow.models.ocr import read_text
picture = Image.new("RGB", (400, 100), "white")
ImageDraw.Draw(picture).text((20, 20), "Goblin", "black", font_size=48)
picture.save(file := io.BytesIO(), "JPEG")
print(read_text(file.getvalue()))
"""
    expect("Goblin", her.run(her.python, "-c", reading))


def try_sight(her):
    """Without the expression model, since the one that the tests cache needs another package."""
    preparing = """
import shutil
from PIL import Image
from hexflow.features.vision.camera.models import find_models
Image.new("RGB", (99, 99)).save("dark.png")
models = find_models(None, print)
for model in (models.face, models.hands):
    shutil.copy(model, ".")
"""
    her.run(her.python, "-c", preparing)
    expect("no gesture", her.hexflow("sense", "video", "dark.png", HEXFLOW_SIGHT__MODELS="."))


def try_telegram(her):
    def starts(url):
        variables = {"HEXFLOW_TELEGRAM__TOKEN": TOKEN, "HEXFLOW_TELEGRAM__API_URL": url}
        with her.printing("hex_bot", "run", **variables):
            pass

    async def with_stand_in():
        async with TelegramServer() as server:
            await asyncio.to_thread(starts, server.url)

    asyncio.run(with_stand_in())


def try_voice(her):
    speaking = """
import wave, davey, nacl
with wave.open("quiet.wav", "wb") as file:
    file.setparams((1, 2, 16000, 0, "NONE", ""))
    file.writeframes(bytes(32000))
import piper, pywebrtc_audio, hexflow.features.voice.devices.chat
"""
    her.run(her.python, "-c", speaking)
    heard = her.hexflow("sense", "audio", "quiet.wav", HEXFLOW_VOICE__RECOGNISER="tiny")
    expect("nobody speaks", heard)


def try_watch(her):
    """The command needs a Kafka cluster, so this stops at loading all that it runs."""
    her.imports("runtime.watch.watchdog")


def check(sources, llm, folder, *, tool, source, extras=()):
    named = f"hexflow[{','.join(extras)}] @ " if extras else ""
    her = Installation(folder, llm, tool, named + getattr(sources, source))
    chats(her)
    for extra in extras:
        globals()[f"try_{extra}"](her)
    if not extras:
        serves(her)
    if source == "git":
        upgrades(her, sources)


def all_checks():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    extras = tuple(project["optional-dependencies"])
    checks = {
        "clone-uv": partial(check, tool="uv sync", source="git"),
        "git-uv-tool": partial(check, tool="uv tool", source="git"),
    }
    for tool in ("uv", "pip"):
        for source in ("wheel", "sdist", "git"):
            checks[f"{source}-{tool}"] = partial(check, tool=tool, source=source)
        checks[f"extras-{tool}"] = partial(check, tool=tool, source="wheel", extras=extras)
    return checks | {e: partial(check, tool="uv", source="wheel", extras=[e]) for e in extras}


def main():
    checks = all_checks()
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("names", nargs="*", metavar="CHECK", help=", ".join(checks))
    names = parser.parse_args().names or list(checks)
    if unknown := set(names) - set(checks):
        parser.error(f"There is no check called {', '.join(sorted(unknown))}.")
    sys.stdout.reconfigure(errors="backslashreplace")
    scratch, failures = partial(tempfile.TemporaryDirectory, ignore_cleanup_errors=True), 0
    with scratch() as shared, ScriptedLlm() as llm:
        sources, llm.default = Sources(Path(shared)), ANSWER
        for name in names:
            try:
                with scratch() as folder:
                    checks[name](sources, llm, Path(folder))
                print(f"ok      {name}", flush=True)
            except (Failed, OSError, subprocess.TimeoutExpired) as error:
                failures += 1
                print(f"FAILED  {name}: {error}", flush=True)
    sys.exit(bool(failures))


if __name__ == "__main__":
    main()
