"""every stored topic -> the store"""

from hexflow.memory.store import Store
from hexflow.schemas.topics import HISTORY
from hexflow.sinks.memory import STORED_TOPICS, MemorySink
from hexflow.stream.steps import Wiring


def memory_flow(wiring: Wiring, store: Store, sink: MemorySink) -> None:
    # Imports have a stream of their own, so that live talk never queues behind them.
    live = [topic for topic in STORED_TOPICS if topic != HISTORY]
    for name, topics in (("memory", live), ("memory_of_history", [HISTORY])):
        batches = wiring.read(name, *topics, start=store.offsets)
        wiring.sink(f"store_{name}", batches, lambda batch: sink.write(batch.records))
