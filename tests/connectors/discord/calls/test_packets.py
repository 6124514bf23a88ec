import struct

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from hexflow.connectors.discord.calls.opus import Decoder, Encoder
from hexflow.connectors.discord.calls.reordering import Reordering
from hexflow.connectors.discord.calls.rtp import parse


def in_the_clear(sealed, header, nonce):
    return sealed


@given(
    sequence=st.integers(0, 65_535),
    source=st.integers(0, 2**32 - 1),
    marked=st.booleans(),
    contributors=st.integers(0, 15),
    words=st.none() | st.integers(0, 9),
    padding=st.integers(0, 255),
    payload=st.binary(),
)
def test_a_packet_gives_back_its_payload(
    sequence, source, marked, contributors, words, padding, payload
):
    flags = 0x80 | bool(padding) << 5 | (words is not None) << 4 | contributors
    header = struct.pack(">BBHII", flags, marked << 7 | 120, sequence, 0, source)
    header += b"csrc" * contributors
    header += b"" if words is None else struct.pack(">HH", 0xBEDE, words)
    body = b"word" * (words or 0) + payload + bytes([padding]) * padding

    packet = parse(header + body + b"once")

    assert (packet.sequence, packet.source) == (sequence, source)
    assert (packet.header, packet.nonce) == (header, b"once")
    assert packet.payload(in_the_clear) == payload


@given(
    st.binary() | st.builds(lambda a, b: bytes([a, 120]) + b, st.integers(128, 191), st.binary())
)
def test_any_datagram_is_refused_or_split_without_loss(datagram):
    if packet := parse(datagram):
        assert packet.header + packet.sealed + packet.nonce == datagram
        assert packet.payload(in_the_clear) in datagram


def test_a_report_is_no_sound():
    assert parse(b"\x81\xc9\0\7" + bytes(48)) is None


@given(first=st.integers(65_520, 65_535), order=st.permutations([*range(1, 20), 3, 3, 7, 0]))
def test_frames_come_out_once_and_in_order_across_the_wrap(first, order):
    packets, frames = Reordering(), []
    for number in (0, *order):
        packets.add((first + number) % 65_536, bytes([number]), at=0)
        frames += packets.due(0)

    assert frames == [bytes([number]) for number in range(20)]


def test_a_lost_frame_is_waited_for_and_then_given_up():
    packets = Reordering()
    packets.add(1, b"a", at=0)
    packets.add(3, b"c", at=0)

    assert packets.due(0.05) == [b"a"]
    assert packets.due(0.11) == [None, b"c"]
    packets.add(2, b"b", at=0.12)
    assert packets.due(1) == []


def test_a_sender_may_count_anew():
    packets = Reordering()
    packets.add(20_000, b"a", at=0)
    packets.due(0)
    packets.add(5, b"b", at=0)

    assert packets.due(0) == [b"b"]


def test_a_damaged_frame_is_silence_and_the_next_is_heard():
    tone = np.sin(np.arange(9600, dtype=np.float32) * 0.06) / 2
    decoder = Decoder()

    assert [decoder.decode(bad).tolist() for bad in (b"\xff", b"", None)] == [[0] * 320] * 3
    assert max(decoder.decode(frame).max() for frame in Encoder().encode(tone)) > 0.3
