"""How hard the properties are tried: briefly and seeded, or as `FUZZ_EXAMPLES` says."""

import os
import random

from hypothesis import HealthCheck, Phase, settings

_WANTED = os.environ.get("FUZZ_EXAMPLES")


def chances(seeded):
    return (random.Random(None if _WANTED else n) for n in range(int(_WANTED or seeded)))


def examples(seeded):
    return settings(
        max_examples=int(_WANTED or seeded),
        derandomize=not _WANTED,
        database=None,
        phases=(Phase.explicit, Phase.generate, Phase.shrink),
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
