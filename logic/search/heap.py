"""A binary heap of numbers."""

from array import array
from collections.abc import Iterator
from heapq import heappop, heappush
from typing import Any, Final

import cython

from logic.buffers import doubles

# An entry is four doubles, and entries are ordered by the first three.
KEY: Final = 0
TIE: Final = 1
ARRIVAL: Final = 2
ITEM: Final = 3
WIDTH: Final = 4


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def is_infinite(amount: cython.double) -> cython.bint:
    """Unlike `math.inf`, the literal is a constant in compiled code."""
    return amount == 1e999


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _precedes(
    cells: cython.p_double, first: cython.Py_ssize_t, second: cython.Py_ssize_t
) -> cython.bint:
    if cells[first + KEY] != cells[second + KEY]:
        return cells[first + KEY] < cells[second + KEY]
    if cells[first + TIE] != cells[second + TIE]:
        return cells[first + TIE] < cells[second + TIE]
    return cells[first + ARRIVAL] < cells[second + ARRIVAL]


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _move(
    cells: cython.p_double, source: cython.Py_ssize_t, target: cython.Py_ssize_t
) -> cython.void:
    cells[target + KEY] = cells[source + KEY]
    cells[target + TIE] = cells[source + TIE]
    cells[target + ARRIVAL] = cells[source + ARRIVAL]
    cells[target + ITEM] = cells[source + ITEM]


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _raise_spare(cells: cython.p_double, hole: cython.Py_ssize_t) -> cython.void:
    """Put the spare entry in the hole, or as far above it as its order demands."""
    while hole > 1 and _precedes(cells, 0, (hole >> 1) * WIDTH):
        _move(cells, (hole >> 1) * WIDTH, hole * WIDTH)
        hole >>= 1
    _move(cells, 0, hole * WIDTH)


@cython.final
@cython.cclass
class Heap:
    """Integers, taken out by least key, then least tie, then first arrival.

    Entry 1 is the root and entry `n` has the children `2n` and `2n + 1`. Entry 0 is the spare,
    which holds the one being placed.
    """

    _storage: Any
    _cells: cython.p_double
    _capacity: cython.Py_ssize_t
    _size: cython.Py_ssize_t
    _arrivals: cython.double

    def __init__(self) -> None:
        self._capacity = 16
        self._storage = array("d", [0.0]) * (self._capacity * WIDTH)
        self._cells = doubles(self._storage)
        self._size = 0
        self._arrivals = 0

    def __len__(self) -> int:
        return self._size

    @cython.ccall
    def push(self, item: cython.Py_ssize_t, key: cython.double, tie: cython.double) -> cython.void:
        if self._size + 1 == self._capacity:
            self._storage *= 2
            self._capacity *= 2
            self._cells = doubles(self._storage)
        self._size += 1
        self._arrivals += 1
        cells: cython.p_double = self._cells
        cells[KEY] = key
        cells[TIE] = tie
        cells[ARRIVAL] = self._arrivals
        cells[ITEM] = item
        _raise_spare(cells, self._size)

    @cython.ccall
    @cython.exceptval(-1, check=False)
    def pop(self) -> cython.Py_ssize_t:
        if self._size == 0:
            raise IndexError("pop from an empty frontier")
        cells: cython.p_double = self._cells
        item: cython.Py_ssize_t = cython.cast(cython.Py_ssize_t, cells[WIDTH + ITEM])
        _move(cells, self._size * WIDTH, 0)
        self._size -= 1
        hole: cython.Py_ssize_t = 1
        child: cython.Py_ssize_t = 2
        while child <= self._size:
            if child < self._size:
                child += _precedes(cells, (child + 1) * WIDTH, child * WIDTH)
            _move(cells, child * WIDTH, hole * WIDTH)
            hole = child
            child = 2 * hole
        _raise_spare(cells, hole)
        return item

    def __iter__(self) -> Iterator[int]:
        """The items in the order that they would leave, at a cost only for those taken."""
        candidates = [(self._storage[WIDTH : 2 * WIDTH], 1)] if self._size else []
        while candidates:
            entry, position = heappop(candidates)
            yield int(entry[ITEM])
            for child in range(2 * position, min(2 * position + 1, self._size) + 1):
                heappush(candidates, (self._storage[child * WIDTH : (child + 1) * WIDTH], child))
