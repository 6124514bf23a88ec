"""Ports for servers that bind some time after they are given one, or that stop and come back.

A port that the system chose can be chosen again for another process while nothing holds it. These
lie below the range that it chooses from, and each process has a block of them to itself.
"""

import socket
from contextlib import suppress
from functools import cache
from itertools import cycle

_BLOCK = 200
_BLOCKS = range(20_000, 32_000, _BLOCK)
# A process owns a block for as long as it holds the first port for UDP, which leaves TCP free.
_claim = socket.socket(type=socket.SOCK_DGRAM)


def free_port():
    for _ in range(_BLOCK):
        with suppress(OSError), socket.create_server(("127.0.0.1", port := next(_own_ports()))):
            return port
    raise RuntimeError("Every port of this process's block is in use.")


@cache
def _own_ports():
    for first in _BLOCKS:
        with suppress(OSError):
            _claim.bind(("127.0.0.1", first))
            return cycle(range(first, first + _BLOCK))
    raise RuntimeError("Other processes hold every block of ports.")
