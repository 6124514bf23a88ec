"""Her inner life: each system as pure functions over the entries on `mind`."""
