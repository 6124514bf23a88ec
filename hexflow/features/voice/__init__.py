"""A spoken conversation: hearing, speaking, and who has the floor."""
