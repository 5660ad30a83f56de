"""Drawing from a distribution by its cumulative sums."""

from typing import Any

import cython

from logic.buffers import Doubles, Index, Indexes, Real, doubles, indexes


@cython.cfunc
@cython.exceptval(check=False)
def drawn(totals: Doubles, low: Index, end: Index, uniform: Real) -> Index:
    """The first place from `low` whose running total exceeds `uniform`, or else the last."""
    high: Index = end - 1
    while low < high:
        middle: Index = (low + high) >> 1
        if totals[middle] > uniform:
            high = middle
        else:
            low = middle + 1
    return low


def running_totals(starts: Any, weights: Any) -> Any:
    """The cumulative sums within each row of a sparse matrix."""
    totals = weights.copy()
    start: Indexes = indexes(starts)
    total: Doubles = doubles(totals)
    row: Index
    entry: Index
    for row in range(len(starts) - 1):
        for entry in range(start[row] + 1, start[row + 1]):
            total[entry] += total[entry - 1]
    return totals
