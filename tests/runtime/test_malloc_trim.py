import platform

import psutil
import pytest

from hexflow.runtime import malloc_trim
from tests.harness import soon


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="other allocators need no telling")
async def test_memory_that_is_freed_amid_what_stays_goes_back_to_the_system(hex, monkeypatch):
    blocks = [b"x" * 50_000 + bytes([number % 256]) for number in range(4000)]
    kept = blocks[::100]
    before = psutil.Process().memory_info().rss
    del blocks

    monkeypatch.setattr(malloc_trim, "EVERY_SECONDS", 0.05)
    await hex.restart()

    await soon(lambda: psutil.Process().memory_info().rss < before - 120 * 2**20)
    del kept
