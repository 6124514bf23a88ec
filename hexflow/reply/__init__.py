"""From a message to her reply. Start at `stages.py`."""
