"""Reading piped input without holding up the rest of the process."""

import os
from typing import BinaryIO


def take_input() -> BinaryIO:
    """Standard input, for the caller alone. Call it before anything has been read.

    On Windows, loading NumPy or starting Python hangs for as long as another thread waits on a
    pipe that is standard input (numpy#24290), so the null device takes the pipe's place.
    """
    taken = os.fdopen(os.dup(0), "rb")
    nothing = os.open(os.devnull, os.O_RDONLY)
    os.dup2(nothing, 0)
    os.close(nothing)
    return taken
