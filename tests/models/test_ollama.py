"""A real Ollama, with SmolLM2-135M."""

import os
import shutil
import subprocess
import time
from contextlib import suppress

import httpx
import psutil
import pytest

from hexflow.models.answers import json_in
from hexflow.models.llm import ModelInfo, ModelRefused
from tests.ports import free_port

pytestmark = pytest.mark.skipif(not shutil.which("ollama"), reason="ollama is not installed")
QUESTION = [{"role": "user", "content": "What is the capital of France?"}]
# As with Qwen3, all that the model writes is reasoning until it closes the tag. It never does.
THINKING = """{{- range .Messages }}<|im_start|>{{ .Role }}
{{ if .Thinking }}<think>{{ .Thinking }}</think>{{ end }}{{ .Content }}<|im_end|>
{{ end }}<|im_start|>assistant
{{ if .Think }}<think>{{ end }}"""


@pytest.fixture(scope="module")
def ollama(tmp_path_factory, smallest_model):
    home = tmp_path_factory.mktemp("ollama")
    host = f"127.0.0.1:{free_port()}"
    environment = {k: v for k, v in os.environ.items() if not k.startswith("OLLAMA_")} | {
        "HOME": str(home),
        "OLLAMA_HOST": host,
        "OLLAMA_NO_CLOUD": "1",
        # Neither Ollama's default, nor ours, nor the size that the model was trained for.
        "OLLAMA_CONTEXT_LENGTH": "3072",
    }
    (home / "Modelfile").write_text(f"FROM {smallest_model.path}\nPARAMETER num_thread 1\n")
    with (home / "log").open("w") as log:
        serving = psutil.Popen(["ollama", "serve"], env=environment, stdout=log, stderr=log)
    try:
        while not answers(host):
            assert serving.poll() is None, (home / "log").read_text()
            time.sleep(0.05)
        create = ["ollama", "create", "smol", "-f", "Modelfile"]
        subprocess.run(create, cwd=home, env=environment, check=True, capture_output=True)
        yield f"http://{host}/v1"
    finally:
        with suppress(psutil.NoSuchProcess):
            for process in [*serving.children(recursive=True), serving]:
                process.kill()
        serving.wait()


@pytest.fixture
def thinker(ollama):
    model = {"model": "thinker"}
    with httpx.Client(base_url=ollama.removesuffix("/v1"), trust_env=False, timeout=120) as http:
        made = model | {"from": "smol", "template": THINKING, "stream": False}
        http.post("/api/create", json=made).raise_for_status()
        yield
        http.request("DELETE", "/api/delete", json=model)


def answers(host: str) -> bool:
    try:
        return httpx.get(f"http://{host}/api/version", trust_env=False).is_success
    except httpx.TransportError:
        return False


@pytest.mark.parametrize(("model", "name"), [(None, "smol:latest"), ("smol", "smol")])
async def test_its_real_context_is_found(ollama, start_llm, model, name):
    info = await start_llm(base_url=ollama, model=model).info()

    assert info == ModelInfo(name, 3072, keeps_one_prefix=True)


async def test_it_warms_streams_and_obeys_a_schema(ollama, start_llm, reply):
    llm = start_llm(base_url=ollama, temperature=0)
    schema = {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]}

    await llm.warm(QUESTION, conversation="ada")
    texts = await reply(llm, QUESTION, max_tokens=16)
    answer = json_in(await llm.ask(QUESTION, schema=schema, max_tokens=40))

    assert len(texts) > 1
    assert "Paris" in "".join(texts)
    assert "Paris" in answer["city"]


async def test_a_model_that_thinks_by_default_answers(ollama, thinker, start_llm):
    plain = {"model": "thinker", "messages": QUESTION, "max_tokens": 16, "temperature": 0}
    async with httpx.AsyncClient(trust_env=False, timeout=120) as http:
        unasked = (await http.post(f"{ollama}/chat/completions", json=plain)).json()
    assert unasked["choices"][0]["message"]["content"] == ""

    llm = start_llm(base_url=ollama, model="thinker")

    assert "Paris" in await llm.ask(QUESTION, schema=None, max_tokens=16)


async def test_a_model_that_it_lacks_is_refused(ollama, start_llm, reply):
    with pytest.raises(ModelRefused, match=r"llm\.model"):
        await reply(start_llm(base_url=ollama, model="absent"))
