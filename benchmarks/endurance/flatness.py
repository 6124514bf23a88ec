"""Whether the engine's last life, which no kill cuts short, is flat."""

from itertools import pairwise
from statistics import median
from typing import NamedTuple


class Trend(NamedTuple):
    name: str
    thirds: list[float]
    factor: float = 1
    slack: float = 0

    @property
    def limit(self):
        """For the last third. In the first, models load and caches fill."""
        return self.thirds[1] * self.factor + self.slack

    @property
    def is_breached(self):
        return self.thirds[2] > self.limit


def trends(samples):
    """It takes four samples or more."""
    ends = [round((len(samples) - 1) * third / 3) for third in range(4)]
    thirds = [samples[start : end + 1] for start, end in pairwise(ends)]

    def level(field, unit=1):
        return [median(getattr(each, field) for each in third[1:]) / unit for third in thirds]

    def per_message(field, unit):
        def rise(third, name):
            return getattr(third[-1], name) - getattr(third[0], name)

        return [rise(third, field) / rise(third, "messages") / unit for third in thirds]

    return [
        Trend("Memory, MB", level("memory", 2**20), factor=1.05),
        Trend("Threads", level("threads"), slack=2),
        Trend("File handles", level("handles"), slack=4),
        Trend("Disk for each new message, kB", per_message("disk", 1024), factor=1.25),
        Trend("CPU for each message, ms", per_message("cpu_seconds", 0.001), factor=1.5),
    ]
