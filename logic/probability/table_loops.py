"""The inner loops of exact inference: products and sums of flat tables.

A table over a scope, which is a sequence of variable numbers, is contiguous with the last variable
running fastest.
"""

from typing import Any, Final

import cython
import numpy as np

from logic.probability.buffers import Doubles, Index, Indexes, Real, doubles, indexes, larger
from logic.probability.sequence_loops import log_sum

MULTIPLY: Final = 0
ADD: Final = 1
SUM: Final = 2
LOG_SUM: Final = 3
MAXIMUM: Final = 4
INNER_CELLS: Final = 64


@cython.final
@cython.cclass
class Tables:
    """Operations on tables over variables of the given sizes. It is for one thread at a time."""

    _arrays: list[Any]
    _sizes: Indexes
    _strides: Indexes  # by variable, and 0 between operations
    _offsets: Indexes
    _room: Index

    def __init__(self, sizes: Any) -> None:
        self._arrays = [np.array(sizes, np.int64), np.zeros(len(sizes), np.int64), None]
        self._sizes = indexes(self._arrays[0])
        self._strides = indexes(self._arrays[1])
        self._room = 0

    @cython.cfunc
    def fill_offsets(self, at: Index, scope: Any, start: Index, stop: Index) -> cython.void:
        """Where each cell over these axes of the scope falls, by the current strides."""
        offsets: Indexes = self._offsets
        count: Index = 1
        axis: Index
        cell: Index
        offsets[at] = 0
        for axis in range(stop - 1, start - 1, -1):
            variable: Index = scope[axis]
            stride: Index = self._strides[variable]
            for cell in range(count, count * self._sizes[variable]):
                offsets[at + cell] = offsets[at + cell - count] + stride
            count *= self._sizes[variable]

    def align(self, operation: Index, table: Any, scope: Any, part: Any, part_scope: Any) -> None:
        """Pair each cell of `table` with its cell in `part`, which has some of its variables.

        MULTIPLY and ADD change `table`. The others gather its cells into `part`.
        """
        variable: Index
        stride: Index = 1
        for variable in reversed(part_scope):
            self._strides[variable] = stride
            stride *= self._sizes[variable]
        total: Index = table.size
        inner: Index = 1
        split: Index = len(scope)
        while split and (inner < INNER_CELLS or inner * inner < total):
            split -= 1
            variable = scope[split]
            inner *= self._sizes[variable]
        outer: Index = total // inner
        if inner + outer > self._room:
            self._room = 2 * (inner + outer)
            self._arrays[2] = np.empty(self._room, np.int64)
            self._offsets = indexes(self._arrays[2])
        self.fill_offsets(0, scope, split, len(scope))
        self.fill_offsets(inner, scope, 0, split)
        for variable in part_scope:
            self._strides[variable] = 0
        _pair(operation, doubles(table), doubles(part), self._offsets, inner, outer)


@cython.cfunc
@cython.exceptval(check=False)
def _pair(
    operation: Index, large: Doubles, small: Doubles, offsets: Indexes, inner: Index, outer: Index
) -> cython.void:
    block: Index
    cell: Index
    for block in range(outer):
        start: Index = block * inner
        base: Index = offsets[inner + block]
        if operation == MULTIPLY:
            for cell in range(inner):
                large[start + cell] *= small[base + offsets[cell]]
        elif operation == ADD:
            for cell in range(inner):
                large[start + cell] += small[base + offsets[cell]]
        elif operation == SUM:
            for cell in range(inner):
                small[base + offsets[cell]] += large[start + cell]
        else:
            for cell in range(inner):
                old: Real = small[base + offsets[cell]]
                new: Real = large[start + cell]
                new = larger(old, new) if operation == MAXIMUM else log_sum(old, new)
                small[base + offsets[cell]] = new


@cython.cdivision(True)
def rescale(table: Any) -> tuple[float, float]:
    """Scale the greatest entry to 1. Gives what it was, and the least positive entry now."""
    cells: Doubles = doubles(table)
    count: Index = table.size
    least: Real = 1e308
    greatest: Real = 0
    cell: Index
    for cell in range(count):
        value: Real = cells[cell]
        greatest = larger(greatest, value)
        least = min(least, value if value > 0 else least)
    if greatest == 0:
        return 0, 1
    for cell in range(count):
        cells[cell] /= greatest
    return greatest, least / greatest


@cython.cdivision(True)
def divide(table: Any, divisor: Any) -> None:
    """Divide in place, with 0 / 0 taken as 0."""
    cells: Doubles = doubles(table)
    by: Doubles = doubles(divisor)
    count: Index = table.size
    cell: Index
    for cell in range(count):
        cells[cell] /= by[cell] if by[cell] > 0 else 1
