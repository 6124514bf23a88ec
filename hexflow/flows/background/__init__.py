"""What she does while nobody waits: reading for facts, summing up, reflecting, keeping time."""
