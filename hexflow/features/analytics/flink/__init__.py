"""The heavy aggregates on Flink, which has a Python environment of its own."""
