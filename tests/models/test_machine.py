from types import SimpleNamespace

import psutil
import pytest
import xllamacpp

from hexflow.models.embedded import machine
from hexflow.models.embedded.catalogue import CATALOGUE
from hexflow.models.embedded.machine import Machine, starting_order, this_machine, unused_gpu_advice
from hexflow.models.embedded.slots import Slots

GB = 10**9
GAMING_PC = Machine(8, 32 * GB, 45 * GB, gpu_memory=12 * GB)


@pytest.fixture(autouse=True)
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("HEXFLOW_MODELS", str(tmp_path))


@pytest.mark.parametrize(
    ("computer", "best"),
    [
        (GAMING_PC, "qwen3-8b"),
        (Machine(2, 8 * GB, 15 * GB, gpu_memory=6 * GB), "qwen3-4b"),
        (Machine(8, 16 * GB, 45 * GB), "qwen3-4b"),
        (Machine(64, 512 * GB, 300 * GB), "qwen3-4b"),
        (Machine(8, 16 * GB, 18 * GB), "granite-3.3-2b"),
        (Machine(8, 8 * GB, 45 * GB), "granite-3.3-2b"),
        (Machine(2, 24 * GB, 45 * GB), "granite-3.3-2b"),
        (Machine(1, 1 * GB, 2 * GB), "granite-3.3-2b"),
    ],
)
def test_the_default_suits_the_machine(computer, best):
    names = [model.name for model in computer.choices()]

    assert (names[0], names[-1]) == (best, "smollm2-1.7b")


@pytest.mark.parametrize(
    ("system", "gibibytes", "best"),
    [("darwin", 8, "granite-3.3-2b"), ("darwin", 16, "qwen3-8b"), ("linux", 8, "qwen3-4b")],
)
def test_a_macs_gpu_shares_the_memory(monkeypatch, tmp_path, system, gibibytes, best):
    memory, gpu = gibibytes * 2**30, xllamacpp.ggml_backend_dev_type.GGML_BACKEND_DEVICE_TYPE_GPU
    card = {"type": gpu, "memory_total": memory * 2 // 3}
    monkeypatch.setattr(xllamacpp, "get_device_info", lambda: [card])
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(total=memory))
    monkeypatch.setattr(machine, "sys", SimpleNamespace(platform=system))
    monkeypatch.setattr(machine, "_CGROUP", tmp_path)

    assert this_machine().choices()[0].name == best


def test_a_start_takes_the_best_cached_choice_but_never_a_tiny_one():
    for fetched, first in [
        ("smollm2-135m", "qwen3-8b"),
        ("smollm2-1.7b", "smollm2-1.7b"),
        ("granite-3.3-2b", "granite-3.3-2b"),
        ("qwen3-4b", "qwen3-4b"),
    ]:
        CATALOGUE[fetched].path.touch()
        assert starting_order(GAMING_PC)[0].name == first


def test_the_measurement_is_the_same_at_every_start():
    assert this_machine() == this_machine()


def test_batches_are_small_where_reading_is_slow():
    assert Machine(2, 8 * GB, 20 * GB).batch(GB) == 16
    assert GAMING_PC.batch(5 * GB) == 512


def test_an_unused_nvidia_card_is_pointed_out(monkeypatch):
    monkeypatch.setattr(machine.shutil, "which", lambda _: "/usr/bin/nvidia-smi")

    assert "CUDA wheels" in unused_gpu_advice(Machine(8, 32 * GB, 45 * GB))
    assert unused_gpu_advice(GAMING_PC) is None


def test_a_conversation_keeps_its_slot_until_it_is_the_stalest():
    slots = Slots()

    assert [slots.take(name, to_reply=True) for name in "abcadab"] == [0, 1, 2, 0, 1, 0, 2]


def test_a_newcomer_gets_the_slot_that_already_holds_the_persona():
    slots = Slots()
    slots.take("ada", to_reply=True)
    warmed = slots.take("nobody yet", to_reply=False)

    assert slots.take("bob", to_reply=True) == warmed == 1
