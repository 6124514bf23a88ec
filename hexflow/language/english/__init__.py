"""The English word lists and patterns."""
