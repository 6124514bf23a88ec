"""What the clients of servers need to know of an address."""

import ipaddress
from urllib.parse import urlsplit


def host_of(url: str) -> str:
    """The part that is safe to show: the rest may hold a password."""
    return urlsplit(url).netloc.rpartition("@")[2]


def may_use_proxy(url: str) -> bool:
    """A proxy named in the environment must not see what is said to a server on this machine."""
    host = urlsplit(url).hostname or ""
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host != "localhost"
    return not (address.is_loopback or address.is_unspecified)
