"""A graph held as flat arrays, which searches read without calling Python."""

from array import array
from collections.abc import Callable, Iterable, Iterator
from math import inf
from reprlib import repr as brief
from typing import Any

import cython

from logic.buffers import doubles, short_indexes
from logic.search.heap import is_infinite
from logic.search.problem import Heuristic, Problem
from logic.search.space import NegativeCost, bad_cost


@cython.final
@cython.cclass
class ArcTable:
    """Arcs given as `(tail, head, cost)`, or as `(tail, head)` at cost 1.

    With `directed=False` each arc also runs backwards. `states` names states that may have no arc.
    Costs are held as floats, and come back as integers if all of them are whole numbers.

    States are numbered, and the arcs from state `n` are those from `_first[n]` up to
    `_first[n + 1]`, in their given order.
    """

    _states: Any
    _numbers: Any
    _size: cython.Py_ssize_t
    _whole: cython.bint
    _arrays: tuple[Any, Any, Any]
    _first: cython.p_int
    _heads: cython.p_int
    _costs: cython.p_double
    _negative: Any
    _reverse: Any
    _spare_labels: list[Any]

    def __init__(
        self, arcs: Iterable[Any] = (), *, directed: bool = True, states: Iterable[Any] = ()
    ) -> None:
        numbers: dict[Any, int] = {}
        for state in states:
            numbers.setdefault(state, len(numbers))
        tails, heads, costs = array("i"), array("i"), array("d")
        for arc in arcs:
            try:
                tail, head, cost = (*arc, 1) if len(arc) == 2 else arc
                start = numbers.setdefault(tail, len(numbers))
                end = numbers.setdefault(head, len(numbers))
                costs.append(cost)
            except (TypeError, ValueError) as error:
                raise TypeError(
                    "an arc is (tail, head) or (tail, head, cost), with hashable states and a "
                    f"number for the cost, not {brief(arc)} ({error})"
                ) from None
            tails.append(start)
            heads.append(end)
            if not directed:
                tails.append(end)
                heads.append(start)
                costs.append(cost)
        self._fill(list(numbers), numbers, tails, heads, costs)

    @staticmethod
    def numbered(states: Any, numbers: Any, tails: Any, heads: Any, costs: Any) -> ArcTable:
        """From three arrays over state numbers. `states[n]` and `numbers[state]` translate."""
        table: ArcTable = ArcTable.__new__(ArcTable)
        table._fill(states, numbers, tails, heads, costs)
        return table

    @staticmethod
    def from_matrix(matrix: Any) -> ArcTable:
        """From a square scipy sparse matrix: each stored entry is an arc between two indexes."""
        entries = matrix.tocoo()
        rows, columns = entries.shape
        if rows != columns:
            raise ValueError(f"a matrix of arcs must be square, not {rows} by {columns}")
        numbers = {number: number for number in range(rows)}
        return ArcTable.numbered(list(numbers), numbers, entries.row, entries.col, entries.data)

    @cython.cfunc
    def _fill(self, states: Any, numbers: Any, tails: Any, heads: Any, costs: Any) -> cython.void:
        import numpy as np

        size = len(states)
        tails, heads = np.asarray(tails, np.intc), np.asarray(heads, np.intc)
        costs = np.asarray(costs, float)
        if not tails.shape == heads.shape == costs.shape == (costs.size,):
            raise ValueError("tails, heads and costs must be arrays of one length")
        if np.any((tails < 0) | (tails >= size) | (heads < 0) | (heads >= size)):
            raise ValueError(f"state numbers must lie between 0 and {size - 1}")
        self._negative = None
        for arc in np.flatnonzero(np.isnan(costs))[:1]:
            raise bad_cost(states[tails[arc]], states[heads[arc]], costs[arc])
        order = np.argsort(tails, kind="stable")
        order = order[costs[order] != inf]
        tails, heads, costs = tails[order], heads[order], costs[order]
        first = np.concatenate(([0], np.bincount(tails, minlength=size).cumsum())).astype(np.intc)
        self._states, self._numbers, self._size = states, numbers, size
        self._whole = bool(np.all(np.isfinite(costs) & (costs == np.floor(costs))))
        self._arrays = (
            array("i", first.tobytes()),
            array("i", heads.tobytes()),
            array("d", costs.tobytes()),
        )
        self._first = short_indexes(self._arrays[0])
        self._heads = short_indexes(self._arrays[1])
        self._costs = doubles(self._arrays[2])
        self._reverse = None
        self._spare_labels = []
        for arc in np.flatnonzero(costs < 0)[:1]:
            self._negative = (states[tails[arc]], states[heads[arc]], self.amount(costs[arc]))

    def __reduce__(self) -> tuple[Any, ...]:
        return _rebuild, (self._states, self._numbers, *self.columns())

    @property
    def states(self) -> Any:
        """The states, in the order of their numbers."""
        return self._states

    def __contains__(self, state: Any) -> bool:
        return state in self._numbers

    def __iter__(self) -> Iterator[tuple[Any, Any, Any]]:
        for number in range(self._size):
            for head, cost in self._arcs_from(number):
                yield self._states[number], head, cost

    @cython.ccall
    @cython.exceptval(-1, check=False)
    def number(self, state: Any) -> cython.Py_ssize_t:
        try:
            number: cython.Py_ssize_t = self._numbers[state]
        except KeyError:
            number = -1
        if not 0 <= number < self._size:
            raise ValueError(f"{brief(state)} is not a state of the table")
        return number

    @cython.ccall
    def amount(self, cost: cython.double) -> Any:
        """A sum of costs, as the kind of number that the arcs have."""
        return int(cost) if self._whole and not is_infinite(cost) else float(cost)

    def successors(self, state: Any) -> list[Any]:
        return self._arcs_from(self.number(state))

    def predecessors(self, state: Any) -> Any:
        return self.reversed().successors(state)

    @cython.cfunc
    def _arcs_from(self, number: cython.Py_ssize_t) -> list[Any]:
        return [
            (self._states[self._heads[arc]], self.amount(self._costs[arc]))
            for arc in range(self._first[number], self._first[number + 1])
        ]

    def columns(self) -> tuple[Any, Any, Any]:
        """Copies of the tails, heads and costs as numpy arrays, with states as numbers."""
        import numpy as np

        first, heads, costs = map(np.array, self._arrays)
        return np.repeat(np.arange(self._size), np.diff(first)), heads, costs

    def reversed(self) -> Any:
        """The table with every arc turned round."""
        if self._reverse is None:
            tails, heads, costs = self.columns()
            self._reverse = ArcTable.numbered(self._states, self._numbers, heads, tails, costs)
        return self._reverse

    @property
    def has_negative_cost(self) -> bool:
        return self._negative is not None

    def forbid_negative_costs(self) -> None:
        if self._negative is not None:
            raise NegativeCost(*self._negative)

    def problem(
        self,
        start: Any,
        *goals: Any,
        heuristic: Heuristic | None = None,
        is_goal: Callable[[Any], object] | None = None,
    ) -> TableProblem:
        """The problem of reaching any of the `goals`, or else a state that passes `is_goal`."""
        if bool(goals) == (is_goal is not None):
            raise TypeError("give either goal states or is_goal")
        for state in (start, *goals):
            self.number(state)
        problem = TableProblem(
            start,
            self.successors,
            is_goal or frozenset(goals).__contains__,
            heuristic,
            goals=goals or None,
            predecessors=self.predecessors,
        )
        problem.table = self
        return problem


def _rebuild(*parts: Any) -> ArcTable:
    return ArcTable.numbered(*parts)


class TableProblem(Problem):
    """A problem whose arcs are those of `table`."""

    table: ArcTable


@cython.cclass
class TableEstimate:
    """An estimate that a search over its table reads by state number, without calling Python."""

    _table: ArcTable

    @cython.cfunc
    @cython.exceptval(check=False)
    def at(self, number: cython.Py_ssize_t) -> cython.double:
        return 0

    def __call__(self, state: Any) -> float:
        return self.at(self._table.number(state))


@cython.cclass
class GridDistance(TableEstimate):
    """The distance to a cell of an empty grid, whose cells are numbered row by row."""

    _width: cython.Py_ssize_t
    _column: cython.Py_ssize_t
    _row: cython.Py_ssize_t
    _diagonal: cython.double

    def __init__(self, table: ArcTable, width: int, goal: Any, diagonal: float) -> None:
        self._table = table
        self._width = max(width, 1)
        self._row, self._column = divmod(table.number(goal), width)
        self._diagonal = diagonal

    @cython.cfunc
    @cython.exceptval(check=False)
    def at(self, number: cython.Py_ssize_t) -> cython.double:
        across: cython.Py_ssize_t = abs(cython.cmod(number, self._width) - self._column)
        down: cython.Py_ssize_t = abs(cython.cdiv(number, self._width) - self._row)
        return abs(across - down) + self._diagonal * min(across, down)


@cython.cclass
class LandmarkDistance(TableEstimate):
    """The triangle inequality's bound on the distance to a goal.

    `potentials` has a row for each state, and each column is a function that no arc lowers by more
    than its cost: the distance to a landmark, or minus the distance from one.
    """

    _storage: Any
    _potentials: cython.p_double
    _columns: cython.Py_ssize_t
    _goal: cython.Py_ssize_t

    def __init__(self, table: ArcTable, potentials: Any, goal: Any) -> None:
        self._table = table
        self._goal = table.number(goal)
        self._storage = potentials
        self._potentials = doubles(potentials)
        self._columns = len(potentials) // table._size

    @cython.cfunc
    @cython.exceptval(check=False)
    def at(self, number: cython.Py_ssize_t) -> cython.double:
        here: cython.Py_ssize_t = number * self._columns
        there: cython.Py_ssize_t = self._goal * self._columns
        best: cython.double = 0
        column: cython.Py_ssize_t
        for column in range(self._columns):
            # Infinity less infinity tells nothing, and as a NaN it fails the comparison.
            gap: cython.double = self._potentials[here + column] - self._potentials[there + column]
            if gap > best:
                best = gap
        return best
