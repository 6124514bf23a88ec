"""What she can do besides talk, a folder each. None imports another."""
