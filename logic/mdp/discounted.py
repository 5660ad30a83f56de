"""Solving discounted MDPs to a guaranteed error.

If a synchronous backup changes every value by between `low` and `high`, the optimal values lie
between `low` and `high` times `1 / (1 - discount)` above the old ones (MacQueen). Every method
ends with that check, so what it does between checks bears only on speed:

- In a well-mixed process the changes soon agree, and synchronous backups close the bounds fast.
- Otherwise value has far to travel, and Gauss-Seidel sweeps carry it there in few passes. They
  start from below, so that a state takes up good news at once and is not misled by stale hopes.
- With a discount near 1 neither may do, and the current policy's equations are solved outright.
"""

from functools import cached_property

import numpy as np
from scipy import sparse

from logic.errors import NotConverged
from logic.limits import check_time
from logic.mdp.backup_loops import Backups
from logic.mdp.choices import Choices
from logic.probability import matrices
from logic.probability.checks import Floats, Integers
from logic.progress import Progress

ROUNDOFF = float(np.finfo(float).eps) / 2
BACKUP_DEPTH = 10
SWEEP_DEPTH = 7
"""The passes over a fixed policy between two improvements, in modified policy iteration."""
PASSES = 24
"""That a state has in one sweep."""
FIRST_SWEEPS = 50
PATIENCE = 100
"""The slow rounds of backups that are borne where sweeps would gain little."""
LOPSIDED = 4
"""Sweeps change direction each time, unless one gains so many times more than the other."""


class Tally:
    """Counts the backups and sweeps over all the actions, up to a limit."""

    def __init__(self, limit: int | None, bar: Progress) -> None:
        self.passes, self.limit, self.bar = 0, limit, bar

    def count(self, error: float) -> None:
        check_time()
        if self.limit is not None and self.passes >= self.limit:
            raise NotConverged(
                f"no convergence in {self.limit:,} iterations: the error may be {error:.3g}; "
                "raise max_iterations or tolerance"
            )
        self.passes += 1
        self.bar.advance(1, f"error below {error:.1e}")


def terms_of(choices: Choices) -> int:
    """The most roundings that one backup of a state makes."""
    return 4 + int(np.diff(choices.matrix.indptr).max())


def exact_values(chain: Choices, discount: float) -> Floats:
    """The values of a process with one pair for each state."""
    if chain.size <= matrices.DENSE_STATES or 10 * chain.matrix.nnz > chain.size**2:
        system = np.eye(chain.size) - discount * chain.matrix.toarray()
        return np.asarray(np.linalg.solve(system, chain.rewards), float)
    leaks = 1 - discount + discount * chain.leaks
    system = matrices.departures(sparse.csr_array(discount * chain.matrix), leaks)
    return matrices.solve(system, chain.rewards)


class Iteration:
    """Once it `is_done`, `answer` is within `error` plus `noise`, and `choice` is greedy for it."""

    def __init__(
        self,
        choices: Choices,
        discount: float,
        tolerance: float,
        tally: Tally,
        values: Floats | None = None,
    ) -> None:
        self.choices, self.discount, self.tolerance, self.tally = (
            choices,
            discount,
            tolerance,
            tally,
        )
        self.backups = choices.backups(discount)
        self.reach = 1 / (1 - discount)
        self.may_end = choices.may_end
        self.terms = terms_of(choices)
        self.choice: Integers = choices.best(choices.rewards)
        if values is None:
            best = choices.rewards[self.choice]
            least = self.reach * (min(best.min(), 0) if self.may_end else best.min())
            values = best + discount * least
        self.values: Floats = values
        self.spare: Floats = np.empty(choices.size)
        self.error = self.noise = np.inf
        self.low = self.shift = 0.0
        self.gains = [np.inf, np.inf]  # of the last sweep forwards, and backwards

    @property
    def answer(self) -> Floats:
        return self.spare + self.shift

    def step(self, backups: Backups) -> tuple[float, float, float]:
        """Make a backup. Gives bounds on the limit less the old values, and the largest size."""
        low, high, size = backups.backup(self.values, self.spare, self.choice)
        self.values, self.spare = self.spare, self.values
        if self.may_end:  # the end is a state whose value does not change
            low, high = min(low, 0), max(high, 0)
        return self.reach * low, self.reach * high, size

    def is_done(self) -> bool:
        """Make a backup, and say whether it is near enough, or as near as rounding lets it be."""
        self.tally.count(self.error)
        self.low, high, size = self.step(self.backups)
        self.shift = 0 if self.low <= 0 <= high else (self.low + high) / 2
        self.error = max(high - self.shift, self.shift - self.low)
        self.noise = self.reach * self.terms * ROUNDOFF * (size + abs(self.shift))
        return self.error + self.noise <= self.tolerance or self.error <= 2 * self.noise

    def follow(self, depth: int) -> None:
        """Make up to so many backups of the current policy, until they have little left to do."""
        policy, enough = self.backups.following(self.choice), max(self.error / 100, self.tolerance)
        for _ in range(depth):
            low, high, _ = self.step(policy)
            if high - low <= enough < np.inf:
                return

    @cached_property
    def stride(self) -> int:
        """A few times the distance, by their numbers, from most states to their successors."""
        matrix, owners = self.choices.matrix, self.choices.owners
        pairs = np.arange(0, len(owners), 1 + len(owners) // 997)
        pairs = pairs[matrix.indptr[pairs] < matrix.indptr[pairs + 1]]
        spans = np.abs(matrix.indices[matrix.indptr[pairs]] - owners[pairs])
        return 64 + 4 * int(np.sort(spans)[len(spans) * 9 // 10] if len(spans) else 0)

    @property
    def is_local(self) -> bool:
        """Sweeps gain little where successors lie anywhere."""
        return self.stride < self.choices.size

    def by_backups(self, depth: int) -> bool:
        """Go on for as long as the bounds close faster than sweeps are likely to close them."""
        before, slow = np.inf, 0
        may_mix = self.choices.matrix.nnz > len(self.choices.owners)
        while not self.is_done():
            slow = slow + 1 if self.error > before * self.discount ** (3 * depth + 3) else 0
            if slow >= (2 if depth else 5) and (slow > PATIENCE * may_mix or self.is_local):
                self.values += self.discount * self.low
                return False
            before = self.error
            if depth:
                self.follow(depth)
        return True

    def by_sweeps(self, count: int, depth: int) -> None:
        way, enough = False, max(self.tolerance - self.noise, self.noise) / self.reach
        for _ in range(count):
            self.tally.count(self.error)
            way = way if self.gains[way] > LOPSIDED * self.gains[not way] else not way
            change, self.gains[way] = self.backups.sweep(
                self.values, self.choice, way, self.stride, PASSES, depth, enough / 4
            )
            self.error = self.reach * change
            if change <= enough:
                return

    def by_value_iteration(self) -> None:
        count = FIRST_SWEEPS
        while not self.by_backups(0):
            self.by_sweeps(count, 0)
            count *= 2

    def by_modified_policy_iteration(self) -> None:
        count, has_choice = FIRST_SWEEPS, len(self.choices.owners) > self.choices.size
        while not self.by_backups(BACKUP_DEPTH * has_choice):
            self.by_sweeps(count if self.is_local else 2, SWEEP_DEPTH)
            if self.is_done():
                return
            self.values = exact_values(self.choices.following(self.choice), self.discount)
            count = FIRST_SWEEPS // 10

    def by_policy_iteration(self) -> None:
        while True:
            chain, policy, before = (
                self.choices.following(self.choice),
                self.choice.copy(),
                self.error,
            )
            if chain.size <= matrices.DENSE_STATES:
                self.values = exact_values(chain, self.discount)
            else:
                tally = Tally(None, Progress("", shown=False))
                inner = Iteration(chain, self.discount, self.tolerance / 4, tally, self.values)
                inner.by_modified_policy_iteration()
                self.values = inner.values + self.discount * inner.low
            if self.is_done():
                return
            if self.error >= before and (policy == self.choice).all():
                return self.by_modified_policy_iteration()


def solve(
    choices: Choices, discount: float, tolerance: float, method: str, tally: Tally
) -> tuple[Floats, Integers, float]:
    """The optimal values, a policy that is greedy for them, and a bound on their error."""
    run = Iteration(choices, discount, tolerance, tally)
    getattr(run, f"by_{method}")()
    values, error = run.answer, run.error + run.noise
    if error > tolerance:
        size = np.abs(values).max()
        floor = size * (ROUNDOFF + run.reach * run.terms * float(np.finfo(np.longdouble).eps))
        if 2 * floor < tolerance:
            run = Iteration(choices.shaped(values, discount), discount, tolerance / 2, tally)
            getattr(run, f"by_{method}")()
            values, error = values + run.answer, run.error + run.noise + floor
        if error > tolerance:
            raise NotConverged(
                f"rounding keeps values as large as {size:.3g} from being known to {tolerance:g}; "
                f"ask for a tolerance of {4 * (floor if 2 * floor >= tolerance else error):.0e}"
            )
    return values, run.choice, error
