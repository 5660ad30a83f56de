"""An MDP's numbers: a row for each pair of a state and an action that it has.

Pairs are in order of state. A row sums to less than 1 by its `leak`, the chance that the run ends
there. Every state has a pair: that of a terminal state has the action NONE and only a leak.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from logic.errors import TooLarge
from logic.mdp.backup_loops import Backups, best_pairs
from logic.probability import matrices
from logic.probability.checks import Floats, Integers, check_entries, check_sums
from logic.probability.errors import ProbabilityError

NONE = -1


class Outcomes(NamedTuple):
    """What may follow each pair, as a simulation draws it. Pair p's start at `starts[p]`."""

    starts: Integers
    targets: Integers
    chances: Floats
    rewards: Floats
    ends: Integers  # 1 where the run ends


@dataclass(frozen=True)
class Choices:
    owners: Integers  # the state of each pair
    actions: Integers
    rewards: Floats
    matrix: Any
    leaks: Floats
    listed: Outcomes | None = None  # if they say more than the matrix does

    def __post_init__(self) -> None:
        if self.matrix.nnz >> 31:
            raise TooLarge("an MDP may have at most 2,147,483,647 transitions")
        self.matrix.sum_duplicates()
        self.matrix.indptr = self.matrix.indptr.astype(np.int32, copy=False)
        self.matrix.indices = self.matrix.indices.astype(np.int32, copy=False)

    @classmethod
    def from_outcomes(
        cls, owners: Any, actions: Any, outcomes: Outcomes, size: int, row: Callable[[int], str]
    ) -> Choices:
        """Checks the outcomes, and sums those with one target. `row` describes a pair."""
        pairs = np.repeat(np.arange(len(owners)), np.diff(outcomes.starts))
        check_entries(outcomes.chances, lambda entry: row(pairs[entry]))
        check_sums(sums := np.bincount(pairs, outcomes.chances, len(owners)), row)
        check_rewards(outcomes.rewards, lambda entry: row(pairs[entry]))
        chances = outcomes.chances / sums[pairs]
        going = (outcomes.ends == 0) & (chances > 0)
        places = pairs[going], outcomes.targets[going]
        return cls(
            np.asarray(owners, np.int64),
            np.asarray(actions, np.int64),
            np.bincount(pairs, chances * outcomes.rewards, len(owners)),
            sparse.csr_array((chances[going], places), shape=(len(owners), size)),
            np.bincount(pairs, chances * outcomes.ends, len(owners)),
            outcomes._replace(chances=chances),
        )

    @property
    def size(self) -> int:
        return int(self.matrix.shape[1])

    @cached_property
    def first(self) -> Integers:
        return np.append(0, np.bincount(self.owners, minlength=self.size).cumsum())

    @cached_property
    def may_end(self) -> bool:
        return bool(self.leaks.any())

    @cached_property
    def outcomes(self) -> Outcomes:
        if self.listed is not None:
            return self.listed
        matrix = self.matrix
        starts, targets = matrix.indptr.astype(np.int64), matrix.indices.astype(np.int64)
        rewards = self.rewards[matrices.entry_rows(matrix)]
        return Outcomes(starts, targets, matrix.data, rewards, np.zeros_like(targets))

    def backups(self, discount: float) -> Backups:
        matrix = self.matrix
        rows = matrix.indptr[:-1], matrix.indptr[1:], matrix.indices, matrix.data
        return Backups(self.first, rows, self.rewards, discount, self.may_end)

    def following(self, choice: Integers) -> Choices:
        """The process in which each state has just the chosen pair."""
        parts: tuple[Any, ...] = self.actions, self.rewards, self.matrix, self.leaks
        return Choices(np.arange(self.size), *(part[choice] for part in parts))

    def mixing(self, weights: Floats) -> Choices:
        """The process in which each state draws one of its pairs by these probabilities."""
        used = np.flatnonzero(weights)
        shape = self.size, len(weights)
        mix = sparse.csr_array((weights[used], (self.owners[used], used)), shape=shape)
        states = np.arange(self.size)
        return Choices(states, 0 * states, mix @ self.rewards, mix @ self.matrix, mix @ self.leaks)

    def shaped(self, values: Any, discount: float) -> Choices:
        """The process whose values are what `values` lack. They are tiny, as is their error."""
        wide = values.astype(np.longdouble)
        gains = self.rewards + discount * (self.matrix.astype(np.longdouble) @ wide)
        return replace(self, rewards=(gains - wide[self.owners]).astype(float))

    def best(self, scores: Floats) -> Integers:
        choice: Integers = best_pairs(scores, self.first)
        return choice


def check_rewards(rewards: Floats, row: Callable[[int], str]) -> None:
    if not (good := np.abs(rewards) < 1e290).all():
        wrong = int(good.argmin())
        raise ProbabilityError(f"{row(wrong)}: the reward cannot be {rewards.flat[wrong]:g}")
