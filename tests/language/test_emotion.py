import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hexflow.language.emotion import LABELS, EmotionReader
from hexflow.language.emotion.network import Network
from hexflow.language.emotion.pieces import SHOUT, Vocabulary
from hexflow.schemas.learned import Sentiment

NEUTRAL = Sentiment(sentiment=0, emotions=("neutral",))


@pytest.fixture(scope="module")
def reader():
    return EmotionReader()


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("Thank you so much for the soup", "gratitude"),
        ("hahaha that was hilarious", "amusement"),
        ("I'm terrified of the dentist", "fear"),
        ("I'm sorry, I shouldn't have said that", "remorse"),
        ("I adore this little town", "love"),
        ("Wow, I never expected that!", "surprise"),
        ("The parcel is in the hall", "neutral"),
        ("😭", "sadness"),
    ],
)
def test_the_likeliest_label_names_the_feeling(reader, text, label):
    assert reader.read([text])[0].emotions[0] == label


@pytest.mark.parametrize(
    ("text", "low", "high"),
    [
        ("I didn't get the job", -1, -0.3),
        ("I got the job!", 0.3, 1),
        ("my dog died today", -1, -0.5),
        ("the meeting is at three", -0.1, 0.1),
        ("not bad at all", -0.1, 1),
        ("I am happy", 0.5, 1),
        ("I am not happy", -1, -0.3),
        ("ありがとう ❤️", 0.5, 1),
    ],
)
def test_the_sentiment_suits_everyday_talk(reader, text, low, high):
    assert low <= reader.read([text])[0].sentiment <= high


@pytest.mark.parametrize(
    "text",
    ["", " \n\t", "\x00\x07\x1b", "\ud800", "今天太糟糕了！！", "Что случилось?", "ab" * 16_000],
    ids=["empty", "blank", "controls", "surrogate", "chinese", "russian", "one long word"],
)
def test_what_cannot_be_read_is_neutral(reader, text):
    assert reader.read([text]) == [NEUTRAL]


def test_a_long_text_is_read_at_both_ends(reader):
    text = "Thank you so much! " + "The box is on the shelf. " * 1280 + "I am so scared."

    assert {"gratitude", "fear"} <= set(reader.read([text])[0].emotions)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.text() | st.text("abdehlosy !?'😂"), max_size=5))
def test_any_text_gets_labels_whatever_its_batch(reader, texts):
    readings = reader.read(texts)

    assert readings == [reader.read([text])[0] for text in texts]
    for reading in readings:
        assert set() < set(reading.emotions) <= set(LABELS)
        assert reading.sentiment == round(reading.sentiment, 3)


def test_threads_can_share_a_reader(reader):
    texts = [f"I {verb} these {n} songs" for n in range(100) for verb in ("love", "hate", "own")]

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(reader.read, [texts] * 4)) == [reader.read(texts)] * 4


def test_reading_needs_no_training_library():
    script = (
        "import sys; sys.modules.update(sklearn=None, scipy=None, torch=None, onnxruntime=None)\n"
        "from hexflow.language.emotion import EmotionReader\n"
        "print(EmotionReader().read(['thanks!'])[0].emotions[0])"
    )

    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "gratitude\n"


@pytest.mark.parametrize(
    ("threshold", "emotions"), [(0.4, ("joy", "anger")), (0.6, ("joy",)), (0.99, ("joy",))]
)
def test_labels_over_their_threshold_come_likeliest_first(tmp_path, threshold, emotions):
    chances = dict.fromkeys(LABELS, 0.01) | {"anger": 0.5, "joy": 0.8, "good": 0.75, "bad": 0.5}
    biases = [np.log(chance / (1 - chance)) for chance in chances.values()]
    Network(
        pieces=["hi"],
        vectors=np.zeros((1, 1), np.int8),
        scales=np.ones(1, np.float32),
        convolutions=(),
        head=np.array([np.zeros(len(biases)), biases], np.float32),
        thresholds=np.full(len(LABELS), threshold, np.float32),
    ).save(tmp_path / "weights.npz")

    readings = EmotionReader(tmp_path / "weights.npz").read(["hi"])

    assert readings == [Sentiment(sentiment=0.25, emotions=emotions)]


@pytest.mark.parametrize(
    ("text", "pieces"),
    [
        ("Playing", "play ##ing"),
        ("I PLAY", "i [shout] play"),
        ("goooood!!!!!!", "good ! ! !"),
        ("I’m ｇóod", "i ' m good"),
        ("<@123> play https://example.org/good", "play"),
        ("playful good", "good"),
    ],
)
def test_text_is_cut_into_known_pieces(text, pieces):
    known = [SHOUT, "play", "##ing", "i", "good", "!", "'", "m", "<", "123"]

    assert [known[number] for number in Vocabulary(known).encode(text)] == pieces.split()
