"""Look-ahead values on a graph, which are the iterates of two small deterministic MDPs."""

from collections.abc import Hashable, Iterable
from itertools import islice
from typing import Any

import numpy as np
from scipy import sparse

from logic.mdp.choices import NONE, Choices, check_rewards
from logic.mdp.model import MDP
from logic.mdp.solution import Solution
from logic.probability.checks import Names, floats, whole
from logic.probability.errors import ProbabilityError


def _arcs(arcs: Iterable[Any], *lengths: int) -> list[tuple[Any, ...]]:
    found = [tuple(arc) if isinstance(arc, Iterable) else (arc,) for arc in arcs]
    for arc in found:
        if len(arc) not in lengths:
            parts = "(from, to)" if 2 in lengths else "(from, to, cost)"
            raise ProbabilityError(f"an arc must be {parts}, not {arc}")
    return found


def _solved(
    nodes: Names, gains: dict[tuple[int, int], Any], after: int | None, discount: float
) -> Solution:
    """An action is named by the node that it leads to. A node with none ends the run."""
    dead_ends = set(range(len(nodes))).difference(source for source, _ in gains)
    moves = sorted((gains | {(node, NONE): 0 for node in dead_ends}).items())
    owners, targets = np.array([move for move, _ in moves]).T.copy()
    rewards = floats([gain for _, gain in moves], "the costs and rewards", 1)
    check_rewards(rewards, lambda n: f"the arc from {nodes.items[owners[n]]}")
    going = np.flatnonzero(targets != NONE)
    shape = len(moves), len(nodes)
    matrix = sparse.csr_array((np.ones(len(going)), (going, targets[going])), shape=shape)
    choices = Choices(owners, targets, rewards, matrix, (targets == NONE).astype(float))
    process = MDP.from_choices(choices, nodes, nodes, None, discount)
    if after is None:
        return process.solve(
            1e-10 * max(1, np.abs(rewards).max()) / max(1 - process.discount, 1e-3)
        )
    return next(islice(process.iterates(), whole(after, "after"), None))


def look_ahead_h(
    arcs: Iterable[Any],
    goals: Any,
    after: int | None = None,
    *,
    discount: float = 0.5,
    nodes: Iterable[Hashable] = (),
) -> dict[Any, float]:
    """H after so many steps, or in the limit. `nodes` names any that have no arc.

    H0 is 1 at a goal and 0 elsewhere, and the next H of a node is its H0 plus the discount times
    the greatest H among itself and its successors.
    """
    arcs = _arcs(arcs, 2, 3)
    names = Names(dict.fromkeys([*nodes, *(end for arc in arcs for end in arc[:2])]), "node")
    at_goal = set(names.several(goals))
    moves = [(names.numbers[arc[0]], names.numbers[arc[1]]) for arc in arcs]
    moves += [(node, node) for node in range(len(names))]
    gains = {move: float(move[0] in at_goal) for move in moves}
    return _solved(names, gains, after, discount).named_values()


def look_ahead_q(
    arcs: Iterable[Any],
    goals: Any,
    after: int | None = None,
    *,
    reward: float = 1,
    discount: float = 0.5,
) -> dict[Any, dict[Any, float]]:
    """Q as `{from: {to: value}}` after so many steps, or in the limit, for arcs (from, to, cost).

    Q0 is minus the cost of an arc, and `reward` for resting at a goal. The next Q of an arc is its
    Q0 plus the discount times the greatest Q out of its end, or 0 if there is no way out.
    """
    arcs = _arcs(arcs, 3)
    names = Names(dict.fromkeys(end for arc in arcs for end in arc[:2]), "node")
    costs = floats([arc[2] for arc in arcs], "the costs", 1).tolist()
    gains: dict[tuple[int, int], Any] = {}
    for (source, target, _), cost in zip(arcs, costs, strict=True):
        move = names.numbers[source], names.numbers[target]
        gains[move] = np.maximum(0 - cost, gains.get(move, -np.inf))
    gains |= {(goal, goal): reward for goal in names.several(goals)}
    return _solved(names, gains, after, discount).named_q()
