"""Takes what is erased out of backups and other copies. Start at `sweeper.py`."""
