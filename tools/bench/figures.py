"""What a benchmark is given, and what it gives."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path


class CannotRun(Exception):
    """This machine lacks something that the benchmark needs."""


@dataclass(frozen=True)
class Run:
    folder: Path
    """For what is thrown away afterwards."""
    cache: Path
    """For recorded games and map tiles, which later runs use again."""
    quick: bool = False
    """A small size, to show that it works. Its figures mean nothing."""
    clock: Callable[[], float] = time.perf_counter

    def size(self, full, quick):
        return quick if self.quick else full

    def timed(self, work, *arguments):
        """Seconds."""
        began = self.clock()
        work(*arguments)
        return self.clock() - began


@dataclass(frozen=True)
class Figure:
    """It has no target if it only helps to explain another."""

    what: str
    value: float
    unit: str
    baseline: str = ""
    """What it is compared with, from the same run."""
    at_most: float | None = None
    at_least: float | None = None

    @property
    def target(self):
        bounds = {"at least": self.at_least, "at most": self.at_most}
        return ", ".join(f"{words} {n:g}" for words, n in bounds.items() if n is not None)

    @property
    def met(self):
        if not self.target:
            return None
        too_low = self.at_least is not None and self.value < self.at_least
        return not too_low and (self.at_most is None or self.value <= self.at_most)


def ms(seconds):
    return f"{seconds * 1000:.{1 if seconds < 0.1 else 0}f} ms"
