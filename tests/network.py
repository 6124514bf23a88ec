"""Finds, in a trace of system calls, all that a run did on the network beyond its own ports.

strace sees native libraries and child processes too, which a patched `socket` module would miss.
"""

import re
from ipaddress import ip_address

STRACE = (
    *("strace", "--follow-forks", "--seccomp-bpf", "--signal=none", "--quiet=all"),
    "--trace=bind,getsockname,connect,sendto,sendmsg,sendmmsg",
)

_CALL = re.compile(r"^\d+ +(?:<\.\.\. )?([\w?]+)")  # `???` is a thread that was killed.
_ADDRESS = re.compile(r'sin6?_port=htons\((\d+)\)[^"]*"([^"]+)"')
_RESOLVER = re.compile(r'sun_path=@?"([^"]*(?:resolve|avahi)[^"]*)"')


def foreign(trace):
    """Another's port on loopback counts too, since it may be a resolver's or a proxy's."""
    own, reached, found = set(), set(), set()
    for line in trace.splitlines():
        call = _CALL.match(line)[1]
        found.update(_RESOLVER.findall(line))
        for port, host in _ADDRESS.findall(line):
            if not ip_address(host.removeprefix("::ffff:")).is_loopback:
                found.add(f"{host}:{port}")
            elif call in ("bind", "getsockname"):
                own.add(int(port))
            else:
                reached.add((host, int(port)))
    return found | {f"{host}:{port}" for host, port in reached if port not in own}
