import io
import wave

import numpy as np
import pytest

from hexflow.errors import HexflowError
from hexflow.features.voice.speaking.speaker import load_speaker
from hexflow.home.settings import VoiceSettings

PATH = "/v1/audio/speech"


def wav(*, channels=1, streamed=False):
    """Half a second of silence, then a second of sound."""
    samples = np.concatenate([np.zeros(12_000), 9000 * np.sin(np.arange(24_000) / 10)])
    content = io.BytesIO()
    with wave.open(content, "wb") as file:
        file.setparams((channels, 2, 24_000, 0, "NONE", ""))
        file.writeframes(samples.repeat(channels).astype("<i2").tobytes())
    whole, unknown = content.getvalue(), b"\xff" * 4
    return whole[:4] + unknown + whole[8:40] + unknown + whole[44:] if streamed else whole


def speaker_on(server, answer, **settings):
    server.answers[PATH] = answer
    return load_speaker(VoiceSettings(speaking_url=f"{server.url}/v1", **settings), print)


def test_the_server_is_asked_as_openai_is(server):
    speaker_on(server, (200, {}, wav()), voice="nova", api_key="key").speak("Oh no.", "sad")

    _, headers, body = server.asked[-1]
    assert headers["Authorization"] == "Bearer key"
    assert body == {
        "model": "tts-1",
        "voice": "nova",
        "input": "Oh no.",
        "speed": 0.91,
        "response_format": "wav",
    }


@pytest.mark.parametrize("form", [{}, {"channels": 2}, {"streamed": True}])
def test_its_sound_comes_back_mono_and_trimmed(server, form):
    spoken = speaker_on(server, (200, {}, wav(**form))).speak("Hello.", "")

    assert spoken.rate == 24_000
    assert len(spoken.pcm) / 2 / spoken.rate == pytest.approx(1.2, abs=0.02)


@pytest.mark.parametrize(
    ("answer", "line"),
    [
        ((401, {}, b""), "answered 401. Check voice.api_key"),
        ((500, {}, b""), "answered 500"),
        ((200, {}, b"<html>"), "did not send a WAV"),
        ((200, {}, b""), "did not send a WAV"),
        ((200, {"Content-Length": 99}, b"RIFF"), "does not answer"),
    ],
)
def test_a_failure_is_one_line_and_she_speaks_again_after_it(server, answer, line):
    speaker = speaker_on(server, (200, {}, wav()))

    server.answers[PATH] = answer
    with pytest.raises(HexflowError, match=line):
        speaker.speak("Hello.", "")

    server.answers[PATH] = (200, {}, wav())
    assert speaker.speak("Hello.", "").pcm


def test_a_proxy_in_the_environment_does_not_hear_what_a_local_server_says(server, monkeypatch):
    monkeypatch.setenv("http_proxy", server.url)
    monkeypatch.setenv("no_proxy", "")

    speaker_on(server, (200, {}, wav())).speak("Hello.", "")

    # A proxy is asked for the whole address.
    assert server.asked[-1][0] == PATH
