"""MediaPipe's native code logs straight to standard error, and has no switch for it."""

import os
import re
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_NOISE = re.compile(rb"[IWE]\d{4} \d\d:|(INFO|WARNING|ERROR): |=== Source Location|\S+\.cc:\d+")
_lock = threading.RLock()


@contextmanager
def quietly() -> Iterator[None]:
    """Drop its lines. What other threads write meanwhile is passed on afterwards."""
    with _lock, tempfile.TemporaryFile() as held:
        real = os.dup(2)
        os.dup2(held.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(real, 2)
            os.close(real)
            held.seek(0)
            if others := b"".join(line for line in held if not _NOISE.match(line)):
                os.write(2, others)
