"""Her memory as tables: the archive, questions, the report and checks."""
