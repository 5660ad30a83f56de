"""The cheapest round trip through every state of a table."""

from math import inf
from typing import Any, NamedTuple

from logic.engine.errors import BudgetExceeded
from logic.errors import TooLarge
from logic.limits import check_room
from logic.search.graphs import cost_matrix, distance_matrix
from logic.search.tables import ArcTable

EXACT_BY_DEFAULT = 18
MOST_EXACT = 22
MOST_STATES = 5000


class Tour(NamedTuple):
    """The states in order, ending with the first again. `optimal` says that none is cheaper."""

    states: list[Any]
    cost: Any
    optimal: bool


def tour(
    table: ArcTable, start: Any = None, *, revisit: bool = False, exact: bool | None = None
) -> Tour | None:
    """A round trip that visits each state once, or None if there is none.

    With `revisit`, it goes from one stop to the next by a cheapest path, through any states.
    Up to 18 states it is exact, and beyond them a heuristic's, unless `exact` says otherwise.
    """
    import numpy as np

    from logic.search.circuits import held_karp, local_search

    size = len(table.states)
    exact = size <= EXACT_BY_DEFAULT if exact is None else exact
    if size > (limit := MOST_EXACT if exact else MOST_STATES):
        kind = "an exact tour" if exact else "a tour"
        raise TooLarge(f"{kind} takes at most {limit} states, not {size}")
    first = 0 if start is None else table.number(start)
    if size <= 1:
        return Tour(list(table.states) * 2, 0, True)
    check_room(size << size - 1 if exact else 3 * size * size, "the tour")
    if revisit:
        costs = distance_matrix(table)
    else:
        arcs = cost_matrix(table).tocoo()
        costs = np.full(arcs.shape, inf)
        costs[arcs.row, arcs.col] = arcs.data
    np.fill_diagonal(costs, inf)
    order = held_karp(costs) if exact else local_search(costs)
    total = costs[order, np.roll(order, -1)].sum()
    if total == inf:
        if exact or revisit:
            return None
        raise BudgetExceeded(
            "the heuristic found no tour along these arcs, though there may be one: "
            "allow states to be revisited"
        )
    order = np.roll(order, -int(np.argmax(order == first)))
    return Tour([table.states[number] for number in (*order, first)], table.amount(total), exact)
