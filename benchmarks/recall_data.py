"""What the recall benchmarks share: LoCoMo, a roughened copy of it, and a scratch store."""

import json
import random
import re
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import islice
from pathlib import Path
from typing import Any

from hexflow.home.settings import Settings
from hexflow.language.english.facts.rules import read_claims
from hexflow.language.english.lexicon import STOP
from hexflow.language.words import terms, words
from hexflow.log.embedded import EmbeddedLog
from hexflow.memory.recall.search import Recall
from hexflow.memory.store import Store
from hexflow.schemas.event import Event
from hexflow.schemas.learned import asserted
from hexflow.schemas.talk import Message, local_message, message_event, named_account
from hexflow.sinks.memory import MemorySink
from hexflow.sinks.vectors import VectorSink

NOW = datetime(2026, 1, 1, tzinfo=UTC)
_ASIDES = ("lol", "haha yeah", "omg", "nice", "wait what", "same", "true", "brb", "oh no", "ok")

Record = dict[str, Any]


@dataclass(frozen=True)
class Corpus:
    messages: list[Record]
    questions: list[Record]


def read_locomo(folder: Path) -> Corpus:
    def lines(name: str) -> list[Record]:
        return [json.loads(line) for line in (folder / name).read_text("utf-8").splitlines()]

    return Corpus(lines("messages.jsonl"), lines("questions.jsonl"))


def share_found(question: Record, ids: Iterable[str]) -> float:
    return len(set(question["evidence"]).intersection(ids)) / len(set(question["evidence"]))


def roughened(corpus: Corpus) -> Corpus:
    """The same talk as a messy group chat: a line a sentence, handles, typos and onlookers.

    Of an evidence message, the line that shares most words with the question and its answer counts.
    """
    chance = random.Random(0)
    lines: dict[str, list[Record]] = {}
    messages = []
    for message in corpus.messages:
        start = datetime.fromisoformat(message["time"])
        sentences = re.split(r"(?<=[.!?])\s+", message["text"].strip())
        lines[message["id"]] = []
        for place, sentence in enumerate(sentences):
            line = message | {
                "id": f"{message['id']}#{place}",
                "time": (start + timedelta(seconds=place)).isoformat(),
                "user": f"{message['user'].lower()}_{len(message['user'])}7",
                "text": _sloppy(sentence, chance),
            }
            lines[message["id"]].append(line)
            messages.append(line)
            if chance.random() < 0.1:
                onlooker = {"user": f"lurker{chance.randrange(6)}", "text": chance.choice(_ASIDES)}
                messages.append(line | onlooker | {"id": f"{line['id']}+"})

    def telling_line(question: Record, message_id: str) -> str:
        answer, asked = _content(str(question["answer"])), _content(question["question"])

        def overlap(line: Record) -> tuple[int, int]:
            said = _content(line["text"])
            return 2 * len(said & answer) + len(said & asked), len(said)

        return str(max(lines[message_id], key=overlap)["id"])

    questions = [
        question | {"evidence": [telling_line(question, each) for each in question["evidence"]]}
        for question in corpus.questions
    ]
    return Corpus(messages, questions)


def _content(text: str) -> set[str]:
    return set(terms([word for word in words(text) if word not in STOP]))


def _sloppy(sentence: str, chance: random.Random) -> str:
    def slip(word: re.Match[str]) -> str:
        place = chance.randrange(1, len(word[0]) - 1)
        slipped = word[0][:place] + word[0][place + 1] + word[0][place] + word[0][place + 2 :]
        return slipped if chance.random() < 0.04 else word[0]

    sentence = re.sub(r"[A-Za-z]{5,}", slip, sentence)
    return sentence.lower().rstrip(".!?").replace("'", "") if chance.random() < 0.6 else sentence


def event_of(record: Record) -> Event[Message]:
    message = local_message(
        source="import",
        source_id=record["id"],
        user=record["user"],
        account=named_account(record["user"]),
        text=record["text"],
        room_id=record["conversation"],
    )
    return message_event(message, at=datetime.fromisoformat(record["time"]))


def learn(store: Store, messages: Iterable[Event[Message]], *, facts: bool) -> None:
    """Put messages through a log and the memory sink, with or without the facts in them."""
    with closing(EmbeddedLog(store.database.path.with_name("log.db"), bytes(32))) as log:
        rest = iter(messages)
        while batch := list(islice(rest, 500)):
            log.append(batch)
            log.append(
                [
                    asserted(message, claim, reader="rules")
                    for message in batch * facts
                    for claim in read_claims(message.data.text, at=message.time)
                ]
            )
        MemorySink(store, log).catch_up()


@contextmanager
def scratch_store(settings: Settings) -> Iterator[Store]:
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(Store(Path(folder) / "store.db", bytes(32), settings)) as store,
    ):
        yield store


@contextmanager
def embedded(store: Store, settings: Settings) -> Iterator[Recall]:
    """Recall over a store, once each of its memories has a vector."""
    with (
        closing(Recall(store, settings, print)) as recall,
        closing(VectorSink(store, recall)) as sink,
    ):
        sink.start()
        sink.wait(None)
        if sink.condition != "ok":
            raise SystemExit(sink.condition)
        yield recall


@contextmanager
def remembered(corpus: Corpus, settings: Settings, *, facts: bool = False) -> Iterator[Recall]:
    with scratch_store(settings) as store:
        learn(store, map(event_of, corpus.messages), facts=facts)
        with embedded(store, settings) as recall:
            yield recall
