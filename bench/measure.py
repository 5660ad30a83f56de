"""How a benchmark is timed and reported."""

import time
from collections.abc import Callable
from typing import NamedTuple

RUNS = 3


class Row(NamedTuple):
    """One job done by us and by a peer. Less is better in every unit."""

    job: str
    peer: str
    ours: float
    theirs: float
    unit: str = "s"
    note: str = ""

    @property
    def ratio(self) -> float:
        return self.theirs / self.ours


def race(job: str, peer: str, ours: Callable[[], object], theirs: Callable[[], object]) -> Row:
    """The best CPU time of each function, run in turn. They must return the same checksum."""
    seconds: tuple[list[float], list[float]] = ([], [])
    for _ in range(RUNS):
        results = []
        for function, times in zip((ours, theirs), seconds, strict=True):
            start = time.process_time()
            results.append(function())
            times.append(time.process_time() - start)
        if results[0] != results[1]:
            raise AssertionError(f"{job}: we gave {results[0]!r}, {peer} gave {results[1]!r}")
    return Row(job, peer, min(seconds[0]), min(seconds[1]))
