"""How she changes herself when the owner asks in conversation."""
