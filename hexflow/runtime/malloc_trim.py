"""Gives freed memory back to the system.

glibc keeps a heap for each thread, and by itself shrinks one only from its end. Speech, scans and
page caches take turns on the pool's threads, so each heap would stay as large as it ever was.
"""

import asyncio
import ctypes
import sys

from hexflow.home.database import release_page_caches

EVERY_SECONDS = 20


async def keep_trimming() -> None:
    trim = getattr(ctypes.CDLL(None), "malloc_trim", None) if sys.platform == "linux" else None
    while True:
        await asyncio.sleep(EVERY_SECONDS)
        await asyncio.to_thread(release_page_caches)
        if trim:
            await asyncio.to_thread(trim, ctypes.c_size_t(0))
