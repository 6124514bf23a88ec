"""Her colours: one small texture with a gradient on each row, as MToon ignores vertex colours."""

import struct
import zlib

import numpy as np

WIDTH = 32
RAMPS = {
    "skin": "9bd873",
    "ear": "9bd873 9bd873 7cbf58",
    "inner ear": "d98590 f0a9a0 b5cf82",
    "nose": "b5e58c 69a84a",
    "blush": "ff9a9a efa892 9bd873",
    "freckle": "5f9a45",
    "hair": "6b3fa0 7f4dbd 8452c4 8452c4 9a5fd4 d884e6",
    "shiny hair": "6b3fa0 7f4dbd 8452c4 8452c4 b48ae8 8452c4 8452c4 8e58cc a566da c97ae2",
    "under hair": "6b3fa0 4d2b7a",
    "hoodie": "4a3e70 5f518e",
    "pocket": "7364a8",
    "trim": "ab97e0",
    "dark": "2a1f3d",
    "gold": "ffc94d",
    "emblem": "8ccf62",
    "white": "fffdf7",
    "eye white": "ffffff ffffff ffffff c9c4e6",
    "iris": "fff0a0 ffc933 e88a1a 8a3d22 4a2238",
    "iris rim": "5a2a26",
    "mouth": "5c1a38 7d2445",
    "tongue": "ff8fa3",
    "brow": "3a2160",
    "tear": "e0f6ff 7fcdf5",
    "anger": "ff4d6a",
}


def uv(colour: str, along: np.ndarray) -> np.ndarray:
    """Texture coordinates for places from 0 to 1 along a gradient."""
    row = (list(RAMPS).index(colour) + 0.5) / len(RAMPS)
    return np.stack([(0.5 + along.clip(0, 1) * (WIDTH - 1)) / WIDTH, np.full_like(along, row)], -1)


def png() -> bytes:
    rows = b""
    for ramp in RAMPS.values():
        stops = np.array([list(bytes.fromhex(stop)) for stop in ramp.split()])
        places = np.arange(len(stops)) * (WIDTH - 1)
        row = [np.interp(np.arange(WIDTH) * (len(stops) - 1), places, c) for c in stops.T]
        rows += b"\0" + (np.array(row).T + 0.5).astype("u1").tobytes()
    header = struct.pack(">IIBBBBB", WIDTH, len(RAMPS), 8, 2, 0, 0, 0)
    # Uncompressed, so that every zlib gives the same bytes.
    chunks = [b"IHDR" + header, b"IDAT" + zlib.compress(rows, 0), b"IEND"]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(c) - 4) + c + struct.pack(">I", zlib.crc32(c)) for c in chunks
    )
