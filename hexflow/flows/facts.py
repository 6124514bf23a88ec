"""messages, history -> facts. Her own words are on `replies`, so they teach none."""

from collections.abc import Sequence

from hexflow.flows.background.reviewing import Reviews
from hexflow.language.english.facts.rules import read_claims
from hexflow.memory.store import Store
from hexflow.models.llm import Llm
from hexflow.reply.answering import Answerer
from hexflow.schemas.event import Event
from hexflow.schemas.learned import asserted
from hexflow.schemas.talk import Message
from hexflow.schemas.topics import COMMANDS, HISTORY, MESSAGES
from hexflow.stream.steps import Events, Wiring, guarded, stateful

NAME = "facts"


def facts_flow(wiring: Wiring, *, enabled: bool) -> None:
    """While it is off it still moves on, so what is said meanwhile is never learned from."""
    messages = wiring.read(NAME, MESSAGES, in_spare_time=HISTORY)
    wiring.write("write_facts", guarded("read_facts", messages, learn if enabled else lambda _: []))


def learn(messages: Sequence[Event[Message]]) -> Events:
    return [
        asserted(message, claim, reader="rules")
        for message in messages
        if message.data.keep and not message.data.bot
        for claim in read_claims(message.data.text, at=message.time)
    ]


def review_flow(
    wiring: Wiring, store: Store, llm: Llm, answerer: Answerer, *, share: float
) -> None:
    reviews = Reviews(llm, wiring.pool("review"), share, store, answerer.warm_again)
    messages = wiring.read("review", MESSAGES, COMMANDS, start=store.offsets)
    wiring.write("write_reviews", stateful("review_facts", messages, reviews))
