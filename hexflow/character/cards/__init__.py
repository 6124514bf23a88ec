"""Character cards, the files in which other programs pass personas around."""
