"""The RTP packets of a voice server, as its `rtpsize` encryption lays them out."""

import struct
from collections.abc import Callable
from dataclasses import dataclass

_FIXED = struct.Struct(">BBHII")
_VERSION, _OPUS = 2, 120
_PADDED, _EXTENDED = 0x20, 0x10
_WORD = 4


@dataclass(frozen=True)
class Packet:
    source: int
    sequence: int
    header: bytes
    """What travels in the clear: of an extension, only its first word."""
    sealed: bytes
    nonce: bytes

    def payload(self, unseal: Callable[[bytes, bytes, bytes], bytes]) -> bytes:
        """`unseal` is given the sealed part, the header and the nonce."""
        body, flags = unseal(self.sealed, self.header, self.nonce), self.header[0]
        start = _WORD * int.from_bytes(self.header[-2:]) if flags & _EXTENDED else 0
        padding = body[-1] if flags & _PADDED and body else 0
        return body[start : max(0, len(body) - padding)]


def parse(datagram: bytes) -> Packet | None:
    """None for all that is not Opus, such as the RTCP reports that share the socket."""
    if len(datagram) < _FIXED.size:
        return None
    flags, kind, sequence, _, source = _FIXED.unpack_from(datagram)
    end = _FIXED.size + _WORD * ((flags & 0x0F) + bool(flags & _EXTENDED))
    if flags >> 6 != _VERSION or kind & 0x7F != _OPUS or len(datagram) < end + _WORD:
        return None
    return Packet(source, sequence, datagram[:end], datagram[end:-_WORD], datagram[-_WORD:])
