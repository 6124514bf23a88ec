from types import SimpleNamespace

from hexflow.home.folder import Home
from hexflow.runtime.better_model import tell_of_a_better_model


def embedded(name, better):
    async def info():
        return SimpleNamespace(name=name, better=better)

    return SimpleNamespace(is_embedded=True, info=info)


async def test_a_home_on_the_old_default_hears_of_the_better_one_once(tmp_path):
    said = []

    for _ in range(2):
        llm = embedded("smollm2-1.7b", "granite-3.3-2b")
        await tell_of_a_better_model(Home.at(tmp_path), llm, said.append)

    (line,) = said
    assert "granite-3.3-2b" in line
    assert "hexflow models fetch" in line


async def test_a_home_on_the_best_model_hears_nothing(tmp_path):
    said = []

    await tell_of_a_better_model(Home.at(tmp_path), embedded("granite-3.3-2b", None), said.append)

    assert said == []
