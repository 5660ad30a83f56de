"""Searches that run over the arrays of an `ArcTable`, with no Python object for a node."""

from array import array
from collections.abc import Iterator
from math import inf
from typing import Any, Final

import cython

from logic.buffers import doubles, short_indexes
from logic.limits import check_time
from logic.search.frontiers import CHEAPEST, AStar, Node, new_node
from logic.search.heap import Heap, is_infinite
from logic.search.run import Run
from logic.search.space import ROUNDING, checked_estimate
from logic.search.tables import ArcTable, TableEstimate

# A state's labels: two doubles and two integers.
COST: Final = 0
ESTIMATE: Final = 1
PARENT: Final = 0
MARK: Final = 1

NO_PARENT: Final = -1
ENTRY_BYTES: Final = 32
CHECK_EVERY: Final = 4096
LAST_EPOCH: Final = 1 << 30


@cython.final
@cython.cclass
class Labels:
    """What a search knows of each state. A table lends these out again and again, so that a short
    search in a large table costs little: a state is open if its mark is `_epoch`, closed if it is
    one more, and unseen if it is less."""

    _arrays: tuple[Any, Any]
    _amounts: cython.p_double
    _links: cython.p_int
    _epoch: cython.int

    def __init__(self, size: int) -> None:
        self._arrays = (array("d", [0.0]) * (2 * size), array("i", [0]) * (2 * size))
        self._amounts = doubles(self._arrays[0])
        self._links = short_indexes(self._arrays[1])
        self._epoch = 0


def sweep_table(space: Any, order: AStar) -> Iterator[Node]:
    """The solutions that `order` would give on the space's `TableProblem`."""
    table: ArcTable = space.problem.table
    if order.keeps == CHEAPEST:
        table.forbid_negative_costs()
    try:
        labels: Labels = table._spare_labels.pop()
    except IndexError:
        labels = Labels(table._size)
    labels._epoch += 2
    try:
        sweep: _Sweep = _Sweep(space, order, labels)
        while (goal := sweep.next_goal()) is not None:
            if space.is_solution(goal):
                yield goal
    finally:
        if labels._epoch < LAST_EPOCH:
            table._spare_labels.append(labels)


@cython.final
@cython.cclass
class _Sweep:
    """Best-first graph search. It expands the same states in the same order as `Space` does."""

    _run: Run
    _table: ArcTable
    _labels: Labels
    _heap: Heap
    _cost_weight: cython.double
    _weight: cython.double
    _reopens: cython.bint
    _heuristic: Any
    _native: TableEstimate | None
    _is_goal: Any
    _only_goal: cython.Py_ssize_t
    _unexpanded: cython.Py_ssize_t
    _shrink: cython.double

    def __init__(self, space: Any, order: AStar, labels: Labels) -> None:
        problem = space.problem
        self._run = space
        self._table = problem.table
        self._labels = labels
        self._heap = Heap()
        self._cost_weight = order.cost_weight
        self._weight = order.weight
        self._reopens = order.keeps == CHEAPEST
        self._shrink = 1 if self._table._whole else 1 - ROUNDING
        self._heuristic = problem.heuristic if order.informed else None
        self._native = None
        if isinstance(self._heuristic, TableEstimate):
            native: TableEstimate = self._heuristic
            if native._table is self._table:
                self._native = native
        self._is_goal = problem.is_goal
        self._only_goal = -1
        if problem.goals is not None and len(problem.goals) == 1:
            self._only_goal = self._table.number(problem.goals[0])
        self._unexpanded = -1
        self._reach(self._table.number(problem.start), NO_PARENT, 0)

    @cython.cfunc
    def next_goal(self) -> Node | None:
        links: cython.p_int = self._labels._links
        is_open: cython.int = self._labels._epoch
        state: cython.Py_ssize_t = self._unexpanded
        if state >= 0:
            self._expand(state)
        while self._heap._size:
            state = self._heap.pop()
            if links[2 * state + MARK] != is_open:
                continue
            links[2 * state + MARK] = is_open + 1
            self._run.waiting -= 1
            if state == self._only_goal or (
                self._only_goal < 0 and self._is_goal(self._table._states[state])
            ):
                self._unexpanded = state
                return self._path(state)
            self._expand(state)
        return None

    @cython.cfunc
    def _expand(self, state: cython.Py_ssize_t) -> cython.void:
        run: Run = self._run
        run.count_step()
        calls_python: cython.bint = self._native is None and self._heuristic is not None
        if run.expanded % CHECK_EVERY == 1 or (calls_python and not is_infinite(run._timeout)):
            run.check_time()
            run.check_memory(self._heap._size * ENTRY_BYTES)
        amounts: cython.p_double = self._labels._amounts
        links: cython.p_int = self._labels._links
        first: cython.p_int = self._table._first
        so_far: cython.double = amounts[2 * state + COST]
        arc: cython.Py_ssize_t
        for arc in range(first[state], first[state + 1]):
            head: cython.Py_ssize_t = self._table._heads[arc]
            cost: cython.double = so_far + self._table._costs[arc]
            if links[2 * head + MARK] < self._labels._epoch or (
                self._reopens and cost < amounts[2 * head + COST] * self._shrink
            ):
                self._reach(head, state, cost)
        run.generated += first[state + 1] - first[state]
        run.largest_frontier = max(run.largest_frontier, run.waiting)

    @cython.cfunc
    def _reach(
        self, state: cython.Py_ssize_t, parent: cython.Py_ssize_t, cost: cython.double
    ) -> cython.void:
        amounts: cython.p_double = self._labels._amounts
        links: cython.p_int = self._labels._links
        estimate: cython.double = 0
        if links[2 * state + MARK] >= self._labels._epoch:
            estimate = amounts[2 * state + ESTIMATE]
        elif self._native is not None:
            estimate = self._native.at(state)
        elif self._heuristic is not None:
            estimate = checked_estimate(self._heuristic, self._table._states[state])
        if is_infinite(estimate):
            return
        self._run.waiting += links[2 * state + MARK] != self._labels._epoch
        amounts[2 * state + COST] = cost
        amounts[2 * state + ESTIMATE] = estimate
        links[2 * state + PARENT] = parent
        links[2 * state + MARK] = self._labels._epoch
        self._heap.push(state, self._cost_weight * cost + self._weight * estimate, estimate)

    @cython.cfunc
    def _path(self, state: cython.Py_ssize_t) -> Node | None:
        """The path to a state. Its cost is summed anew, since a weighted search may have found a
        cheaper way to one of its states without having passed the saving on."""
        table: ArcTable = self._table
        numbers: list[int] = []
        while state != NO_PARENT:
            numbers.append(state)
            state = self._labels._links[2 * state + PARENT]
        state = numbers.pop()
        node: Node = new_node(table._states[state], None, 0, 0)
        total: cython.double = 0
        head: cython.Py_ssize_t
        arc: cython.Py_ssize_t
        for head in reversed(numbers):
            step: cython.double = inf
            for arc in range(table._first[state], table._first[state + 1]):
                if table._heads[arc] == head:
                    step = min(step, table._costs[arc])
            total += step
            node = new_node(table._states[head], node, table.amount(total), node.depth + 1)
            state = head
        return node


def relax_all(table: ArcTable, sources: list[int]) -> tuple[Any, list[int]]:
    """Bellman-Ford: each state's least cost from any source, and the states of a negative cycle
    if one can be reached. Such a cycle soon shows in the parent links, which are searched for one
    after every so many improvements."""
    size: cython.Py_ssize_t = table._size
    arrays = array("d", [inf]) * size, array("i", [NO_PARENT]) * size, array("i", [0]) * size
    costs: cython.p_double = doubles(arrays[0])
    parents: cython.p_int = short_indexes(arrays[1])
    queued: cython.p_int = short_indexes(arrays[2])
    slack: cython.double = 0 if table._whole else ROUNDING
    improvements: cython.Py_ssize_t = 0
    state: cython.Py_ssize_t
    arc: cython.Py_ssize_t
    for state in sources:
        costs[table.number(table._states[state])] = 0
    changed: list[int] = sources
    while changed:
        batch, changed = changed, []
        for state in batch:
            queued[state] = False
            for arc in range(table._first[state], table._first[state + 1]):
                head: cython.Py_ssize_t = table._heads[arc]
                step: cython.double = table._costs[arc]
                if costs[state] + step + slack * (abs(costs[state]) + abs(step)) < costs[head]:
                    costs[head] = costs[state] + step
                    parents[head] = state
                    improvements += 1
                    if not queued[head]:
                        queued[head] = True
                        changed.append(head)
        if improvements >= size or not changed:
            improvements = 0
            check_time()
            if cycle := _parent_cycle(parents, size):
                return arrays[0], cycle
    return arrays[0], []


@cython.cfunc
def _parent_cycle(parents: cython.p_int, size: cython.Py_ssize_t) -> list[int]:
    storage = array("i", [-1]) * size
    walked_from: cython.p_int = short_indexes(storage)
    origin: cython.Py_ssize_t
    for origin in range(size):
        state: cython.Py_ssize_t = origin
        while state != NO_PARENT and walked_from[state] < 0:
            walked_from[state] = origin
            state = parents[state]
        if state != NO_PARENT and walked_from[state] == origin:
            cycle = [state, parents[state]]
            while cycle[-1] != state:
                cycle.append(parents[cycle[-1]])
            return cycle[::-1]
    return []
