"""How often her prompt gets the memory that fits, and how often it gets one when none does.

uv run python -m benchmarks.recall_relevance
"""

import argparse
from datetime import timedelta

from benchmarks.recall_data import NOW, embedded, learn, scratch_store
from benchmarks.recall_relevance_cases import KEPT_ASIDE, TUNED_ON
from hexflow.home.settings import Settings
from hexflow.schemas.talk import OWNER, local_message, message_event, private


def measure(name: str, life: str, cases: str, *, show_misses: bool) -> None:
    said = [
        message_event(
            local_message(source="chat", source_id=str(n), user="Ann", account=OWNER, text=text),
            at=NOW - timedelta(days=60, hours=-5 * n),
        )
        for n, text in enumerate(line.strip() for line in life.strip().splitlines())
    ]
    found, silent, fitting = [], [], []
    with scratch_store(Settings()) as store:
        learn(store, said, facts=True)
        scope = store.people().scope(private(OWNER), OWNER)
        with embedded(store, Settings()) as recall:
            for case in cases.strip().splitlines():
                query, _, label = (part.strip() for part in case.rpartition("="))
                hits = recall.relevant(query, scope=scope, speaker=OWNER, now=NOW)
                fits = [bool(label) and any(w in h.text for w in label.split("|")) for h in hits]
                fitting += fits
                (found if label else silent).append(any(fits) if label else not hits)
                if show_misses and not (all(fits) and bool(fits) == bool(label)):
                    print(f"  {query} -> {[hit.text for hit in hits]}")
    print(
        f"{name}: the memory in {sum(found)} of {len(found)}, none in {sum(silent)} of "
        f"{len(silent)}; {sum(fitting)} of the {len(fitting)} memories given fit"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--misses", action="store_true", help="list those of the tuning set")
    measure("tuned on", *TUNED_ON, show_misses=parser.parse_args().misses)
    measure("kept aside", *KEPT_ASIDE, show_misses=False)
