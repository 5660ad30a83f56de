"""The inner loops of exact inference: products and sums of flat tables.

A table over a scope, which is a sequence of variable numbers, is contiguous with the last variable
running fastest.
"""

from typing import Any, Final

import cython
import numpy as np

from logic.buffers import Doubles, Index, Indexes, Real, doubles, indexes, larger
from logic.probability.sequence_loops import log_sum

if cython.compiled:
    from cython.cimports.libc.math import INFINITY
else:
    from math import inf as INFINITY

MULTIPLY: Final = 0
ADD: Final = 1
SUM: Final = 2
LOG_SUM: Final = 3
MAXIMUM: Final = 4
BLOCK_CELLS: Final = 64


@cython.cfunc
@cython.exceptval(check=False)
def _extend(offsets: Indexes, at: Index, count: Index, size: Index, stride: Index) -> cython.void:
    """Give a list of so many offsets one more axis, the slowest."""
    cell: Index
    for cell in range(at + count, at + count * size):
        offsets[cell] = offsets[cell - count] + stride


@cython.final
@cython.cclass
class Tables:
    """Operations on tables over variables of the given sizes. It is for one thread at a time."""

    _arrays: list[Any]
    _sizes: Indexes
    _strides: Indexes  # by variable, and 0 between operations
    _offsets: Indexes
    _block: Doubles
    _room: Index

    def __init__(self, sizes: Any) -> None:
        self._arrays = [np.array(sizes, np.int64), np.zeros(len(sizes), np.int64), None, None]
        self._sizes = indexes(self._arrays[0])
        self._strides = indexes(self._arrays[1])
        self._arrays[3] = np.empty(BLOCK_CELLS * self._arrays[0].max())
        self._block = doubles(self._arrays[3])
        self._room = 0

    def align(self, operation: Index, table: Any, scope: Any, part: Any, part_scope: Any) -> None:
        """Pair each cell of `table` with its cell in `part`, which has some of its variables.

        MULTIPLY and ADD change `table`. The others gather its cells into `part`.

        The last few axes make a block. Of the others, those that `part` has pick its cells for a
        block, and the rest repeat them, so that nearly all the work is on contiguous cells.
        """
        variable: Index
        stride: Index = 1
        for variable in reversed(part_scope):
            self._strides[variable] = stride
            stride *= self._sizes[variable]
        width: Index = 1
        picks: Index = 1
        repeats: Index = 1
        for variable in reversed(scope):
            if width < BLOCK_CELLS:
                width *= self._sizes[variable]
            elif self._strides[variable]:
                picks *= self._sizes[variable]
            else:
                repeats *= self._sizes[variable]
        if width + 2 * picks + repeats > self._room:
            self._room = 2 * (width + 2 * picks + repeats)
            self._arrays[2] = np.empty(self._room, np.int64)
            self._offsets = indexes(self._arrays[2])
        offsets: Indexes = self._offsets
        in_part: Index = width  # where each of the lists of offsets starts, after the block's own
        in_table: Index = in_part + picks
        repeated: Index = in_table + picks
        offsets[0] = offsets[in_part] = offsets[in_table] = offsets[repeated] = 0
        stride = picks = repeats = 1
        for variable in reversed(scope):
            size: Index = self._sizes[variable]
            if stride < BLOCK_CELLS:
                _extend(offsets, 0, stride, size, self._strides[variable])
            elif self._strides[variable]:
                _extend(offsets, in_part, picks, size, self._strides[variable])
                _extend(offsets, in_table, picks, size, stride)
                picks *= size
            else:
                _extend(offsets, repeated, repeats, size, stride)
                repeats *= size
            stride *= size
            self._strides[variable] = 0
        large: Doubles = doubles(table)
        small: Doubles = doubles(part)
        block: Doubles = self._block
        pick: Index
        repeat: Index
        cell: Index
        for pick in range(picks):
            base: Index = offsets[in_part + pick]
            for cell in range(width):
                block[cell] = (
                    0
                    if operation == SUM
                    else small[base + offsets[cell]]
                    if operation < SUM
                    else -INFINITY
                )
            for repeat in range(repeated, repeated + repeats):
                _combine(operation, large, offsets[in_table + pick] + offsets[repeat], block, width)
            for cell in range(width if operation >= SUM else 0):
                place: Index = base + offsets[cell]
                small[place] = _gathered(operation, small[place], block[cell])


@cython.cfunc
@cython.exceptval(check=False)
def _gathered(operation: Index, first: Real, second: Real) -> Real:
    if operation == SUM:
        return first + second
    return larger(first, second) if operation == MAXIMUM else log_sum(first, second)


@cython.cfunc
@cython.exceptval(check=False)
def _combine(
    operation: Index, table: Doubles, at: Index, block: Doubles, width: Index
) -> cython.void:
    cell: Index
    if operation == MULTIPLY:
        for cell in range(width):
            table[at + cell] *= block[cell]
    elif operation == ADD:
        for cell in range(width):
            table[at + cell] += block[cell]
    elif operation == SUM:
        for cell in range(width):
            block[cell] += table[at + cell]
    else:
        for cell in range(width):
            block[cell] = _gathered(operation, block[cell], table[at + cell])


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
