"""Tabled programs: closures, dynamic programming, parsing, games and modes."""

from collections.abc import Iterator

from bench.measure import Row
from bench.prolog import race_folder


def rows() -> Iterator[Row]:
    return race_folder("tabling")
