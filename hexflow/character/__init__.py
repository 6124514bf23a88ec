"""Who she is, as pure functions: her persona, cards and inner life."""
