"""Which addresses a page may be fetched from."""

import asyncio
import socket
from collections.abc import Awaitable, Callable, Sequence
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from hexflow.errors import HexflowError

Resolver = Callable[[str], Awaitable[Sequence[str]]]

_UNICAST = ip_network("2000::/3")
_NAT64 = ip_network("64:ff9b::/96")
# Relays, tunnels and special ranges, some of which older Pythons take for global.
_SPECIAL = tuple(
    map(ip_network, ["192.0.0.0/24", "192.88.99.0/24", "2001::/23", "2002::/16", "3fff::/20"])
)


class Unread(HexflowError):
    """Why a page was not read. It never holds words that the site chose."""


async def resolve(host: str) -> list[str]:
    found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return list(dict.fromkeys(str(each[4][0]) for each in found))


def is_public(address: IPv4Address | IPv6Address) -> bool:
    if address in _NAT64:
        return is_public(IPv4Address(int(address) & 0xFFFFFFFF))
    if address.version == 6 and address not in _UNICAST:
        return False
    is_special = address.is_multicast or any(address in network for network in _SPECIAL)
    return address.is_global and not is_special


async def public_addresses(host: str, resolver: Resolver) -> list[str]:
    """A host with even one address that is not public is refused whole."""
    try:
        addresses = [ip_address(host)]
    except ValueError:
        try:
            addresses = [ip_address(each) for each in await resolver(host)]
        except (OSError, ValueError):
            raise Unread("its host was not found") from None
    if not (addresses and all(map(is_public, addresses))):
        raise Unread("it is not a public address")
    return [str(address) for address in addresses]
