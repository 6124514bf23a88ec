import numpy as np
import pytest

from hexflow.features.voice.hearing.manner import Backdrop, Manner
from hexflow.features.voice.hearing.passages import frames
from tests.features.voice.hearing.sounds import DATA, hiss, load, needs_recordings, silence, tone

TUNE = np.concatenate([tone(hertz, 0.5) for hertz in (262, 330, 392, 523, 440, 349, 294) * 2])


@pytest.mark.parametrize(
    ("samples", "words", "manner"),
    [
        (tone((120, 170), 3), 9, ""),
        (tone((120, 170), 3, level=0.6), 16, "loud and hurried"),
        (tone(120, 4, level=0.005), 5, "quiet, slow and flat"),
        (tone((90, 420), 3), 9, "animated"),
        (np.concatenate([silence(3), tone((120, 170), 3), silence(3)]), 9, ""),
        (tone(120, 0.2), 1, ""),
        (silence(1), 3, ""),
        (silence(0), 3, ""),
    ],
)
def test_only_what_stands_out_is_named(samples, words, manner):
    assert Manner(samples).of("word " * words) == manner


@needs_recordings
def test_reading_aloud_is_mostly_unremarkable():
    rows = (DATA / "speech" / "transcripts.tsv").read_text().splitlines()
    clips = [row.split("\t") for row in rows]

    manners = [Manner(load(DATA / "speech" / name)).of(text) for name, text in clips]

    assert manners.count("") >= 0.8 * len(clips)


def backdrop_of(*sounds, is_speech=False):
    backdrop = Backdrop()
    for frame in frames(sounds):
        backdrop.hear(frame, is_speech)
    return backdrop.kind


def test_a_tune_is_music_and_hiss_and_hum_are_noise():
    assert backdrop_of(TUNE + hiss(7, 0.005)) == "music"
    assert backdrop_of(hiss(7)) == "noise"
    assert backdrop_of(tone(120, 7) + hiss(7, 0.005)) == "noise"


def test_speech_a_quiet_room_a_bang_and_music_that_ended_are_no_backdrop():
    assert backdrop_of(TUNE, is_speech=True) == ""
    assert backdrop_of(hiss(7, 0.001)) == ""
    assert backdrop_of(silence(3), hiss(0.5, 0.5), silence(1)) == ""
    assert backdrop_of(TUNE, silence(4)) == ""
