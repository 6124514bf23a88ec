"""A reply, spoken, as the OGG Opus that Telegram shows as a voice note."""

import asyncio
import io
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from hexflow.connectors.bots.splitting import split
from hexflow.errors import HexflowError
from hexflow.features.voice.aloud.speakable import speakable
from hexflow.features.voice.models import VoiceModels
from hexflow.schemas.talk import Reply

if TYPE_CHECKING:
    from hexflow.features.voice.speaking.sound import Spoken

MOST_CHARACTERS = 2000
_PIECE = 300
_OPUS_RATE = 48_000


async def voice_note(voice: VoiceModels, reply: Reply) -> bytes | None:
    """None if there is nothing to say, too much, or no voice to say it with."""
    prose = " ".join(reply.text.split("```")[::2])
    if len(prose) > MOST_CHARACTERS:
        return None
    emotion = reply.emotions[0] if reply.emotions else ""
    try:
        speaker = await asyncio.shield(voice.speaker())
        pieces = [
            await asyncio.to_thread(speaker.speak, speakable(piece), emotion)
            for piece in split(prose, limit=_PIECE)
        ]
    except HexflowError as error:
        voice.failed("speak", error)
        return None
    audible = [piece for piece in pieces if piece.pcm]
    return await asyncio.to_thread(ogg_opus, audible) if audible else None


def ogg_opus(pieces: Sequence["Spoken"]) -> bytes:
    import av

    samples = np.frombuffer(b"".join(piece.pcm for piece in pieces), "<i2")
    frame = av.AudioFrame.from_ndarray(samples.reshape(1, -1), format="s16", layout="mono")
    frame.sample_rate = pieces[0].rate
    file = io.BytesIO()
    with av.open(file, "w", format="ogg") as container:
        stream = container.add_stream("libopus", rate=_OPUS_RATE, layout="mono", bit_rate=32_000)
        container.mux([*stream.encode(frame), *stream.encode(None)])
    return file.getvalue()
