"""audio.chunks -> messages and turns; replies.partial -> speech.chunks"""

from collections.abc import Callable

from hexflow.features.voice.listening import Listener
from hexflow.features.voice.models import VoiceModels
from hexflow.features.voice.voicing import Voicer
from hexflow.schemas.event import Event, Payload
from hexflow.schemas.topics import AUDIO, PARTIALS, REPLIES, SPEECH
from hexflow.schemas.voice import SOURCE
from hexflow.stream.steps import Wiring, stateful

HEARING, SPEAKING = "hearing", "speech"


def hearing_flow(wiring: Wiring, models: VoiceModels, name: Callable[[], str]) -> None:
    listener = Listener(models, wiring.pool(HEARING), name)
    sound = wiring.read_live(HEARING, AUDIO, PARTIALS, REPLIES, only=_is_of_voice)
    wiring.write("write_heard", stateful("listen", sound, listener))


def speech_flow(wiring: Wiring, models: VoiceModels) -> None:
    drafts = wiring.read_live(SPEAKING, PARTIALS, SPEECH, REPLIES, only=_is_of_voice)
    wiring.write("write_speech", stateful("speak", drafts, Voicer(models, wiring.pool(SPEAKING))))


def _is_of_voice(event: Event[Payload]) -> bool:
    return getattr(event.data, "source", SOURCE) == SOURCE
