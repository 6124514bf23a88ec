"""The persona file in the home: reading, editing, its history, and character cards."""
