"""Talking aloud, as pure functions."""
