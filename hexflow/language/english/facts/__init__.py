"""Reads what people say about their own lives: by rules at once, by the language model later."""
