"""The inner loops of dynamic time warping."""

from typing import Any

import cython

from logic.buffers import Doubles, Index, Real, doubles, smaller

if cython.compiled:
    from cython.cimports.libc.math import INFINITY
else:
    from math import inf as INFINITY


def warp(
    first: Any, backwards: Any, band: Index, ring: Any, top: Index, start: Index, stop: Index
) -> None:
    """Least costs on the antidiagonals `i + j` from `start` to `stop`, whose cells are independent.

    The series have a row for each dimension, and the second runs backwards. Diagonal d goes to row
    `(d + 2) % len(ring)` and cell i to column `i - top + 1`, with an infinity at each end. Cells
    that the ring has no column for are left out.
    """
    a: Doubles = doubles(first)
    b: Doubles = doubles(backwards)
    cost: Doubles = doubles(ring)
    dimensions: Index = len(first)
    n: Index = first.shape[1]
    m: Index = backwards.shape[1]
    rows: Index = len(ring)
    width: Index = ring.shape[1]
    diagonal: Index
    dimension: Index
    i: Index
    for diagonal in range(start, stop):
        low: Index = max(top, diagonal - m + 1, (diagonal - band + 1) >> 1)
        end: Index = min(top + width - 2, n, diagonal + 1, ((diagonal + band) >> 1) + 1)
        older: Index = diagonal % rows * width + 1 - top
        old: Index = (diagonal + 1) % rows * width + 1 - top
        new: Index = (diagonal + 2) % rows * width + 1 - top
        facing: Index = m - 1 - diagonal
        for i in range(low, end):
            gap: Real = a[i] - b[facing + i]
            straight: Real = smaller(cost[old + i - 1], cost[old + i])
            cost[new + i] = gap * gap + smaller(cost[older + i - 1], straight)
        for dimension in range(1, dimensions):
            for i in range(low, end):
                gap = a[dimension * n + i] - b[dimension * m + facing + i]
                cost[new + i] += gap * gap
        cost[new + low - 1] = cost[new + end] = INFINITY


def unwarp(ring: Any, top: Index, start: Index, path: list[tuple[int, int]]) -> None:
    """Extend a backward path until it is before diagonal `start`, or at the origin."""
    cost: Doubles = doubles(ring)
    rows: Index = len(ring)
    width: Index = ring.shape[1]
    i: Index
    j: Index
    i, j = path[-1]
    while i + j >= max(start, 1):
        both: Real = cost[(i + j) % rows * width + i - top]
        up: Real = cost[(i + j + 1) % rows * width + i - top]
        left: Real = cost[(i + j + 1) % rows * width + i - top + 1]
        if both <= up and both <= left:
            i, j = i - 1, j - 1
        elif up <= left:
            i -= 1
        else:
            j -= 1
        path.append((i, j))
