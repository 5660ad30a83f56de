"""An automaton with everything numbered, in the arrays that the compiled algorithms read."""

from array import array
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import NamedTuple

NO_SYMBOL = -1
"""The column of an empty move. It sorts before every other."""


class Graph(NamedTuple):
    """States count from 0, the start. A column stands for symbols that behave alike.

    The moves of state s are those from `offsets[s]` up to `offsets[s + 1]`, sorted by column.
    """

    offsets: array[int]
    columns: array[int]
    targets: array[int]
    accepting: bytes
    width: int

    @classmethod
    def of_moves(
        cls, moves: Iterable[tuple[int, int, int]], size: int, finals: Iterable[int], width: int
    ) -> Graph:
        """From `(source, column, target)` triples, in any order and with repeats."""
        ordered = sorted(dict.fromkeys(moves))
        degrees = [0] * size
        for source, _, _ in ordered:
            degrees[source] += 1
        accepting = bytearray(size)
        for state in finals:
            accepting[state] = True
        offsets = array("i", accumulate(degrees, initial=0))
        columns = array("i", [move[1] for move in ordered])
        targets = array("i", [move[2] for move in ordered])
        return cls(offsets, columns, targets, bytes(accepting), width)

    @classmethod
    def of_table(cls, table: array[int], accepting: bytes, width: int) -> Graph:
        """From the targets of a complete deterministic automaton, a row for each state."""
        size = len(accepting)
        offsets = array("i", range(0, len(table) + 1, width) if width else [0] * (size + 1))
        return cls(offsets, array("i", range(width)) * size, table, accepting, width)

    @property
    def size(self) -> int:
        return len(self.accepting)

    @property
    def finals(self) -> list[int]:
        return [state for state, accepts in enumerate(self.accepting) if accepts]

    def moves(self) -> Iterator[tuple[int, int, int]]:
        for state in range(self.size):
            for column, target in self.moves_from(state):
                yield state, column, target

    def moves_from(self, state: int) -> Iterator[tuple[int, int]]:
        span = slice(self.offsets[state], self.offsets[state + 1])
        return zip(self.columns[span], self.targets[span], strict=True)

    def successors(self, state: int, column: int) -> array[int]:
        end = self.offsets[state + 1]
        first = bisect_left(self.columns, column, self.offsets[state], end)
        return self.targets[first : bisect_left(self.columns, column + 1, first, end)]

    def reversed(self) -> Graph:
        """The same states with every move turned round."""
        moves = ((target, column, source) for source, column, target in self.moves())
        return Graph.of_moves(moves, self.size, self.finals, self.width)

    def reachable(self, states: Iterable[int], column: int | None = None) -> set[int]:
        """All that the states lead to, by any moves or by those of one column."""
        found = set(states)
        pending = list(found)
        while pending:
            state = pending.pop()
            if column is None:
                targets = self.targets[self.offsets[state] : self.offsets[state + 1]]
            else:
                targets = self.successors(state, column)
            for target in targets:
                if target not in found:
                    found.add(target)
                    pending.append(target)
        return found
