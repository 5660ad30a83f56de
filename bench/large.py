"""Programs of a few hundred lines, which mix pure code, builtins and libraries."""

from collections.abc import Iterator

from bench.measure import Row
from bench.prolog import race_folder


def rows() -> Iterator[Row]:
    return race_folder("large")
