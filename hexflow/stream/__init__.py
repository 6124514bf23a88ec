"""The log as a Bytewax source and sink, and the few operators that flows are wired from."""
