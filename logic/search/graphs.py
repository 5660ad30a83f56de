"""Distances and spanning trees over a table of arcs."""

from collections.abc import Iterable
from math import inf
from reprlib import repr as brief
from typing import Any

from logic.errors import InputError
from logic.limits import check_room, slices
from logic.search.problem import Problem, Successors
from logic.search.strategies import solve
from logic.search.sweep import relax_all
from logic.search.tables import ArcTable


class NegativeCycle(InputError):
    """Going round `cycle`, whose last state is its first, lowers a path's cost without end."""

    def __init__(self, cycle: list[Any]) -> None:
        super().__init__(cycle)
        self.cycle = cycle

    def __str__(self) -> str:
        return f"the cycle {brief(self.cycle)} has a negative cost, so no path is cheapest"


def reachable(starts: Iterable[Any], successors: Successors, **budgets: Any) -> ArcTable:
    """The table of every arc that can be reached from the starts. Budgets are those of `Search`."""
    starts = list(starts)
    arcs: list[tuple[Any, Any, Any]] = []
    origin = object()

    def recorded(state: Any) -> Iterable[tuple[Any, Any]]:
        if state is origin:
            yield from ((start, 0) for start in starts)
            return
        for arc in successors(state):
            yield arc
            arcs.append((state, *arc))

    solve(Problem(origin, recorded, lambda _: False), "bfs", **budgets)
    return ArcTable(arcs, states=starts)


def distances(table: ArcTable, *sources: Any) -> dict[Any, Any]:
    """The least cost from any source to each state that can be reached."""
    if table.has_negative_cost:
        return bellman_ford(table, *sources)
    from scipy.sparse.csgraph import dijkstra

    numbers = [table.number(source) for source in sources]
    if not numbers:
        return {}
    return _by_state(table, dijkstra(cost_matrix(table), indices=numbers, min_only=True))


def bellman_ford(table: ArcTable, *sources: Any) -> dict[Any, Any]:
    """`distances` where costs may be negative. Raises `NegativeCycle` if one can be reached."""
    costs, cycle = relax_all(table, [table.number(source) for source in sources])
    if cycle:
        raise NegativeCycle([table.states[number] for number in cycle])
    return _by_state(table, costs)


def all_distances(table: ArcTable) -> dict[Any, dict[Any, Any]]:
    """The `distances` from each state."""
    rows = zip(table.states, distance_matrix(table), strict=True)
    return {state: _by_state(table, row) for state, row in rows}


def distance_matrix(table: ArcTable) -> Any:
    """The least cost between every two states, by their numbers, as a numpy array."""
    import numpy as np

    matrix = cost_matrix(table)
    if not table.has_negative_cost:
        return _from_each(matrix)
    # Johnson's method: shifting each state by its potential leaves no arc negative.
    potentials = np.array(list(bellman_ford(table, *table.states).values()), float)
    tails = np.repeat(np.arange(len(potentials)), np.diff(matrix.indptr))
    matrix.data = np.maximum(matrix.data + potentials[tails] - potentials[matrix.indices], 0)
    return _from_each(matrix) - potentials[:, None] + potentials


def _from_each(matrix: Any) -> Any:
    import numpy as np
    from scipy.sparse.csgraph import dijkstra

    size = matrix.shape[0]
    check_room(size * size, "the table of distances")
    costs = np.empty((size, size))
    for start, stop in slices(size, 8 * (size + matrix.nnz)):
        costs[start:stop] = dijkstra(matrix, indices=np.arange(start, stop))
    return costs


def spanning_tree(table: ArcTable) -> list[tuple[Any, Any, Any]]:
    """The arcs of a minimum spanning forest, cheapest first. Their direction is ignored."""
    import numpy as np
    from scipy.sparse.csgraph import minimum_spanning_tree

    arcs = cost_matrix(table).tocoo()
    order = np.argsort(arcs.data, kind="stable")
    costs = arcs.data[order]
    # Only the order of the costs matters, and scipy would take a zero for no arc.
    arcs.data = np.argsort(order) + 1.0
    chosen = np.sort(minimum_spanning_tree(arcs).data).astype(int) - 1
    rows = zip(arcs.row[order[chosen]], arcs.col[order[chosen]], costs[chosen], strict=True)
    return [(table.states[tail], table.states[head], table.amount(c)) for tail, head, c in rows]


def cost_matrix(table: ArcTable) -> Any:
    """The arcs as a scipy sparse array, with the cheapest of those that join the same states."""
    import numpy as np
    from scipy.sparse import csr_array

    size = len(table.states)
    tails, heads, costs = table.columns()
    pairs = tails.astype(np.int64) * size + heads
    order = np.lexsort((costs, pairs))
    kept = order[np.diff(pairs[order], prepend=-1) != 0]
    return csr_array((costs[kept], (tails[kept].astype(np.intc), heads[kept])), (size, size))


def _by_state(table: ArcTable, costs: Any) -> dict[Any, Any]:
    pairs = zip(table.states, costs.tolist(), strict=True)
    return {state: table.amount(cost) for state, cost in pairs if cost < inf}
