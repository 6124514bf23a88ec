import json
from types import SimpleNamespace

import numpy as np
import pytest

from hexflow.features.voice.speaking import kokoro
from hexflow.features.voice.speaking.speaker import load_speaker
from hexflow.home.settings import VoiceSettings


def test_kokoro_is_given_phonemes_and_the_style_for_their_number(tmp_path, monkeypatch):
    given = []

    def run(_, inputs):
        given.append(inputs)
        return [np.ones((1, 2400), dtype=np.float32)]

    folder = tmp_path / "kokoro"
    folder.mkdir()
    (folder / "model.onnx").touch()
    (folder / "tokenizer.json").write_text(json.dumps({"model": {"vocab": {"m": 5, "i": 7}}}))
    np.arange(510, dtype="<f4").repeat(256).tofile(folder / "af_heart.bin")
    monkeypatch.setenv("HEXFLOW_MODELS", str(tmp_path))
    monkeypatch.setenv("ORT_DISABLE_TELEMETRY", "1")
    monkeypatch.setattr(kokoro, "open_session", lambda *_, **__: SimpleNamespace(run=run))

    speaker = load_speaker(VoiceSettings(speaker="kokoro"), print)
    spoken = speaker.speak("me", "sad")

    assert (speaker.name, spoken.rate) == ("Kokoro af_heart", 24_000)
    assert given[-1]["input_ids"].tolist() == [[0, 5, 7, 0]]
    assert given[-1]["style"].tolist() == [[2] * 256]
    assert given[-1]["speed"] == pytest.approx([0.91], abs=0.01)
