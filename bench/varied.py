"""Programs of other shapes, written after the engine was tuned on `core`."""

from collections.abc import Iterator

from bench.measure import Row
from bench.prolog import race_folder


def rows() -> Iterator[Row]:
    return race_folder("varied")
