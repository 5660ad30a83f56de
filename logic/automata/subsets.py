"""The subset construction, done on demand.

Determinising asks for every subset. Reading a word asks only for those on its way and remembers
the moves between them, so a long word costs one table look-up a symbol, and an automaton whose
deterministic form would be huge still reads in bounded memory.

Subsets are numbered as they are found. Their members lie unsorted in one pool. A candidate is
gathered at the pool's end with its members marked; its hash ignores order, and it equals an old
subset of the same size whose members are all marked.
"""

from array import array
from typing import Any, Final

import cython

from logic.automata.graph import NO_SYMBOL, Graph
from logic.buffers import short_indexes

UNKNOWN: Final = -1
CACHED_COLUMNS: Final = 256
CACHE_CELLS: Final = 1 << 22
MIXER: Final = 0x2545F491
HASH_MASK: Final = (1 << 30) - 1


def filled(value: int, count: int) -> array[int]:
    return array("i", [value]) * count


@cython.final
@cython.cclass
class Subsets:
    """The sets of states that words lead to. Subset 0 is that of the empty word."""

    graph: Any
    count: cython.int
    accepting: bytearray
    _arrays: dict[str, Any]
    _row: cython.Py_ssize_t
    _capacity: cython.int
    _pool_size: cython.Py_ssize_t
    _states: cython.int
    _empty: cython.int
    _offsets: cython.p_int
    _columns: cython.p_int
    _targets: cython.p_int
    _finals: cython.p_int
    _marks: cython.p_int
    _pool: cython.p_int
    _starts: cython.p_int
    _hashes: cython.p_int
    _slots: cython.p_int
    _cache: cython.p_int

    def __init__(self, graph: Graph, cache: bool = False) -> None:
        self.graph = graph
        self._states = graph.size
        self._empty = NO_SYMBOL
        self._row = min(graph.width, CACHED_COLUMNS) if cache else 0
        self._arrays = {"finals": array("i", list(graph.accepting))}
        self._offsets = short_indexes(graph.offsets)
        self._columns = short_indexes(graph.columns)
        self._targets = short_indexes(graph.targets)
        self._finals = short_indexes(self._arrays["finals"])
        self._marks = self._resized("marks", self._states, 0)
        self._restart([0])

    def members(self, subset: cython.int) -> Any:
        return self._arrays["pool"][self._starts[subset] : self._starts[subset + 1]]

    @cython.ccall
    def footprint(self) -> cython.Py_ssize_t:
        """How many numbers are stored."""
        return self._starts[self.count] + self.count * (self._row + 4)

    @cython.ccall
    def step(self, subset: cython.int, column: cython.int) -> cython.int:
        """The subset that a symbol of the column leads to."""
        end: cython.int = self._make_room()
        index: cython.int
        for index in range(self._starts[subset], self._starts[subset + 1]):
            end = self._gather(self._pool[index], column, end)
        return self._intern(end)

    def rows(self, first: cython.int, last: cython.int) -> Any:
        """The rows of the deterministic table for the subsets from `first` up to `last`."""
        width: cython.int = self.graph.width
        table = filled(0, (last - first) * width)
        targets: cython.p_int = short_indexes(table)
        subset: cython.int
        column: cython.int
        for subset in range(first, last):
            for column in range(width):
                targets[(subset - first) * width + column] = self.step(subset, column)
        return table

    def read(self, subset: cython.int, columns: Any) -> int:
        """The subset after an `array("i")` of columns. Other subsets may be forgotten."""
        word: cython.p_int = short_indexes(columns)
        index: cython.Py_ssize_t
        for index in range(len(columns)):
            subset = self._follow(subset, word[index])
        return subset

    def read_bytes(self, subset: cython.int, data: bytes, column_of: Any) -> int:
        """As `read`, for bytes and an `array("i")` that gives each byte's column."""
        columns: cython.p_int = short_indexes(column_of)
        byte: cython.uchar
        for byte in data:
            subset = self._follow(subset, columns[byte])
        return subset

    @cython.cfunc
    def _follow(self, subset: cython.int, column: cython.int) -> cython.int:
        if column < self._row:
            target: cython.int = self._cache[subset * self._row + column]
            if target != UNKNOWN:
                return target
        return self._learn(subset, column)

    @cython.cfunc
    def _learn(self, subset: cython.int, column: cython.int) -> cython.int:
        if self.footprint() > CACHE_CELLS + self._states * cython.cast(cython.longlong, 8):
            members = self.members(subset)
            self._restart([0])
            subset = self._add(members)
        target: cython.int = self.step(subset, column)
        if column < self._row:
            self._cache[subset * self._row + column] = target
        return target

    @cython.cfunc
    def _restart(self, start: object) -> cython.void:
        for name in ("starts", "hashes", "cache", "pool"):
            self._arrays.pop(name, None)
        self.count = self._pool_size = 0
        self.accepting = bytearray()
        self._reserve(16)
        self._add(start)

    @cython.cfunc
    def _add(self, members: Any) -> cython.int:
        end: cython.int = self._make_room()
        state: cython.int
        for state in members:
            self._marks[state] = True
            self._pool[end] = state
            end += 1
        return self._intern(end)

    @cython.cfunc
    @cython.exceptval(check=False)
    def _gather(self, state: cython.int, column: cython.int, end: cython.int) -> cython.int:
        """Add the state's unmarked successors to the candidate, and give its new end."""
        move: cython.int = self._offsets[state]
        last: cython.int = self._offsets[state + 1]
        high: cython.int = last
        while move < high:
            middle: cython.int = (move + high) >> 1
            if self._columns[middle] < column:
                move = middle + 1
            else:
                high = middle
        while move < last and self._columns[move] == column:
            target: cython.int = self._targets[move]
            if not self._marks[target]:
                self._marks[target] = True
                self._pool[end] = target
                end += 1
            move += 1
        return end

    @cython.cfunc
    def _intern(self, end: cython.int) -> cython.int:
        """Close the candidate under empty moves, unmark it and give its number."""
        start: cython.int = self._starts[self.count]
        index: cython.int = start
        code: cython.longlong = 0
        accepts: cython.int = False
        while index < end:
            state: cython.int = self._pool[index]
            end = self._gather(state, self._empty, end)
            mixed: cython.longlong = ((state + 1) * cython.cast(cython.longlong, MIXER)) & HASH_MASK
            code = (code + ((mixed ^ (mixed >> 15)) * MIXER >> 20)) & HASH_MASK
            accepts |= self._finals[state]
            index += 1
        mask: cython.int = 2 * self._capacity - 1
        slot: cython.int = code & mask
        subset: cython.int = self._slots[slot]
        while subset != UNKNOWN and not (
            self._hashes[subset] == code and self._is_marked(subset, end - start)
        ):
            slot = (slot + 1) & mask
            subset = self._slots[slot]
        for index in range(start, end):
            self._marks[self._pool[index]] = False
        if subset == UNKNOWN:
            subset = self._slots[slot] = self.count
            self._hashes[subset] = code
            self._starts[subset + 1] = end
            self.accepting.append(accepts)
            self.count += 1
        return subset

    @cython.cfunc
    @cython.exceptval(check=False)
    def _is_marked(self, subset: cython.int, size: cython.int) -> cython.bint:
        index: cython.int = self._starts[subset]
        end: cython.int = self._starts[subset + 1]
        if end - index != size:
            return False
        while index < end and self._marks[self._pool[index]]:
            index += 1
        return index == end

    @cython.cfunc
    def _make_room(self) -> cython.int:
        """Make sure that one more subset fits, and give the place of its first member."""
        if self.count == self._capacity:
            self._reserve(2 * self._capacity)
        start: cython.int = self._starts[self.count]
        if start + self._states > self._pool_size:
            self._pool = self._resized("pool", start + start // 2 + self._states, 0)
            self._pool_size = len(self._arrays["pool"])
        return start

    @cython.cfunc
    def _reserve(self, capacity: cython.int) -> cython.void:
        self._starts = self._resized("starts", capacity + 1, 0)
        self._hashes = self._resized("hashes", capacity, 0)
        self._cache = self._resized("cache", capacity * self._row, UNKNOWN)
        self._arrays.pop("slots", None)
        self._slots = self._resized("slots", 2 * capacity, UNKNOWN)
        self._capacity = capacity
        mask: cython.int = 2 * capacity - 1
        subset: cython.int
        for subset in range(self.count):
            slot: cython.int = self._hashes[subset] & mask
            while self._slots[slot] != UNKNOWN:
                slot = (slot + 1) & mask
            self._slots[slot] = subset

    @cython.cfunc
    def _resized(self, name: str, size: cython.Py_ssize_t, padding: cython.int) -> cython.p_int:
        numbers = self._arrays.setdefault(name, array("i"))
        numbers.extend(filled(padding, size - len(numbers)))
        return short_indexes(numbers)
