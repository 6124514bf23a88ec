"""Her memory as tables: the archive, questions, the report and checks."""

MANIFEST = "hexflow-archive.json"
"""The file that makes a folder an archive. It is here for those who must not load Polars."""
