"""A git repository of releases, and real environments that install them.

A release is one `__init__.py`. It finds the other modules in this checkout, and the libraries in
the tests' own environment, so that installing it takes a moment.
"""

import json
import os
import shutil
import subprocess
import sys
import sysconfig

import hexflow
from tests.fakes import release_backend

NEW_LOG_FORMAT = """
from hexflow.log.embedded import FORMAT
FORMAT.migrations.append("CREATE TABLE novelty (x);")
"""
NEW_STORE_FORMAT = NEW_LOG_FORMAT.replace("log.embedded", "memory.format")
_PROJECT = """
[project]
name = "hexflow"
version = "{version}"
requires-python = ">=3.11"
optional-dependencies = {{ chosen = ["trinket>={trinket}"], other = ["bauble"] }}

[build-system]
requires = []
build-backend = "release_backend"
backend-path = ["."]
"""


class Releases:
    def __init__(self, folder, home):
        self.folder, self.home = folder, home
        self.repository, self.venv = folder / "origin", folder / "an env"
        (self.repository / "hexflow").mkdir(parents=True)
        (index := folder / "index").mkdir()
        for name in ("trinket", "bauble"):
            release_backend.write_wheel(index, name, "1", {})
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(("UV_", "GIT"))}
        self.env = inherited | home.env | {"PYTHONPATH": "", "PYTHONDONTWRITEBYTECODE": "1"}
        self.env |= {"UV_FIND_LINKS": str(index), "UV_PYTHON": sys.executable}
        self.env |= {"UV_TOOL_DIR": str(folder / "tools"), "UV_TOOL_BIN_DIR": str(folder / "bin")}
        (config := folder / "uv.toml").write_text("no-index = true\n")
        self.env |= {"UV_CONFIG_FILE": str(config), "UV_CACHE_DIR": str(folder / "cache")}
        shutil.copy(release_backend.__file__, self.repository)
        self.git("init", "--initial-branch=main")
        self.url = f"git+{self.repository.as_uri()}"
        self.publish("1.0")

    def publish(self, version, code="", *, trinket="1"):
        if trinket.isdecimal():
            release_backend.write_wheel(self.folder / "index", "trinket", trinket, {})
        needs = {"chosen": f"trinket>={trinket}", "other": "bauble"}
        lines = (
            f"Provides-Extra: {e}\nRequires-Dist: {n}; extra == '{e}'\n" for e, n in needs.items()
        )
        libraries = sysconfig.get_path("purelib")
        release = {"version": version, "metadata": "".join(lines), "libraries": libraries}
        source = f"__version__ = {version!r}\n__path__.append({hexflow.__path__[0]!r})\n{code}"
        (self.repository / "release.json").write_text(json.dumps(release))
        (self.repository / "hexflow/__init__.py").write_text(source)
        project = _PROJECT.format(version=version, trinket=trinket)
        (self.repository / "pyproject.toml").write_text(project)
        self.git("add", ".")
        self.git("commit", "--message", version)

    def wheel(self):
        self.run("uv", "build", "--wheel", "--out-dir", self.folder / "dist", self.repository)
        return max((self.folder / "dist").glob("*.whl"))

    def git(self, *arguments, inside=None):
        author = ("-c", "user.name=Test", "-c", "user.email=test@example.invalid")
        return self.run("git", *author, "-C", inside or self.repository, *arguments)

    def install(self, *arguments):
        self.run("uv", "venv", self.venv)
        self.run("uv", "pip", "install", "--python", self.venv, *arguments)

    def hexflow(self, *arguments, **options):
        return self.run(self.venv / "bin/hexflow", *arguments, **options)

    def packages(self):
        """Each installed package with its version."""
        infos = self.venv.glob("lib/*/site-packages/*.dist-info")
        return dict(info.stem.split("-") for info in infos)

    def noted(self, name):
        return next(self.venv.glob(f"lib/*/site-packages/hexflow-*/{name}")).read_text().strip()

    def run(self, *command, input="", status=0):
        done = subprocess.run(
            [str(word) for word in command],
            input=input,
            env=self.env,
            cwd=self.folder,
            capture_output=True,
            encoding="utf-8",
        )
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == status, done.stderr
        return done
