import json
import subprocess
import sys
import tomllib

import pytest
from typer.testing import CliRunner

from hexflow.cli.models import app
from hexflow.errors import HexflowError, UsageError
from tests.fakes.llm_server import ScriptedLlm


@pytest.fixture
def config(tmp_path, monkeypatch):
    monkeypatch.setenv("HEXFLOW_HOME", str(tmp_path))
    monkeypatch.delenv("HEXFLOW_LLM__MODEL", raising=False)
    monkeypatch.delenv("HEXFLOW_LLM__BASE_URL", raising=False)
    return tmp_path / "config.toml"


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("HEXFLOW_MODELS", str(tmp_path))
    return tmp_path


def models(*arguments: str):
    return CliRunner().invoke(app, list(arguments), catch_exceptions=False)


def marked(mark: str) -> list[str]:
    rows = [json.loads(line) for line in models("list", "--json").stdout.splitlines()]
    return [row["name"] for row in rows if row[mark]]


def test_the_list_shows_what_is_cached_and_in_use(config, cache):
    (cache / "smollm2-1.7b.gguf").touch()

    assert marked("cached") == marked("in_use") == ["smollm2-1.7b"]
    assert len(marked("recommended")) == 1
    assert "often wrong (in use, cached" in models().stdout


def test_use_replaces_a_server_and_keeps_the_rest(config, cache):
    config.write_text(
        '# Mine.\n[llm]\nbase_url = "http://127.0.0.1:8000/v1"\ncontext = 99999\nparallel = 2\n'
    )
    assert marked("in_use") == []

    result = models("use", "SmolLM2-360M")

    assert tomllib.loads(config.read_text()) == {"llm": {"model": "smollm2-360m", "parallel": 2}}
    assert "# Mine." in config.read_text()
    assert "llm.base_url" in result.stderr
    assert marked("in_use") == ["smollm2-360m"]


def test_use_takes_a_file_by_its_full_path_and_auto_undoes_it(config, tmp_path, monkeypatch):
    (tmp_path / "mine.gguf").write_bytes(b"GGUF")
    monkeypatch.chdir(tmp_path)

    models("use", "mine.gguf")
    assert tomllib.loads(config.read_text())["llm"] == {"model": str(tmp_path / "mine.gguf")}
    models("use", "auto")
    assert tomllib.loads(config.read_text())["llm"] == {}


@pytest.mark.parametrize(("name", "why"), [("gpt-9", "qwen3-8b"), (__file__, "not a GGUF")])
def test_a_wrong_model_changes_nothing(config, name, why):
    with pytest.raises(UsageError, match=why):
        models("use", name)
    assert not config.exists()


def test_use_warns_of_a_variable_that_overrides_it(config, monkeypatch):
    monkeypatch.setenv("HEXFLOW_LLM__MODEL", "qwen3-4b")

    assert "HEXFLOW_LLM__MODEL" in models("use", "auto").stderr


def test_fetch_gets_the_chosen_model(config):
    models("use", "smollm2-135m")

    assert models("fetch").stdout == "smollm2-135m is ready.\n"
    assert "smollm2-135m" in marked("cached")


def test_fetch_without_a_hub_is_one_line(config, cache, monkeypatch):
    with ScriptedLlm() as not_a_hub:
        monkeypatch.setenv("HF_ENDPOINT", not_a_hub.url)
        with pytest.raises(HexflowError, match="answered 404"):
            models("fetch", "smollm2-135m")


def test_the_command_imports_nothing_heavy_until_it_runs():
    code = "import sys, hexflow.cli.models; print(*sys.modules)"
    imported = subprocess.check_output([sys.executable, "-c", code], text=True).split()

    assert not {"httpx", "numpy", "pydantic", "xllamacpp"} & set(imported)
