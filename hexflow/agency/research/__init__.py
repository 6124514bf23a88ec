"""Searching the web and reading its pages. All but `tool` is imported only when she does."""
