"""The ways in which a caller may give a policy."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from logic.mdp.choices import NONE
from logic.mdp.solution import Layout, Solution
from logic.probability.checks import Floats, check_entries, check_sums, floats
from logic.probability.errors import ProbabilityError


def policy_weights(layout: Layout, policy: Any) -> Floats:
    """The probability of each pair in its state."""
    states, width = layout.states.items, len(layout.actions)
    is_last = layout.taken == NONE
    acting = np.ones(len(states), bool)
    acting[layout.owners[is_last]] = False
    if isinstance(policy, Solution):
        policy = policy.named_policy()
    if callable(policy):
        policy = {states[n]: policy(states[n]) for n in np.flatnonzero(acting)}
    read = _from_mapping if isinstance(policy, Mapping) else _from_array
    owners, taken, chances = read(layout, policy, acting)
    check_entries(chances, lambda n: f"the policy in state {states[owners[n]]}")
    owners, taken, chances = (
        part[acting[owners] & (chances > 0)] for part in (owners, taken, chances)
    )
    keys = layout.owners * (width + 1) + layout.taken + 1
    order = np.argsort(keys)
    wanted = owners * (width + 1) + taken + 1
    pairs = order[np.searchsorted(keys[order], wanted).clip(max=len(keys) - 1)]
    for n in np.flatnonzero(keys[pairs] != wanted)[:1]:
        action = layout.actions.items[taken[n]]
        raise ProbabilityError(
            f"the policy takes {action} in state {states[owners[n]]}, which lacks it"
        )
    weights = np.bincount(pairs, chances, len(keys)) + is_last.astype(float)
    sums = np.bincount(layout.owners, weights)
    for state in np.flatnonzero(sums == 0)[:1]:
        raise ProbabilityError(f"the policy has no action for state {states[state]}")
    check_sums(sums, lambda state: f"the policy in state {states[state]}")
    result: Floats = weights / sums[layout.owners]
    return result


def _from_mapping(layout: Layout, policy: Any, acting: Any) -> tuple[Any, Any, Any]:
    entries = [
        (number, layout.actions.number(action), chance)
        for state, choice in policy.items()
        if acting[number := layout.states.number(state)]
        for action, chance in (choice if isinstance(choice, Mapping) else {choice: 1}).items()
    ]
    owners, taken, chances = floats(entries, "the policy").reshape(-1, 3).T
    return owners.astype(np.int64), taken.astype(np.int64), chances


def _from_array(layout: Layout, policy: Any, acting: Any) -> tuple[Any, Any, Any]:
    size, width = len(layout.states), len(layout.actions)
    if isinstance(policy, list) and len(policy) == size and any(isinstance(a, str) for a in policy):
        return _from_mapping(layout, dict(zip(layout.states.items, policy, strict=True)), acting)
    table = floats(policy, "the policy", 1, 2)
    if table.shape not in ((size,), (size, width)):
        raise ProbabilityError(
            f"the policy has shape {table.shape}, not {(size,)} or {(size, width)}"
        )
    if table.ndim == 2:
        owners, taken = np.nonzero(table)
        return owners, taken, table[owners, taken]
    owners = np.flatnonzero(acting)
    for state in owners[~np.isin(table[owners], np.arange(width))][:1]:
        place = f"the policy in state {layout.states.items[state]}"
        raise ProbabilityError(f"{place}: no action has the number {table[state]:g}")
    return owners, table[owners].astype(np.int64), np.ones(len(owners))
