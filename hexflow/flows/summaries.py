"""old messages -> summaries"""

from hexflow.flows.background.summarising import Summaries
from hexflow.log.interface import Log
from hexflow.memory.store import Store
from hexflow.models.llm import Llm
from hexflow.schemas.topics import COMMANDS, MESSAGES
from hexflow.stream.steps import Wiring, stateful

NAME = "summaries"


def summaries_flow(wiring: Wiring, store: Store, log: Log, llm: Llm) -> Summaries:
    summaries = Summaries(llm, store, log, wiring.pool(NAME))
    changes = wiring.read(NAME, MESSAGES, COMMANDS, start=store.offsets)
    wiring.write("write_summaries", stateful("summarise", changes, summaries))
    return summaries
