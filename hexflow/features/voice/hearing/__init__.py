"""Finds speech in sound, writes it down, and notes how it was said."""

import numpy as np
from numpy.typing import NDArray

Samples = NDArray[np.float32]
"""Mono at 16 kHz, from -1 to 1."""
