"""Orders in which to visit every row of a matrix of costs and return: exact, and heuristic."""

from math import inf
from typing import Any

import numpy as np

from logic.limits import check_time

LONGEST_SHIFT = 3


def held_karp(costs: Any) -> Any:
    """`best[visited, last]` is the least cost from the final state through a set of the others."""
    home = len(costs) - 1
    sets = np.arange(1 << home)
    best = np.full((len(sets), home), inf)
    best[1 << np.arange(home), np.arange(home)] = costs[home, :home]
    sizes = np.bitwise_count(sets)
    for size in range(2, home + 1):
        layer = sets[sizes == size]
        for last in range(home):
            check_time()
            visited = layer[layer >> last & 1 == 1]
            best[visited, last] = (best[visited ^ 1 << last] + costs[:home, last]).min(axis=1)
    order, left = [home], len(sets) - 1
    while left:
        members = np.flatnonzero(left >> np.arange(home) & 1)
        order.append(int(members[np.argmin(best[left, members] + costs[members, order[-1]])]))
        left ^= 1 << order[-1]
    return np.array(order[::-1])


def local_search(costs: Any) -> Any:
    """The nearest-neighbour tour, improved until no reversal or shift of a stretch helps."""
    finite = np.abs(costs[costs < inf]).max(initial=1)
    costs = np.where(costs < inf, costs, 2 * len(costs) * finite)
    order = _nearest_neighbours(costs)
    unchanged = 0
    while unchanged < len(order):
        check_time()
        saving, better = _best_move(costs, order)
        if saving > 1e-9 * finite:
            order, unchanged = better, 0
        else:
            order, unchanged = np.roll(order, -1), unchanged + 1
    return order


def _nearest_neighbours(costs: Any) -> Any:
    barred = np.zeros(len(costs))
    order = [0]
    while len(order) < len(costs):
        barred[order[-1]] = inf
        order.append(int(np.argmin(costs[order[-1]] + barred)))
    return np.array(order)


def _best_move(costs: Any, order: Any) -> tuple[float, Any]:
    """The most saving change to a stretch that starts at `order[1]`: reversed where it is (2-opt),
    or moved elsewhere (Or-opt). Costs need not be the same both ways."""
    after = np.roll(order, -1)
    legs = costs[order, after]
    home, lead = order[:2]
    turning = np.concatenate(([0, 0], (legs - costs[after, order])[1:-1].cumsum()))
    savings = legs[0] + legs + turning - costs[home, order] - costs[lead, after]
    end = 1 + int(np.argmax(savings[1:]))
    moves: list[tuple[float, Any]] = [
        (savings[end], (order[:1], order[end:0:-1], order[end + 1 :]))
    ]
    for last in range(1, min(LONGEST_SHIFT + 1, len(order) - 1)):
        closing = legs[0] + legs[last] - costs[home, after[last]]
        savings = closing + legs - costs[order, lead] - costs[order[last], after]
        gap = last + 2 + int(np.argmax(savings[last + 1 :]))
        parts = order[:1], order[last + 1 : gap], order[1 : last + 1], order[gap:]
        moves.append((savings[gap - 1], parts))
    saving, best = max(moves, key=lambda move: move[0])
    return saving, np.concatenate(best)
