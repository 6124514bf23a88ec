"""messages, history -> sentiment"""

from collections.abc import Sequence
from functools import partial

from hexflow.language.emotion import EmotionReader
from hexflow.schemas.event import Event
from hexflow.schemas.talk import Message
from hexflow.schemas.topics import HISTORY, MESSAGES
from hexflow.stream.steps import Events, Wiring, guarded

NAME = "sentiment"


def sentiment_flow(wiring: Wiring, reader: EmotionReader) -> None:
    messages = wiring.read(NAME, MESSAGES, in_spare_time=HISTORY)
    wiring.write("write_sentiment", guarded("read_emotion", messages, partial(feel, reader)))


def feel(reader: EmotionReader, messages: Sequence[Event[Message]]) -> Events:
    feelings = reader.read([message.data.text for message in messages])
    return [message.causes(felt) for message, felt in zip(messages, feelings, strict=True)]
