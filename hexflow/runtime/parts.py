"""What `hexflow run --only` can name. The store is no part: every home keeps its own."""

from hexflow.errors import UsageError

MODEL_FLOWS = frozenset({"respond", "facts", "summaries", "mind"})
LIVE_FLOWS = frozenset({"hearing", "speech", "sight"})
"""They act on the present moment, so they recover nothing and take no part in a replay."""
FLOWS = MODEL_FLOWS | LIVE_FLOWS | {"sentiment"}
PARTS = FLOWS | {"http", "discord", "telegram", "plugins"}

UNSPLIT_FLOWS = frozenset({"summaries", "mind"}) | LIVE_FLOWS
"""The worker that leads one of these reads all its partitions."""
EXCLUSIVE_FLOWS = frozenset({"respond", "mind"}) | LIVE_FLOWS
"""Two workers would give different results, so the old one stops before the new one starts."""


def parts_named(names: str | None) -> frozenset[str]:
    if names is None:
        return PARTS
    parts = frozenset(name.strip() for name in names.split(","))
    if unknown := sorted(parts - PARTS):
        raise UsageError(f"--only takes some of {', '.join(sorted(PARTS))}; not {unknown[0]!r}.")
    return parts
