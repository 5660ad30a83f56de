"""The choices of an MDP that is given as arrays, or as a gymnasium environment's table."""

from collections.abc import Iterable
from itertools import product
from typing import Any

import numpy as np
from scipy import sparse

from logic.mdp.choices import NONE, Choices, Outcomes, check_rewards
from logic.probability import matrices
from logic.probability.checks import Names, floats
from logic.probability.errors import ProbabilityError


def action_matrices(transitions: Any) -> list[Any]:
    if sparse.issparse(transitions) or not isinstance(transitions, Iterable):
        raise ProbabilityError("the transitions must be a list with one matrix for each action")
    found = [
        matrices.square(matrix, f"the transition matrix of action {action}")
        for action, matrix in enumerate(transitions)
    ]
    if not found:
        raise ProbabilityError("there must be at least one action")
    for action, matrix in enumerate(found):
        if matrix.shape != found[0].shape:
            sizes = f"has {matrix.shape[0]} states, and that of action 0 has {found[0].shape[0]}"
            raise ProbabilityError(f"the transition matrix of action {action} {sizes}")
    return found


def from_arrays(
    moves: list[Any], rewards: Any, states: Names, actions: Names, terminal: list[int]
) -> Choices:
    """A reward of minus infinity says that the state lacks the action."""
    size, width = len(states), len(actions)
    table = floats(rewards, "the rewards")
    if table.shape != (size, width):
        raise ProbabilityError(
            f"the rewards must have a row for each state and a column for each action, "
            f"{(size, width)}, but have shape {table.shape}"
        )
    present = np.column_stack([table != -np.inf, np.zeros(size, bool)])
    present[terminal] = np.arange(width + 1) == width
    for state in np.flatnonzero(~present.any(axis=1))[:1]:
        raise ProbabilityError(f"state {states.items[state]} has no action, and is not terminal")
    owners, taken = np.divmod(np.flatnonzero(present), width + 1)
    stack = sparse.vstack([*moves, sparse.eye_array(size, format="csr")], format="csr")
    matrix, is_last = stack[taken * size + owners], taken == width

    def row(pair: int) -> str:
        return f"action {actions.items[taken[pair]]}, row {states.items[owners[pair]]}"

    matrices.make_stochastic(matrix, row)
    matrix.data[matrix.indptr[:-1][is_last]] = 0
    matrix.eliminate_zeros()
    check_rewards(gains := np.where(is_last, 0, table[owners, taken % width]), row)
    return Choices(owners, np.where(is_last, NONE, taken), gains, matrix, is_last.astype(float))


def space_names(space: Any, kind: str) -> Names:
    """The members of a gymnasium space that is discrete, or a tuple of such."""
    if hasattr(space, "n") and hasattr(space, "start"):
        return Names(range(space.start, space.start + space.n), kind)
    if hasattr(space, "nvec") and space.nvec.ndim == 1:
        parts = list(space)
    else:
        parts = getattr(space, "spaces", None)  # type: ignore[assignment]
    if not isinstance(parts, list | tuple):
        raise ProbabilityError(f"the {kind}s must form a discrete space, not {space}")
    members = [space_names(part, kind).items for part in parts]
    if np.prod(list(map(len, members)), dtype=float) > 1e7:
        raise ProbabilityError(f"{space} has too many {kind}s for a table")
    return Names(product(*members), kind)


def from_table(env: Any) -> tuple[Choices, Names, Names, Any]:
    """The choices, states, actions and initial distribution in `env.unwrapped.P`."""
    inner = getattr(env, "unwrapped", env)
    if not hasattr(inner, "P"):
        raise ProbabilityError(f"{inner} has no transition table P; q_learning and sarsa need none")
    states = space_names(inner.observation_space, "state")
    actions = space_names(inner.action_space, "action")
    pairs = list(product(states.items, actions.items))

    def row(pair: int) -> str:
        return "P[{}][{}]".format(*pairs[pair])

    entries, starts = [], [0]
    for number, (state, action) in enumerate(pairs):
        try:
            for chance, target, reward, ends in inner.P[state][action]:
                entries.append((states.number(target), chance, reward, bool(ends)))
        except (LookupError, TypeError, ValueError) as fault:
            cause = fault if isinstance(fault, ProbabilityError) else "is missing or malformed"
            raise ProbabilityError(f"{row(number)}: {cause}") from None
        starts.append(len(entries))
    targets, chances, rewards, ends = floats(entries, "the table").reshape(-1, 4).T.copy()
    outcomes = Outcomes(
        np.array(starts), targets.astype(np.int64), chances, rewards, ends.astype(np.int64)
    )
    owners, taken = np.divmod(np.arange(len(pairs)), len(actions))
    choices = Choices.from_outcomes(owners, taken, outcomes, len(states), row)
    return choices, states, actions, getattr(inner, "initial_state_distrib", None)
