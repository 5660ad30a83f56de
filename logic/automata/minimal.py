"""Hopcroft's minimisation, in O(moves x log states).

The states lie in one array in which every block is a range. A splitter's predecessors are swapped
to the front of their blocks, and each block so touched is cut in two. The smaller part gets the
new number and the larger keeps the old, so the blocks still to be used as splitters are simply
those not yet reached in counting.
"""

from typing import Any

import cython

from logic.automata.graph import Graph
from logic.automata.subsets import filled
from logic.buffers import short_indexes


@cython.final
@cython.cclass
class Partition:
    """States divided into blocks, which can only be split."""

    count: cython.int
    _arrays: list[Any]
    _touches: cython.int
    _states: cython.p_int
    _place: cython.p_int
    _block: cython.p_int
    _first: cython.p_int
    _end: cython.p_int
    _marked: cython.p_int
    _touched: cython.p_int

    def __init__(self, size: cython.int) -> None:
        self._arrays = [filled(0, size) for _ in range(7)]
        self._states = short_indexes(self._arrays[0])
        self._place = short_indexes(self._arrays[1])
        self._block = short_indexes(self._arrays[2])
        self._first = short_indexes(self._arrays[3])
        self._end = short_indexes(self._arrays[4])
        self._marked = short_indexes(self._arrays[5])
        self._touched = short_indexes(self._arrays[6])
        state: cython.int
        for state in range(size):
            self._states[state] = self._place[state] = state
        self._end[0] = size
        self._touches = 0
        self.count = 1

    @cython.cfunc
    @cython.exceptval(check=False)
    def mark(self, state: cython.int) -> cython.void:
        """Set apart a state that is not yet marked."""
        block: cython.int = self._block[state]
        front: cython.int = self._first[block] + self._marked[block]
        displaced: cython.int = self._states[front]
        self._states[self._place[state]] = displaced
        self._place[displaced] = self._place[state]
        self._states[front] = state
        self._place[state] = front
        if not self._marked[block]:
            self._touched[self._touches] = block
            self._touches += 1
        self._marked[block] += 1

    @cython.cfunc
    @cython.exceptval(check=False)
    def split(self) -> cython.void:
        """Separate the marked states of each block from the others."""
        index: cython.int
        while self._touches:
            self._touches -= 1
            block: cython.int = self._touched[self._touches]
            middle: cython.int = self._first[block] + self._marked[block]
            self._marked[block] = 0
            if middle == self._end[block]:
                continue
            new: cython.int = self.count
            self.count += 1
            if middle - self._first[block] <= self._end[block] - middle:
                self._first[new] = self._first[block]
                self._end[new] = self._first[block] = middle
            else:
                self._end[new] = self._end[block]
                self._first[new] = self._end[block] = middle
            for index in range(self._first[new], self._end[new]):
                self._block[self._states[index]] = new


@cython.cfunc
def _refine(partition: Partition, graph: Any) -> cython.void:
    """Split until every column leads all the states of a block into one block."""
    width: cython.int = graph.width
    moves: cython.int = len(graph.targets)
    arrays = filled(-1, moves), filled(-1, moves)
    table: cython.p_int = short_indexes(graph.targets)
    # The moves into each state by each column, as linked lists.
    incoming: cython.p_int = short_indexes(arrays[0])
    following: cython.p_int = short_indexes(arrays[1])
    move: cython.int
    for move in range(moves):
        entry: cython.int = table[move] * width + cython.cmod(move, width)
        following[move] = incoming[entry]
        incoming[entry] = move

    copy = filled(0, graph.size)
    members: cython.p_int = short_indexes(copy)
    splitter: cython.int = 1
    column: cython.int
    index: cython.int
    while splitter < partition.count:
        size: cython.int = partition._end[splitter] - partition._first[splitter]
        for index in range(size):
            members[index] = partition._states[partition._first[splitter] + index]
        for column in range(width):
            for index in range(size):
                move = incoming[members[index] * width + column]
                while move >= 0:
                    partition.mark(cython.cdiv(move, width))
                    move = following[move]
            partition.split()
        splitter += 1


def minimal(graph: Graph) -> Graph:
    """Merge the equivalent states of a complete deterministic graph, keeping their order."""
    size: cython.int = graph.size
    width: cython.int = graph.width
    accepting: bytes = graph.accepting
    partition: Partition = Partition(size)
    state: cython.int
    for state in range(size):
        if accepting[state]:
            partition.mark(state)
    partition.split()
    _refine(partition, graph)

    arrays = filled(-1, partition.count), filled(0, partition.count * width)
    number: cython.p_int = short_indexes(arrays[0])
    merged: cython.p_int = short_indexes(arrays[1])
    table: cython.p_int = short_indexes(graph.targets)
    finals: bytearray = bytearray()
    for state in range(size):
        if number[partition._block[state]] < 0:
            number[partition._block[state]] = len(finals)
            finals.append(accepting[state])
    column: cython.int
    for state in range(size):
        row: cython.int = number[partition._block[state]] * width
        for column in range(width):
            merged[row + column] = number[partition._block[table[state * width + column]]]
    return Graph.of_table(arrays[1], bytes(finals), width)
