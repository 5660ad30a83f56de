"""Classic pure programs: unification, backtracking and small-integer arithmetic."""

from collections.abc import Iterator

from bench.measure import Row
from bench.prolog import race_folder


def rows() -> Iterator[Row]:
    return race_folder("core")
