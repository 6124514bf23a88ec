"""A long, mixed load on a real engine, audited against a ledger of its own."""
