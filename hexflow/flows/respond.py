"""messages, commands -> replies, with replies.partial on the way"""

from collections.abc import Callable

from hexflow.memory.store import Store
from hexflow.reply.answering import Answerer
from hexflow.reply.conversations import Conversations
from hexflow.reply.guarding import Watch
from hexflow.schemas.event import Event
from hexflow.schemas.takes import Retry
from hexflow.schemas.talk import Message, Origin
from hexflow.schemas.topics import COMMANDS, MESSAGES
from hexflow.stream.steps import Wiring, stateful

NAME = "respond"


def respond_flow(
    wiring: Wiring,
    store: Store,
    answerer: Answerer,
    origin: Origin,
    answers_in: Callable[[str], bool],
) -> None:
    requests: list[Event[Message | Retry]] = [*store.owed(), *store.owed_retries()]
    owed = [request for request in requests if answers_in(request.key)]
    watch = Watch(store, answerer.name)
    conversations = Conversations(answerer, watch, store, wiring.pool(NAME), owed, origin)
    heard = wiring.read(NAME, MESSAGES, COMMANDS, start=store.offsets, priority="urgent")
    wiring.write("write_replies", stateful("take_turns", heard, conversations))
