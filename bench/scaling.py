"""Each predicate that takes a list or text, at two sizes a factor of ten apart, beside SWI-Prolog.

A job that grows faster than it should shows as a ratio that falls from one size to the next.
"""

import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from bench.measure import Row

SIZES = [1_000, 10_000]
JOBS = Path(__file__).with_suffix(".pl")


def timings(command: str | Path) -> dict[str, list[float]]:
    """The seconds that each job takes at each size."""
    arguments = [command, "-g", f"report({SIZES})", "-t", "halt", JOBS]
    output = subprocess.run(arguments, stdout=subprocess.PIPE, text=True, check=True).stdout
    lines = (line.split("\t") for line in output.splitlines())
    return {job: [float(time) for time in times] for job, *times in lines}


def rows() -> Iterator[Row]:
    ours = timings(Path(sys.executable).with_name("logic"))
    for job, theirs in timings("swipl").items():
        for size, our_time, their_time in zip(SIZES, ours[job], theirs, strict=True):
            yield Row(
                f"`{job}`, n = {size:,}", "SWI-Prolog", our_time * 1e6, their_time * 1e6, "µs"
            )
