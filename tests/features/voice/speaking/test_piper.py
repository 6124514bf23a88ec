import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from hexflow.errors import HexflowError
from hexflow.features.voice.speaking.speaker import load_speaker
from hexflow.home.settings import VoiceSettings

LINE = "I kept a seat for you by the window."


@pytest.fixture(scope="module")
def piper():
    return load_speaker(VoiceSettings(), print)


def test_piper_starts_at_once_and_moves_her_mouth(piper):
    spoken = piper.speak(LINE, "")
    seconds = len(spoken.pcm) / 2 / spoken.rate

    assert piper.name == "Piper en_US-ljspeech-medium"
    assert 1 < seconds < 4
    assert np.abs(np.frombuffer(spoken.pcm, "<i2")[: spoken.rate // 50]).max() > 300
    assert len(spoken.mouth) == pytest.approx(50 * seconds, abs=1)
    assert 0 <= min(spoken.mouth) < 0.1 < 0.7 < max(spoken.mouth) <= 1


def test_she_is_slower_when_sad_even_from_two_threads_at_once(piper):
    with ThreadPoolExecutor(2) as threads:
        sad, excited = threads.map(piper.speak, [LINE, LINE], ["sadness", "excited"])

    assert len(sad.pcm) > len(excited.pcm)


def test_odd_text_is_no_failure(piper):
    assert piper.speak(" ... ", "").pcm == b""
    assert piper.speak("a\x00b \ud800", "").pcm


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "piper", None)

    with pytest.raises(HexflowError, match="uv sync --extra voice"):
        load_speaker(VoiceSettings(), print)


def test_a_damaged_voice_is_named(tmp_path):
    (tmp_path / "mine.onnx").write_text("not a model")
    (tmp_path / "mine.onnx.json").write_text("{}")

    with pytest.raises(HexflowError, match=r"Piper cannot load .*mine\.onnx"):
        load_speaker(VoiceSettings(voice=str(tmp_path / "mine.onnx")), print)
