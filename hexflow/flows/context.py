"""perception, with the owner's voice and words -> context, and now and then a remark"""

from collections.abc import Callable

from hexflow.features.vision.noticing import Noticer
from hexflow.memory.store import Store
from hexflow.schemas.inner import Nature
from hexflow.schemas.sight import KEY
from hexflow.schemas.topics import CAPTURES, COMMANDS, FRAMES, MESSAGES, PERCEPTION, SENTIMENT
from hexflow.stream.steps import Wiring, stateful

NAME = "context"


def context_flow(wiring: Wiring, store: Store, nature: Callable[[], Nature]) -> None:
    topics = FRAMES, CAPTURES, PERCEPTION, MESSAGES, SENTIMENT, COMMANDS
    sensed = wiring.read_live(NAME, *topics, only=lambda event: event.key == KEY)
    noticer = Noticer(store, wiring.pool(NAME), nature)
    wiring.write("write_context", stateful("merge_senses", sensed, noticer))
