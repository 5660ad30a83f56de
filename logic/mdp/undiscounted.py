"""Solving MDPs with no discount: shortest paths, and the chance of reaching a goal.

A run is safe if it ends, or comes to rest in a loop without rewards. Policy iteration starts from a
policy whose runs are safe wherever that can be made certain, and changes a choice only for a real
gain. Such a change can make runs unsafe only by closing a loop that pays, so the values are then
unbounded. Where safety cannot be made certain, costs mount without end.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse

from logic.errors import NotConverged
from logic.limits import check_time
from logic.mdp.backup_loops import prune
from logic.mdp.choices import Choices
from logic.mdp.discounted import ROUNDOFF, Tally
from logic.probability import matrices
from logic.probability.checks import Floats, Integers

MARGIN = 1e-13
"""The least gain that counts as real, as a share of the largest value."""
SWEEPS = 60
"""The most sweeps between two evaluations."""


def _lasting(choices: Choices, pairs: Any) -> Any:
    """Those of the pairs, a mask, that lead only to states which have such a pair."""
    arrivals, allowed = choices.matrix.tocsc(), pairs.astype(np.int64)
    prune(
        allowed, choices.owners, arrivals.indptr.astype(np.int64), arrivals.indices.astype(np.int64)
    )
    return allowed > 0


def _graph(choices: Choices, pairs: Any) -> Any:
    arcs = choices.matrix[pairs].tocoo()
    places = choices.owners[pairs][arcs.row], arcs.col
    return sparse.csr_array((arcs.data, places), shape=(choices.size, choices.size))


def _having(choices: Choices, pairs: Any) -> Any:
    return np.bincount(choices.owners[pairs], minlength=choices.size) > 0


def _safe_policy(choices: Choices) -> tuple[Integers, Any]:
    """A policy that heads for safety, and a mask of the states from which it is sure to arrive."""
    resting = _lasting(choices, choices.rewards == 0)
    allowed = np.ones(len(resting), bool)
    while True:
        check_time()
        havens = _having(choices, allowed & (resting | (choices.leaks > 0)))
        distance = matrices.distances(_graph(choices, allowed), havens)
        if not (lost := allowed & (distance[choices.owners] == np.inf)).any():
            break
        allowed = _lasting(choices, allowed & ~lost)
    matrix, rows = choices.matrix, matrices.entry_rows(choices.matrix)
    is_nearer = distance[matrix.indices] < distance[choices.owners[rows]]
    headway = np.bincount(rows, matrix.data * is_nearer, len(allowed)) + choices.leaks
    return choices.best(np.where(allowed, headway + 2 * resting, -1)), distance < np.inf


def _unbounded(state: Any) -> NotConverged:
    return NotConverged(
        f"the values do not converge: from state {state} a run can collect rewards for ever; "
        "use a discount below 1, or a horizon"
    )


def _check_doomed(choices: Choices, is_safe: Any, states: Sequence[Any]) -> None:
    """Minus infinity is the value of an unsafe state only if none of its loops has a reward."""
    pairs = ~is_safe[choices.owners] & (choices.leaks == 0)
    rows = matrices.entry_rows(choices.matrix)
    while (paying := (pairs := _lasting(choices, pairs)) & (choices.rewards > 0)).any():
        check_time()
        labels = matrices.components(_graph(choices, pairs))
        leaving = rows[labels[choices.matrix.indices] != labels[choices.owners[rows]]]
        if not pairs[leaving].any():
            raise _unbounded(states[choices.owners[paying.argmax()]])
        pairs[leaving] = False


class _Evaluation:
    """The equations of a policy, over the safe states that can still meet a reward."""

    def __init__(self, chain: Choices, is_safe: Any, states: Sequence[Any]) -> None:
        self.live = is_safe & (matrices.distances(chain.matrix, chain.rewards != 0) < np.inf)
        is_out = ~self.live | (chain.leaks > 0)
        for state in np.flatnonzero(matrices.distances(chain.matrix, is_out) == np.inf)[:1]:
            raise _unbounded(states[state])
        rows = chain.matrix[self.live]
        leaks = chain.leaks[self.live] + rows @ (~self.live).astype(float)
        self.system = matrices.departures(rows[:, self.live], leaks)

    def total(self, rewards: Floats) -> Floats:
        values = np.zeros(len(rewards))
        values[self.live] = matrices.solve(self.system, rewards[self.live])
        return values


def solve(
    choices: Choices, tolerance: float, tally: Tally, states: Sequence[Any]
) -> tuple[Floats, Integers, float]:
    """The optimal values, a policy that earns them, and an estimate of their rounding error."""
    choice, is_safe = _safe_policy(choices)
    if not is_safe.all():
        _check_doomed(choices, is_safe, states)
    backups, margin = choices.backups(1), MARGIN
    earlier, before = choice, np.full(choices.size, -np.inf)
    while True:
        equations = _Evaluation(choices.following(choice), is_safe, states)
        values = equations.total(choices.rewards[choice])
        size = np.abs(values).max()
        if (values < before - 1e6 * margin * size).any():  # rounding passed for a gain
            choice, margin, before = earlier, 10 * margin, np.full(choices.size, -np.inf)
            continue
        earlier, before, hopes = choice.copy(), values, np.where(is_safe, values, -np.inf)
        for sweep in range(SWEEPS):
            tally.count(np.inf)
            if not backups.improve(hopes, choice, margin * size, sweep % 2 == 0):
                break
        if (choice == earlier).all():
            break
    correction = equations.total(choices.shaped(values, 1).rewards[choice])
    gains = choices.shaped(values.astype(np.longdouble) + correction, 1).rewards
    gains[choices.matrix @ (~is_safe).astype(float) > 0] = 0
    forgone = np.abs(np.maximum.reduceat(gains, choices.first[:-1]))
    error = float(equations.total(forgone).max() + ROUNDOFF * size)
    if error > tolerance:
        raise NotConverged(
            f"rounding keeps values as large as {size:.3g} from being known to {tolerance:g}; "
            f"ask for a tolerance of {4 * error:.0e}"
        )
    return np.where(is_safe, values + correction, -np.inf), choice, error
